//! `--workers`, for the commands that play games on the way to something else.

use anyhow::Context;

#[derive(clap::Args)]
pub struct Workers {
    /// Threads to use, each for one pair of games at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1024))]
    workers: Option<u32>,
}

impl Workers {
    /// See [`limit_threads`].
    pub fn apply(&self) -> anyhow::Result<u32> {
        limit_threads(self.workers)
    }
}

/// Holds the command's other work, such as a fit, to as many threads as its games have, and returns
/// that number. It is called once, before any such work. With 0 workers there is no limit.
pub fn limit_threads(workers: Option<u32>) -> anyhow::Result<u32> {
    // Rayon takes 0 for RAYON_NUM_THREADS, or else for the number of cores.
    let threads = rayon::ThreadPoolBuilder::new().num_threads(workers.unwrap_or(0) as usize);
    threads.build_global().context("cannot start the threads")?;
    Ok(workers.unwrap_or(rayon::current_num_threads() as u32))
}
