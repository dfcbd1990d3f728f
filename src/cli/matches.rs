//! `hivetune match`: game pairs between two players, a gauntlet or a round robin.

mod conditions;
mod driver;
mod gate;
mod identity;
mod progress;
mod saved;

use std::io::{self, Write};
use std::path::PathBuf;

use clap::value_parser;

pub use self::conditions::Conditions;
use self::driver::Played;
pub use self::gate::{Gate, NotPassed};
pub use self::progress::Progress;
use self::saved::SavedGames;
use super::usage;
use crate::contest::{Match, Report};
use crate::run::ServiceError;

const EXAMPLES: &str = "\
Examples:
  hivetune match champion.json hand --pairs 500
  hivetune match new.json old.json --sprt 0,20 --must-pass --data hivetune-data
  hivetune match 'champion @depth=3 @name=deep' champion
  hivetune match champion 'uhp:nokamute uhp @Aggression=4' --tc 10+0.1
  hivetune match new.json 'old/*.json' hand --gauntlet --save games.pgn";

/// Measure how much stronger one player is than another, or rate several
///
/// The players meet in pairs of games: one opening, played with both colours.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    conditions: Conditions,
    #[command(flatten)]
    gate: Gate,
    /// Store the match in this data folder. The same command then goes on with it after any interruption
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// What to call the stored match
    #[arg(long, requires = "data")]
    name: Option<String>,
    /// Pairs to play at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1024))]
    workers: Option<u32>,
    /// Save the games: as PGN if the name ends in .pgn, otherwise one game string a line.
    /// A folder, such as games/, gets one PGN file a game
    #[arg(long, value_name = "PATH")]
    save: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    args.gate.check_use(args.conditions.has_test())?;
    let stop = super::signals::watch()?;
    let create = |path| SavedGames::create(path, &args.conditions.inputs());
    let mut saved = args.save.as_deref().map(create).transpose()?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()?;
    let Played { report, ending } = runtime.block_on(driver::play(&args, &stop, saved.as_mut()))?;

    // Whatever has ended the match early, the games so far are saved and reported.
    if report.games == 0 {
        return ending;
    }
    let finished = saved.map_or(Ok(()), |saved| saved.finish(ending.is_ok()));
    let printed = print(&report, args.json);
    ending.and(finished)?;
    // A reader that has seen enough must not hide the verdict.
    args.gate.judge(&report)?;
    Ok(printed?)
}

pub fn print(report: &Report, as_json: bool) -> io::Result<()> {
    let printed = if as_json {
        writeln!(io::stdout(), "{}", report.to_json())
    } else {
        writeln!(io::stdout(), "{report}")
    };
    for warning in &report.warnings {
        tracing::warn!("{warning}");
    }
    printed
}

impl Args {
    fn workers_for(&self, contents: &Match) -> u32 {
        let cores = super::serve::cores();
        let workers = self.workers.unwrap_or(cores);
        let is_timed = contents
            .players
            .iter()
            .any(|player| player.search.limit.is_timed());
        if is_timed && workers > cores {
            tracing::warn!(
                "{workers} workers share {cores} cores, so players get less than their time"
            );
        }
        workers
    }
}

/// The fields of a request are flags or arguments here.
fn in_terms_of_flags(error: ServiceError) -> anyhow::Error {
    let ServiceError::Invalid(error) = error else {
        return error.into();
    };
    let (flag, message) = (error.field.replace('_', "-"), error.message);
    match flag.as_str() {
        "players" => usage(message),
        "sprt" | "name" => usage(format!("--{flag}: {message}")),
        "pairs" | "max-plies" => anyhow::anyhow!("--{flag}: {message}"),
        _ => anyhow::anyhow!(message),
    }
}
