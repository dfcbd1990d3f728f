//! `hivetune book`: build, list and compare opening books.

mod build;
mod compare;
mod list;

use std::path::Path;

use crate::formats;
use crate::openings::Rules;

/// Build, list and compare opening books
#[derive(clap::Args)]
#[command(after_help = "Example:
  hivetune book build --size 5000 --out book.txt
  hivetune match champion.json hand --book book.txt")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    List(list::Args),
    Compare(compare::Args),
}

pub fn run(args: Args) -> anyhow::Result<()> {
    match args.command {
        Command::Build(args) => build::run(args),
        Command::List(args) => list::run(args),
        Command::Compare(args) => compare::run(args),
    }
}

fn rules(file: Option<&Path>) -> anyhow::Result<Rules> {
    file.map_or_else(|| Ok(Rules::default()), formats::book::read_rules)
}
