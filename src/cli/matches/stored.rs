//! `match --data`: plays a stored match, and finds it again when the command is repeated.

use std::{path::Path, time::Duration};

use anyhow::{Context, anyhow};
use sha2::{Digest, Sha256};
use tokio_util::sync::CancellationToken;

use super::{Args, Played, Progress, SavedGames, in_terms_of_flags, interrupted};
use crate::{
    contest::{Match, MatchSettings},
    formats::book,
    run::{Access, MatchChange, MatchConfig, PreparedMatch, Service, ServiceError},
    store::{ContestId, MatchRow, Reader, RunState, StoreError},
    worker::Priority,
};

const LOOK_EVERY: Duration = Duration::from_millis(500);

pub async fn play(
    args: &Args,
    data: &Path,
    stop: &CancellationToken,
    saved: Option<&mut SavedGames>,
) -> anyhow::Result<Played> {
    let config = MatchConfig {
        name: args.name.clone(),
        ..args.conditions.config()
    };
    // A mistake in the command leaves no data folder behind.
    let reader = match Reader::open(data).await {
        Err(StoreError::Missing(_)) => None,
        opened => Some(opened?),
    };
    let prepared = config.prepare(&Access::Any, reader.as_ref()).await;
    if let Some(reader) = reader {
        reader.close().await;
    }
    let prepared = prepared.map_err(in_terms_of_flags)?;
    let workers = args.workers_for(&prepared.contents);
    let opened = Service::open(data, workers, Priority::Normal, Access::Any).await;
    let service = opened.map_err(|error| match error.downcast_ref() {
        Some(StoreError::InUse(_)) => {
            anyhow!("{error}; `hivetune runs match` gives the match to a server that is running")
        }
        _ => error,
    })?;
    let played = async {
        let id = start(&service, prepared, args)
            .await
            .map_err(in_terms_of_flags)?;
        if let Some(followed) = stop.run_until_cancelled(follow(&service, id)).await {
            followed?;
        }
        service.halt().await;
        conclude(service.reader(), id, saved).await
    };
    let played = played.await;
    service.close().await;
    played
}

/// Goes on with the match that this command began earlier, or else starts one.
async fn start(
    service: &Service,
    prepared: PreparedMatch,
    args: &Args,
) -> Result<ContestId, ServiceError> {
    let command = fingerprint(&prepared.contents, args.name.as_deref());
    let reader = service.reader();
    let earlier = match reader.match_of_command(&command).await? {
        Some(id) => reader.match_row(id).await?,
        None => None,
    };
    let Some(row) = earlier else {
        return service.start_match(prepared, Some(command)).await;
    };
    let (id, played) = (row.id, row.games / 2);
    let pairs = prepared.contents.settings.pairs.max(row.rounds_begun());
    let change = MatchChange {
        pairs: args.conditions.has_pairs().then_some(pairs),
        ..MatchChange::default()
    };
    let resumed = async {
        service.change_match(id, change).await?;
        service.resume_match(id).await
    };
    match resumed.await {
        Ok(()) => tracing::info!("going on with match {id} after {played} pairs"),
        Err(ServiceError::WrongState(_)) => tracing::info!(
            "match {id} is finished already, so its result is printed again; another --seed or \
             --name starts a new one, and a larger --pairs extends one that has no verdict"
        ),
        Err(error) => return Err(error),
    }
    Ok(id)
}

/// Shows progress until the match has ended.
async fn follow(service: &Service, id: ContestId) -> anyhow::Result<()> {
    let (reader, mut events) = (service.reader(), service.subscribe());
    let mut row = match_row(reader, id).await?;
    let mut progress = Progress::after(row.games / 2, row.settings.total_pairs());
    while row.state == RunState::Running {
        let first = reader.meeting_tallies(id, 1).await?.remove(0);
        let duel = (row.settings.players == 2).then(|| (first.overall(), first.pairs));
        progress.show(row.games / 2, duel, row.settings.sprt);
        // Either way it is time to look again.
        let _ = tokio::time::timeout(LOOK_EVERY, events.recv()).await;
        row = match_row(reader, id).await?;
    }
    Ok(())
}

async fn conclude(
    reader: &Reader,
    id: ContestId,
    saved: Option<&mut SavedGames>,
) -> anyhow::Result<Played> {
    let row = match_row(reader, id).await?;
    let report = reader.match_report(&row).await?;
    if let Some(saved) = saved {
        saved.add_stored(reader, &row).await?;
    }
    let advice = "; the same command goes on from here";
    let ending = match row.state {
        RunState::Failed => Err(anyhow!(
            "match {id} failed: {}",
            row.message.unwrap_or_default()
        )),
        RunState::Paused => Err(anyhow!(
            "match {id} is paused: {}",
            row.message.unwrap_or_default()
        )),
        _ => interrupted(&report, row.settings.total_pairs(), advice),
    };
    Ok(Played { report, ending })
}

async fn match_row(reader: &Reader, id: ContestId) -> anyhow::Result<MatchRow> {
    let row = reader.match_row(id).await?;
    row.with_context(|| format!("match {id} has been deleted"))
}

/// Covers all that decides the games, but not their number. So weights that have changed, or an
/// engine that has been built again, get a match of their own.
fn fingerprint(contents: &Match, name: Option<&str>) -> String {
    let settings = MatchSettings {
        pairs: 0,
        warnings: Vec::new(),
        ..contents.settings.clone()
    };
    let players = contents.players.iter();
    let players = Vec::from_iter(players.map(|it| it.map(|model| model.to_ref())));
    let book = contents.book.as_ref().map(book::write);
    let mut hash = Sha256::new();
    hash.update(serde_json::json!([name, settings, players, book]).to_string());
    for engine in players.iter().filter_map(|player| player.brain.engine()) {
        // A program that can be run but not read is known by its name alone.
        if let Ok(build) = engine.build_on_disk() {
            hash.update(build.hash);
        }
    }
    hex::encode(hash.finalize())
}
