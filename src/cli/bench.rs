//! `hivetune bench`: times the engine on one core.

mod workloads;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use serde::Serialize;

use crate::formats::{
    self,
    terminal::{self, Align},
};
use crate::hive::{Board, cpu};
use crate::worker::signature;
use workloads::Timing;

/// Time the engine on one core, and print the signature of its play
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hivetune bench\n  hivetune bench --json --positions games.txt"
)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print only the signature: a number that changes only when play changes
    #[arg(long, conflicts_with_all = ["json", "positions"])]
    signature: bool,
    /// Time these positions, one game string a line, instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    version: &'static str,
    signature: u64,
    cpu_path: &'static str,
    timings: Vec<Timing>,
    /// The game strings of the middle positions, so that a peer can be given the same.
    middle_positions: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    if args.signature {
        return Ok(writeln!(out, "{}", signature())?);
    }
    let mut report = Report {
        version: env!("CARGO_PKG_VERSION"),
        signature: signature(),
        cpu_path: cpu::path(),
        timings: Vec::new(),
        middle_positions: Vec::new(),
    };
    if let Some(path) = &args.positions {
        let mut boards = read_positions(path).with_context(|| path.display().to_string())?;
        report
            .timings
            .push(workloads::evaluation("given", &mut boards));
    } else {
        report.timings = workloads::all();
        report.middle_positions = workloads::positions(workloads::MIDDLE)
            .iter()
            .map(Board::to_string)
            .collect();
    }
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&report)?)?);
    }
    let row = |name: &str, value: String, unit: &str| [name.to_owned(), value, unit.to_owned()];
    let timings = report.timings.iter();
    let timings =
        timings.map(|Timing { name, value, unit }| row(name, format!("{value:.1}"), unit));
    let rows = timings.chain([
        row("processor path", report.cpu_path.to_owned(), ""),
        row("signature", report.signature.to_string(), ""),
    ]);
    Ok(write!(
        out,
        "{}",
        terminal::table(&[Align::Left, Align::Right], rows)
    )?)
}

fn read_positions(path: &std::path::Path) -> anyhow::Result<Vec<Board>> {
    let text = formats::text::read(path, 16 << 20)?;
    let lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty());
    let parse =
        |(number, line): (u32, &str)| line.parse().with_context(|| format!("line {number}"));
    let boards: Vec<Board> = lines
        .take(10_001)
        .map(parse)
        .collect::<anyhow::Result<_>>()?;
    ensure!(
        boards.len() <= 10_000,
        "there are more than 10,000 positions"
    );
    ensure!(
        boards.iter().any(|board| !board.legal_moves().is_empty()),
        "no position has a move"
    );
    Ok(boards)
}
