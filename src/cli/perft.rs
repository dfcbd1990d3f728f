//! `hivetune perft`: counts move sequences.

use std::io::{self, Write};
use std::time::Instant;

use crate::hive::Board;

/// Count the move sequences of a given length, on one thread
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  hivetune perft 6 Base\n  hivetune perft 4 'Base+M;InProgress;White[2];wM;bS1 wM-'"
)]
pub struct Args {
    /// The length of the sequences, in plies
    #[arg(value_parser = clap::value_parser!(u32).range(0..=20))]
    depth: u32,
    /// A UHP game string, or a game type for its empty board
    #[arg(value_name = "GAMESTRING", default_value = "Base+MLP")]
    game: String,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut board: Board = args
        .game
        .parse()
        .map_err(|error| anyhow::anyhow!("GAMESTRING: {error}"))?;
    let started = Instant::now();
    let leaves = board.perft(args.depth);
    let seconds = started.elapsed().as_secs_f64();
    eprintln!(
        "{seconds:.6} s, {:.0} million leaves a second",
        leaves as f64 / seconds.max(1e-9) / 1e6
    );
    writeln!(io::stdout(), "{leaves}")?;
    Ok(())
}
