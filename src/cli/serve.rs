use std::{
    io::{self, Write},
    num::NonZero,
    path::PathBuf,
    time::Duration,
};

use anyhow::Context;

use crate::{
    http,
    run::Service,
    worker::{Priority, nats},
};

pub(super) const DEFAULT_DATA: &str = "hivetune-data";

/// Run the server: the dashboard, the API and any number of runs
#[derive(clap::Args)]
#[command(after_help = "Example:
  hivetune serve --data /var/lib/hivetune --workers 6

Runs and matches that were going on when the last server ended go on. Start new ones on the
dashboard, or with `hivetune runs`.")]
pub struct Args {
    #[command(flatten)]
    host: Host,
}

// The options that `serve` and `tune` share.
#[derive(clap::Args)]
pub(super) struct Host {
    /// The folder for the database and the champions' files
    #[arg(long, env = "HIVETUNE_DATA", value_name = "DIR", default_value = DEFAULT_DATA)]
    pub data: PathBuf,
    /// Pairs to play at once on this machine; 0 for none [default: one for each core]
    #[arg(long, env = "HIVETUNE_WORKERS", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=1024))]
    workers: Option<u32>,
    #[command(flatten)]
    http: http::Options,
    #[command(flatten)]
    nats: nats::Options,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.host.serve_during(async |service, url| {
        say(&format!("Dashboard: {url}\n"));
        service.recover().await?;
        std::future::pending::<anyhow::Result<()>>().await
    })?;
    Ok(())
}

impl Host {
    /// Serves until `work` is done. It is given the server's URL. Returns `None` if a signal
    /// ended it first.
    pub fn serve_during<T>(
        &self,
        work: impl AsyncFnOnce(&Service, &str) -> anyhow::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(cores().clamp(2, 4) as usize)
            .enable_all()
            .build()?;
        let outcome = runtime.block_on(async {
            let shutdown = super::signals::watch().context("cannot watch for signals")?;
            let access = self.http.access()?;
            let server = http::Server::bind(&self.http).await?;
            let workers = self.workers.unwrap_or_else(cores);
            let broker = self.nats.broker()?;
            let service = Service::open(&self.data, workers, Priority::Low, access).await?;
            if let Some(broker) = broker {
                tokio::spawn(nats::serve(
                    broker,
                    service.pool().clone(),
                    shutdown.clone(),
                ));
            } else if workers == 0 {
                tracing::warn!("with --workers 0 and no --nats, no game will be played");
            }
            let url = server.url();
            let serving = server.serve(service.clone(), shutdown.clone());
            let serving = tokio::spawn(serving);

            let outcome = shutdown.run_until_cancelled(work(&service, &url)).await;
            shutdown.cancel();
            let served = serving.await;
            service.close().await;
            served?;
            outcome.transpose()
        });
        // A book that was being built for a new run is not worth waiting for.
        runtime.shutdown_timeout(Duration::from_millis(500));
        outcome
    }
}

/// A reader who has gone away must not end a run.
pub(super) fn say(text: &str) {
    let _ = io::stdout().write_all(text.as_bytes());
}

pub(super) fn cores() -> u32 {
    std::thread::available_parallelism().map_or(1, NonZero::get) as u32
}
