//! Finds the run that a `tune` command began earlier: the one with the same [`Fingerprint`].
//!
//! That is the hash of the settings that cannot be changed, and of the players and the book that
//! they name, as those are now. It is worked out from what a run has stored, and is not itself kept.

use std::path::Path;

use super::{
    RunConfig, RunFile, ServiceError, StopConfig, builds,
    config::{Plan, PlayerSource},
    lineup::Lineup,
};
use crate::{
    arena::{Agent, Fingerprint, PlayerSpec, Search, Source},
    hive::GameType,
    openings::BookSource,
    store::{IndividualId, JobId, Reader, RunId, query::RunRow},
};

/// A champion's file is seldom behind the run, so only the newest are compared with it.
const MOST_CHAMPIONS: u32 = 100;

/// What a data folder has for a `tune` command.
pub enum EarlierRun {
    Same(Box<RunRow>),
    /// The newest run with these settings had other inputs.
    Changed {
        run: RunId,
        why: String,
    },
    None,
}

/// `settings` are what `file` resolves to, with its paths relative to `folder`.
pub async fn find(
    reader: &Reader,
    file: &RunFile,
    folder: &Path,
    settings: &RunConfig,
) -> Result<EarlierRun, ServiceError> {
    let mut found = EarlierRun::None;
    for run in reader.runs_from_tune().await? {
        let has_had_the_name =
            run.name == settings.name || run.first_name.as_ref() == Some(&settings.name);
        let Some(stored) = run.settings().ok().filter(|_| has_had_the_name) else {
            continue;
        };
        let mut asked = settings.clone();
        if asked.engine.values != stored.engine.values
            && are_own_values(reader, &run, &asked).await?
        {
            asked.engine.values.clone_from(&stored.engine.values);
        }
        if !with_any_limits(file, folder, &asked).contains(&of_settings(&stored)) {
            continue;
        }
        match change_of_inputs(reader, &run, asked).await? {
            None => return Ok(EarlierRun::Same(run.into())),
            Some(why) if matches!(found, EarlierRun::None) => {
                found = EarlierRun::Changed { run: run.id, why }
            }
            Some(_) => {}
        }
    }
    Ok(found)
}

/// Of the settings that stay as they are while a run goes on.
fn of_settings(settings: &RunConfig) -> Fingerprint {
    Fingerprint::of(&RunConfig {
        name: String::new(),
        generations: None,
        stop: StopConfig::default(),
        share: 1,
        keep_moves: None,
        ..settings.clone()
    })
}

/// Defaults may depend on a run's limits, and it keeps those that it began with.
fn with_any_limits(file: &RunFile, folder: &Path, settings: &RunConfig) -> Vec<Fingerprint> {
    let with_generations = |generations: Option<u32>| {
        let mut file = file.clone();
        file.set("generations", generations);
        file.set("stop", StopConfig::default());
        Some(of_settings(&RunConfig {
            engine: settings.engine.clone(),
            ..file.resolve().ok()?.relative_to(folder)
        }))
    };
    let smallest_and_largest = [Some(1), None].into_iter().filter_map(with_generations);
    // The networks of version 0.3.0 were proved by the exact search.
    let mut as_stored = settings.clone();
    if settings.features.has_network() && !file.has("proof.search") {
        as_stored.proof.search = Search::STANDARD.into();
    }
    smallest_and_largest
        .chain([of_settings(settings), of_settings(&as_stored)])
        .collect()
}

/// Says how the files and players that the settings name differ from those that `run` began with.
async fn change_of_inputs(
    reader: &Reader,
    run: &RunRow,
    settings: RunConfig,
) -> Result<Option<String>, ServiceError> {
    let stored = reader.load_generation(run.id, 0).await?;
    let engines: Vec<_> = stored
        .iter()
        .filter_map(|player| player.agent.engine().cloned())
        .collect();
    if let Some(change) = builds::change_on_disk(reader, JobId::Run(run.id), &engines).await? {
        return Ok(Some(change));
    }
    // The run has its own copies, so it can do without what has been deleted.
    if has_lost_an_input(reader, &settings).await? {
        return Ok(None);
    }
    let plan = Plan::new(settings)?;
    let now = Lineup::to_compare(&plan, reader).await?;
    if plan.openings.book.is_some() {
        let then = reader.stored_book(run.id).await?;
        if now.book.map(|book| book.book) != then.map(|book| book.book) {
            return Ok(Some("its book has changed".to_owned()));
        }
    }

    let game_type = run.game_type;
    let then: Vec<_> = stored
        .iter()
        .map(|player| of_player(&player.agent, game_type))
        .collect();
    let built_in = &now.built_in;
    let now: Vec<_> = now
        .individuals
        .iter()
        .map(|player| (&player.name, of_player(&player.agent, game_type)))
        .collect();
    if now.iter().map(|(_, player)| player).eq(&then) {
        return Ok(None);
    }
    // A file that the run has since replaced with a champion of its own has not been edited.
    let own: Vec<_> = champions(reader, run)
        .await?
        .iter()
        .map(|champion| of_player(champion, game_type))
        .collect();
    let mut unmatched = then.iter();
    for (place, (name, player)) in now.iter().enumerate() {
        // A later version may have another `champion`, and an upgrade must not begin a run anew.
        let is_unedited = own.contains(player) || built_in.contains(&place);
        if !is_unedited && !unmatched.any(|earlier| earlier == player) {
            return Ok(Some(format!("its player {name} has changed")));
        }
    }
    Ok((now.len() < then.len()).then(|| "it had more players".to_owned()))
}

/// A file has only the weights of its game type, so no others count. An engine's files are
/// compared with its recorded build.
fn of_player(agent: &Agent, game_type: GameType) -> Fingerprint {
    if let Some(engine) = agent.engine() {
        return Fingerprint::of(&(engine.key(), &engine.values));
    }
    Fingerprint::of(&agent.model().map(|model| {
        let network = model.network.as_ref().map(|network| network.id());
        (
            model.set(),
            model.weights.genes(game_type),
            network,
            model.margins,
        )
    }))
}

/// Those that the run has made, which its first start is not.
async fn champions(reader: &Reader, run: &RunRow) -> Result<Vec<Agent>, ServiceError> {
    let mut champions = Vec::new();
    let reigns = reader.reigns(run.id, MOST_CHAMPIONS).await?;
    for reign in reigns.iter().filter(|reign| reign.generation > 0) {
        let champion = reader.load_individual(reign.id).await?;
        champions.extend(champion.map(|(champion, _)| champion.agent));
    }
    Ok(champions)
}

/// Whether `engine.values` are a file that the run has written for one of its champions.
async fn are_own_values(
    reader: &Reader,
    run: &RunRow,
    settings: &RunConfig,
) -> Result<bool, ServiceError> {
    let Some(values) = &settings.engine.values else {
        return Ok(false);
    };
    let champions = champions(reader, run).await?;
    let mut files = champions
        .iter()
        .filter_map(|champion| champion.engine()?.file());
    Ok(files.any(|file| file.trim().lines().eq(values.trim().lines())))
}

async fn has_lost_an_input(reader: &Reader, settings: &RunConfig) -> Result<bool, ServiceError> {
    let sources = settings.start.iter().chain(&settings.proof.yardsticks);
    for source in sources.filter(|source| matches!(source, PlayerSource::Name(_))) {
        let Ok(spec) = source.spec() else { continue };
        let is_there = match spec.source {
            Source::Path(ref path) => path.exists() || is_a_pattern_with_files(&spec),
            Source::Run(id) => reader.run_row(RunId(id)).await?.is_some(),
            Source::Individual(id) => reader.load_individual(IndividualId(id)).await?.is_some(),
            _ => true,
        };
        if !is_there {
            return Ok(true);
        }
    }
    Ok(matches!(&settings.openings.book, Some(BookSource::Path(path)) if !Path::new(path).exists()))
}

fn is_a_pattern_with_files(spec: &PlayerSpec) -> bool {
    let exists = |file: &PlayerSpec| matches!(&file.source, Source::Path(path) if path.exists());
    spec.clone()
        .expand()
        .is_ok_and(|files| files.iter().any(exists))
}
