//! `hivetune worker`: plays a server's game pairs, through a NATS broker.

use anyhow::Context;
use clap::error::ErrorKind;

use crate::{arena::AllowedEngines, run::Access, worker::nats};

const EXAMPLES: &str = "\
Examples:
  hivetune worker --nats nats://127.0.0.1:4222
  hivetune worker --nats nats://127.0.0.1:4222 --allow-engine my-run.toml
  HIVETUNE_NATS_TOKEN=... hivetune worker --nats tls://broker.example.org:4222 --workers 6";

/// Play games for a `hivetune serve --nats`, on this or another machine
///
/// A worker needs no open port, and no files but the engines that it lists. It may join or leave
/// at any time.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Pairs to play at once [default: one for each core]
    #[arg(long, value_name = "N", env = "HIVETUNE_WORKERS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
    workers: Option<u32>,
    /// An outside engine whose games it may play, or a run file whose engines are meant; one a line in the variable
    #[arg(
        long,
        env = "HIVETUNE_ALLOW_ENGINE",
        value_name = "COMMAND|RUN.toml",
        value_delimiter = '\n',
        hide_env_values = true
    )]
    allow_engine: Vec<String>,
    #[command(flatten)]
    broker: nats::Options,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Some(broker) = args.broker.broker()? else {
        let message = "a worker needs --nats URL, or HIVETUNE_NATS\n";
        return Err(clap::Error::raw(ErrorKind::MissingRequiredArgument, message).into());
    };
    let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32);
    let threads = args.workers.unwrap_or_else(cores);
    let engines = listed_engines(&args.allow_engine)?;
    let stop = super::signals::watch()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        // The spare threads look up host names and read certificates.
        .max_blocking_threads(threads as usize + 4)
        .enable_all()
        .build()?;
    let ended = runtime.block_on(nats::work(broker, threads, engines, stop));
    runtime.shutdown_background();
    ended
}

/// An engine that is not on this machine is a mistake that the server could not explain.
fn listed_engines(entries: &[String]) -> anyhow::Result<AllowedEngines> {
    let entries = entries.iter().map(|entry| entry.trim().to_owned());
    let entries: Vec<_> = entries.filter(|entry| !entry.is_empty()).collect();
    let engines = Access::listed(&entries, Vec::new())?.engines();
    for engine in engines.listed() {
        let command = engine.in_brief();
        let build = engine.build_on_disk();
        let build =
            build.with_context(|| format!("--allow-engine: `{command}` cannot be started"))?;
        engine
            .check_config()
            .with_context(|| format!("--allow-engine: `{command}`"))?;
        tracing::info!("it may play `{command}`, with {build}");
        for warning in engine.warnings() {
            tracing::warn!("{warning}");
        }
    }
    Ok(engines)
}
