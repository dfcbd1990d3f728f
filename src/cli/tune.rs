mod disk;
mod engine;
mod files;
mod ladder;
mod progress;
mod words;

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, bail};
use disk::DiskWatch;
use files::{ChampionFiles, RunInputs};
use progress::Progress;
use serde_json::json;

use super::{
    serve::{self, Host},
    set_choice::SetChoice,
};
use crate::{
    formats::text,
    hive::GameType,
    run::{
        Access, Change, EventKind, Limits, RunConfig, RunFile, Service, ServiceError,
        config::{Plan, defaults::TUNE_GENERATIONS, keys},
        identity::{self, EarlierRun},
    },
    store::{RunId, RunState, query::RunRow},
};

/// Evolve weights by self-play, with a live dashboard, and leave the champion as a file
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune tune
  hivetune tune --features network --minutes 600
  hivetune tune --features network --stop-gain 40
  hivetune tune overnight.toml --generations 500 --out weights

The same command goes on with its run after an interruption, and a larger
--generations or --minutes extends it. Another seed, any other setting, or an edit
of a file that the run reads starts a new run.")]
pub struct Args {
    /// The run's settings, in TOML; `hivetune run-file` prints every key
    #[arg(value_name = "RUN.toml")]
    run_file: Option<PathBuf>,
    /// What to tune: classic, mzinga, rich, network or a feature file [default: the run file's, or mzinga]
    #[arg(long, value_name = "SET|FILE")]
    features: Option<SetChoice>,
    /// Overrides the run file's game type [default: Base+MLP]
    #[arg(long, value_name = "T")]
    game_type: Option<GameType>,
    /// Finish within this long, the final proof included; overrides the run file's stop.minutes
    #[arg(long, value_name = "N", value_parser = minutes)]
    minutes: Option<f64>,
    /// Finish once a doubling of the work surely gains less; overrides the run file's stop.gain
    #[arg(long, value_name = "ELO", value_parser = gain)]
    stop_gain: Option<f64>,
    /// Overrides the run file's seed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=i64::MAX as u64))]
    seed: Option<u64>,
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    #[arg(help = format!("Overrides the run file's generations [default: {TUNE_GENERATIONS}]"))]
    generations: Option<u32>,
    /// The folder for champion.json and, for Mzinga, champion.xml. Files of these names that are
    /// not this run's own are first kept under others, such as champion.old-1.json
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    #[command(flatten)]
    host: Host,
}

fn minutes(text: &str) -> anyhow::Result<f64> {
    let minutes = text.parse().context("expected minutes")?;
    keys::check("stop.minutes", minutes)?;
    Ok(minutes)
}

fn gain(text: &str) -> anyhow::Result<f64> {
    let elo = text.parse().context("expected Elo")?;
    keys::check("stop.gain", elo)?;
    Ok(elo)
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let in_run_file = |error: anyhow::Error| match &args.run_file {
        Some(path) => error.context(path.display().to_string()),
        None => error,
    };
    let folder = args
        .run_file
        .as_deref()
        .and_then(Path::parent)
        .unwrap_or(Path::new(""));
    let mut file = match &args.run_file {
        Some(path) => RunFile::from_toml_in(&text::read(path, 8 * text::MEGABYTE)?, folder)
            .map_err(|error| in_run_file(error.into()))?,
        None => RunFile::default(),
    };
    for (key, value) in [
        ("features", json!(SetChoice::open_if_any(&args.features)?)),
        ("game_type", json!(args.game_type)),
        ("stop.minutes", json!(args.minutes)),
        ("stop.gain", json!(args.stop_gain)),
        ("seed", json!(args.seed)),
        ("generations", json!(args.generations)),
    ] {
        if !value.is_null() {
            file.set(key, value);
        }
    }
    let mut config = file
        .resolve()
        .map_err(|error| in_run_file(error.into()))?
        .relative_to(folder);
    let values_file = config.engine.values_file.clone();
    let read = config.engine.read_files(&Access::Any);
    read.map_err(|error| in_run_file(error.into()))?;
    let plan = Plan::new(config.clone()).map_err(|error| in_run_file(error.into()))?;
    let mut inputs = RunInputs::of(&plan);
    inputs.in_use = inputs.in_use.files(&args.run_file);
    inputs.copied = inputs.copied.features(&args.features).files(values_file);
    let mut files = ChampionFiles::check(&args.out, &plan, inputs)?;

    let finished = args.host.serve_during(async |service, url| {
        let run = start(service, &file, folder, config)
            .await
            .map_err(|error| match error {
                ServiceError::Invalid(_) => in_run_file(error.into()),
                other => other.into(),
            })?;
        serve::say(&words::introduction(service.reader(), run, url).await?);
        let run = follow(service, run, &mut files).await?;
        files.write(service.reader(), &run).await?;
        let parameters = engine::summary(service.reader(), &run, &args.out).await?;
        anyhow::Ok(words::summary(service, &run, &files).await? + &parameters)
    })?;
    let summary = finished.context("interrupted; the same command goes on from here")?;
    Ok(std::io::stdout().write_all(summary.as_bytes())?)
}

/// Goes on with the run that these settings and inputs began earlier, or else starts one.
async fn start(
    service: &Service,
    file: &RunFile,
    folder: &Path,
    config: RunConfig,
) -> Result<RunId, ServiceError> {
    let id = match identity::find(service.reader(), file, folder, &config).await? {
        EarlierRun::Same(run) => {
            go_on(service, &run, config).await?;
            service.mark_tuned(run.id).await?;
            run.id
        }
        earlier => {
            if let EarlierRun::Changed { run, why } = earlier {
                tracing::warn!(
                    "this is a new run, because run {run} had other inputs: {why}. With the old \
                     ones back, this command goes on with run {run}"
                );
            }
            let mut config = config;
            if !config.has_an_end() {
                let mut file = file.clone();
                file.set("generations", TUNE_GENERATIONS);
                config = RunConfig {
                    engine: config.engine,
                    ..file.resolve()?.relative_to(folder)
                };
            }
            service.create_for_tune(config).await?
        }
    };
    let earlier = service.reader().runs_from_tune().await?;
    // Someone who has moved on to other settings does not want to share the cores.
    for other in earlier.iter().filter(|run| run.id != id) {
        if other.state == RunState::Running {
            service.pause(other.id).await?;
            tracing::info!(run = %other.id, "its own `tune` command goes on with it");
        }
    }
    service.recover().await?;
    Ok(id)
}

async fn go_on(service: &Service, run: &RunRow, config: RunConfig) -> Result<(), ServiceError> {
    let (id, generation, old) = (run.id, run.generation, run.settings()?);
    let is_finished = run.state == RunState::Finished;
    let is_reached = |total: &u32| is_finished && *total <= generation;
    let mut change = Change {
        share: Some(config.share),
        keep_moves: config.keep_moves,
        keep_all_moves: config.keep_moves.is_none(),
        ..Change::default()
    };
    if config.has_an_end() {
        change.stop = Some(config.stop);
        change.generations = config.generations.filter(|total| !is_reached(total));
        change.without_generations = config.generations.is_none() && config.stop != old.stop;
    }
    service.change(id, change).await?;
    match service.resume(id).await {
        Ok(()) => tracing::info!(run = %id, "going on after generation {generation}"),
        Err(ServiceError::WrongState(_)) => tracing::info!(
            run = %id,
            "already finished ({}), so its champion is exported again; a larger --generations, \
             --minutes or [stop] limit extends it, and another --seed starts a new run",
            run.message.as_deref().unwrap_or_default()
        ),
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Shows progress and keeps the files up to date, until the run has ended.
async fn follow(service: &Service, id: RunId, files: &mut ChampionFiles) -> anyhow::Result<RunRow> {
    let (reader, mut events) = (service.reader(), service.subscribe());
    let (mut progress, mut exported) = (Progress::new(), None);
    let mut disk = DiskWatch::default();
    loop {
        let run = reader.run_row(id).await?;
        let run = run.with_context(|| format!("run {id} has been deleted"))?;
        match run.state {
            RunState::Finished | RunState::Stopped => return Ok(run),
            RunState::Failed => bail!("run {id} failed: {}", run.message.unwrap_or_default()),
            // A pause that the user has asked for has no message.
            RunState::Paused if run.message.is_some() => {
                bail!("run {id} is paused: {}", run.message.unwrap_or_default())
            }
            RunState::Running | RunState::Paused => {}
        }
        let proofs = reader.published_proofs(run.champion_id).await?;
        let gains = ladder::in_brief(reader, &run).await?;
        let config = run.settings()?;
        let limits = Limits::of(reader, &run, &config).await?;
        disk.look(service, &run, &config).await?;
        let left = service.seconds_left(&run, &config).await?;
        progress.show(&run, &config, &limits, left, &service.live(id), gains);
        // What the folder holds from an earlier run stays until this one has a champion of its own.
        let now = Some((run.champion_id, proofs.len()));
        if exported != now
            && files::has_own_champion(reader, &run).await?
            && let Err(error) = files.write(reader, &run).await
        {
            tracing::warn!("the champion's file is out of date: {error:#}");
        }
        exported = now;
        let news = async {
            while events
                .recv()
                .await
                .is_ok_and(|event| event.kind != EventKind::State)
            {}
        };
        // Either way it is time to look again.
        let _ = tokio::time::timeout(Duration::from_millis(500), news).await;
    }
}
