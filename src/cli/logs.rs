//! Sends `tracing` events to stderr.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;

use indicatif::MultiProgress;
use tracing_subscriber::EnvFilter;

/// Progress bars added here stay below the log lines instead of being torn by them.
pub static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

#[derive(clap::Args)]
#[group(id = "logs")]
#[command(next_help_heading = "Logs")]
pub struct Args {
    /// Which logs to show: a level, or directives such as `warn,hivetune::run=debug`
    #[arg(long, global = true, env = "HIVETUNE_LOG", value_name = "FILTER")]
    #[arg(default_value = "error,hivetune=info")]
    log: String,
    /// How each log line is written
    #[arg(
        long,
        global = true,
        env = "HIVETUNE_LOG_FORMAT",
        default_value = "text"
    )]
    log_format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

struct AboveBars;

impl Write for AboveBars {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        // A log that cannot be written, as on a full disk, must not end a run.
        let _ = BARS.suspend(|| io::stderr().write_all(line));
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn start(args: &Args) -> anyhow::Result<()> {
    let filter = EnvFilter::try_new(&args.log);
    let filter = filter.map_err(|error| anyhow::anyhow!("--log {}: {error}", args.log))?;
    let logs = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(|| AboveBars);
    match args.log_format {
        Format::Text => logs
            .with_target(false)
            .with_ansi(io::stderr().is_terminal())
            .init(),
        Format::Json => logs.json().init(),
    }
    Ok(())
}
