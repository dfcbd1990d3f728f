//! Plays the match of a `match` command as a job of a service. Without `--data`, that service
//! has a temporary folder.

use std::{path::Path, time::Duration};

use anyhow::{Context, anyhow};
use tokio_util::sync::CancellationToken;

use super::{Args, Progress, SavedGames, identity::Identity, in_terms_of_flags};
use crate::{
    cli::open_reader,
    contest::Report,
    formats::atomic::ScratchFolder,
    run::{Access, MatchChange, MatchConfig, PreparedMatch, Service, ServiceError},
    store::{ContestId, JobId, MatchRow, Reader, RunState, StoreError},
    worker::Priority,
};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// How far a match has come, and why it ended there if it is not complete.
pub struct Played {
    pub report: Report,
    pub ending: anyhow::Result<()>,
}

pub async fn play(
    args: &Args,
    stop: &CancellationToken,
    mut saved: Option<&mut SavedGames>,
) -> anyhow::Result<Played> {
    // A mistake in the command leaves no data folder behind.
    let prepared = prepare(args).await?;
    if let Some(saved) = &mut saved {
        saved.note_players(&prepared.contents.players);
    }
    let scratch;
    let folder = match &args.data {
        Some(data) => data,
        None => {
            scratch = ScratchFolder::new().context(
                "cannot make a temporary folder for the games; set TMPDIR, or pass --data",
            )?;
            scratch.path()
        }
    };
    let service = open(folder, args.workers_for(&prepared.contents)).await?;
    let played = async {
        let id = start(&service, prepared, args)
            .await
            .map_err(in_terms_of_flags)?;
        let followed = follow(&service, id, stop, saved.as_deref_mut()).await;
        service.halt().await;
        let (reader, row) = (service.reader(), match_row(service.reader(), id).await?);
        let followed = match (followed, saved) {
            (Ok(()), Some(saved)) => saved.catch_up(reader, &row).await,
            (followed, _) => followed,
        };
        let report = reader.match_report(&row).await?;
        let ending = followed.and_then(|()| ending(&row, &report, args.data.is_some()));
        Ok(Played { report, ending })
    };
    let played = played.await;
    service.close().await;
    played
}

async fn prepare(args: &Args) -> anyhow::Result<PreparedMatch> {
    let config = MatchConfig {
        name: args.name.clone(),
        ..args.conditions.config()
    };
    let reader = match &args.data {
        Some(data) if config.names_stored_players() => Some(open_reader(data).await?),
        _ => None,
    };
    let prepared = config.prepare(&Access::Any, reader.as_ref()).await;
    if let Some(reader) = reader {
        reader.close().await;
    }
    prepared.map_err(in_terms_of_flags)
}

async fn open(folder: &Path, workers: u32) -> anyhow::Result<Service> {
    let opened = Service::open(folder, workers, Priority::Normal, Access::Any).await;
    opened.map_err(|error| match error.downcast_ref() {
        Some(StoreError::InUse(_)) => {
            anyhow!("{error}; `hivetune runs match` gives the match to a server that is running")
        }
        _ => error,
    })
}

/// Goes on with the match that this command began earlier, or else starts one.
async fn start(
    service: &Service,
    prepared: PreparedMatch,
    args: &Args,
) -> Result<ContestId, ServiceError> {
    let identity = Identity::new(
        &prepared.contents,
        args.name.as_deref(),
        args.conditions.players(),
    );
    let Some(row) = identity.find(service.reader()).await? else {
        let id = service.start_match(prepared, Some(identity.key())).await?;
        if args.data.is_some() {
            tracing::info!("started match {id}");
        }
        return Ok(id);
    };
    let (id, played) = (row.id, row.games / 2);
    let pairs = prepared.contents.settings.pairs.max(row.rounds_begun());
    let change = MatchChange {
        pairs: args.conditions.has_pairs().then_some(pairs),
        ..MatchChange::default()
    };
    let resumed = async {
        service.change_match(id, change).await?;
        service.resume(JobId::Match(id)).await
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

/// Shows progress and saves games, until the match has ended or `stop` is cancelled.
async fn follow(
    service: &Service,
    id: ContestId,
    stop: &CancellationToken,
    mut saved: Option<&mut SavedGames>,
) -> anyhow::Result<()> {
    let (reader, mut events) = (service.reader(), service.subscribe());
    let mut row = match_row(reader, id).await?;
    let mut progress = Progress::of(&reader.match_summary(&row).await?);
    while row.state == RunState::Running && !stop.is_cancelled() {
        progress.show_match(&reader.match_summary(&row).await?);
        if let Some(saved) = &mut saved {
            saved.catch_up(reader, &row).await?;
        }
        // Whichever comes first, it is time to look again.
        let news = tokio::time::timeout(LOOK_EVERY, events.recv());
        stop.run_until_cancelled(news).await;
        row = match_row(reader, id).await?;
    }
    Ok(())
}

/// An error, unless the match is complete. Only one that `is_kept` has an id worth knowing.
fn ending(row: &MatchRow, report: &Report, is_kept: bool) -> anyhow::Result<()> {
    let (id, cause) = (row.id, row.message.as_deref().unwrap_or_default());
    let (played, total) = (report.games / 2, row.settings.total_pairs());
    Err(match row.state {
        RunState::Failed | RunState::Paused if !is_kept => anyhow!("{cause}"),
        RunState::Failed => anyhow!("match {id} failed: {cause}"),
        RunState::Paused => anyhow!("match {id} is paused: {cause}"),
        _ if report.complete => return Ok(()),
        _ if is_kept => anyhow!(
            "interrupted after {played} of {total} pairs; the same command goes on from here"
        ),
        _ => anyhow!("interrupted after {played} of {total} pairs"),
    })
}

async fn match_row(reader: &Reader, id: ContestId) -> anyhow::Result<MatchRow> {
    let row = reader.match_row(id).await?;
    row.with_context(|| format!("match {id} has been deleted"))
}
