//! The command line: one file for each subcommand.
//!
//! Results go to stdout, progress and logs to stderr. The exit code is 0 on
//! success, 2 on bad usage, 3 for a test that `--must-pass` and has not, and 1
//! on any other failure.

mod analyze;
mod backup;
mod bench;
mod book;
mod completions;
mod counter;
mod eval;
mod export;
mod fit;
mod foreground;
mod game_source;
mod logs;
mod matches;
mod output;
mod perft;
mod player;
mod records;
mod run_choice;
mod run_file;
mod runs;
mod scaffold;
mod schedule;
mod selfplay;
mod serve;
mod set_choice;
mod signals;
mod status;
mod teaching;
#[cfg(test)]
mod tests;
mod trust;
mod tune;
mod uhp;
mod worker;
mod workers;
mod worth;

use std::{
    io::{self, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::Context;
use clap::{Parser, Subcommand, error::ErrorKind};
use run_choice::RunChoice;

use crate::{formats::text, store::Reader};

const LONGEST_ERROR: usize = 4000;

/// Finds better weights for a Hive evaluator by self-play, and proves that they are better.
#[derive(Parser)]
#[command(name = "hivetune", version)]
#[command(after_help = "Example:
  hivetune tune
  hivetune match champion.json hand")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    logs: logs::Args,
}

#[derive(Subcommand)]
enum Command {
    Tune(tune::Args),
    RunFile(run_file::Args),
    Serve(serve::Args),
    Worker(worker::Args),
    Runs(runs::Args),
    Export(export::Args),
    Backup(backup::Args),
    Match(matches::Args),
    Trust(trust::Args),
    Fit(fit::Args),
    Worth(worth::Args),
    Selfplay(selfplay::Args),
    Analyze(analyze::Args),
    Uhp(uhp::Args),
    Eval(eval::Args),
    Perft(perft::Args),
    Records(records::Args),
    Book(book::Args),
    Bench(bench::Args),
    Schedule(schedule::Args),
    Completions(completions::Args),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match logs::start(&cli.logs).and_then(|()| run(cli.command)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => report(&error),
    }
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Tune(args) => tune::run(args),
        Command::RunFile(args) => run_file::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Worker(args) => worker::run(args),
        Command::Runs(args) => runs::run(args),
        Command::Export(args) => export::run(args),
        Command::Backup(args) => backup::run(args),
        Command::Match(args) => matches::run(args),
        Command::Trust(args) => trust::run(args),
        Command::Fit(args) => fit::run(args),
        Command::Worth(args) => worth::run(args),
        Command::Selfplay(args) => selfplay::run(args),
        Command::Analyze(args) => analyze::run(args),
        Command::Uhp(args) => uhp::run(args),
        Command::Eval(args) => eval::run(args),
        Command::Perft(args) => perft::run(args),
        Command::Records(args) => records::run(args),
        Command::Book(args) => book::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Schedule(args) => schedule::run(args),
    }
}

/// An error that exits with 2.
fn usage(message: impl std::fmt::Display) -> anyhow::Error {
    clap::Error::raw(ErrorKind::InvalidValue, format!("{message}\n")).into()
}

/// An older database is read from a scratch copy, which no signal may leave behind.
async fn open_reader(data: &Path) -> anyhow::Result<Reader> {
    signals::guard_drafts().context("cannot watch for signals")?;
    Ok(Reader::open(data).await?)
}

fn report(error: &anyhow::Error) -> ExitCode {
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    // A reader such as `head` that has seen enough is no failure.
    let output_closed = error.chain().len() == 1
        && error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
    if output_closed {
        return ExitCode::SUCCESS;
    }
    let message = text::abridged(&format!("{error:#}"), LONGEST_ERROR);
    // After a hang-up there is no terminal to write to.
    let _ = writeln!(io::stderr(), "error: {message}");
    if error.is::<matches::NotPassed>() {
        return ExitCode::from(matches::NotPassed::EXIT_CODE);
    }
    ExitCode::FAILURE
}
