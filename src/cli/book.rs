//! `hivetune book`: build, list and compare opening books.

mod build;
mod compare;
mod list;

use std::path::Path;

use crate::formats::{
    self,
    terminal::{self, Align},
};
use crate::openings::{Report, Rules};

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

/// What each stage kept, and why the rest went.
fn report_table(report: &Report) -> String {
    let mut rows = vec![["stage", "kept", "dropped", ""].map(str::to_owned)];
    for stage in &report.stages {
        let (name, kept) = (stage.name.clone(), stage.kept.to_string());
        rows.push([name, kept, String::new(), stage.description.clone()]);
        for dropped in &stage.dropped {
            let (count, reason) = (dropped.count.to_string(), format!("  {}", dropped.reason));
            rows.push([String::new(), String::new(), count, reason]);
        }
    }
    terminal::table(&[Align::Left, Align::Right, Align::Right], rows)
}

fn rules(file: Option<&Path>) -> anyhow::Result<Rules> {
    file.map_or_else(|| Ok(Rules::default()), formats::book::read_rules)
}
