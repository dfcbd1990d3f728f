//! `hivetune worker`: plays a server's game pairs, through a NATS broker.

use clap::error::ErrorKind;

use crate::worker::nats;

const EXAMPLES: &str = "\
Examples:
  hivetune worker --nats nats://127.0.0.1:4222
  HIVETUNE_NATS_TOKEN=... hivetune worker --nats tls://broker.example.org:4222 --workers 6";

/// Play games for a `hivetune serve --nats`, on this or another machine
///
/// A worker needs no files and no open port, and may join or leave at any time.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Pairs to play at once [default: one for each core]
    #[arg(long, value_name = "N", env = "HIVETUNE_WORKERS")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1024))]
    workers: Option<u32>,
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
    let stop = super::signals::watch()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        // The spare threads look up host names and read certificates.
        .max_blocking_threads(threads as usize + 4)
        .enable_all()
        .build()?;
    let ended = runtime.block_on(nats::work(broker, threads, stop));
    runtime.shutdown_background();
    ended
}
