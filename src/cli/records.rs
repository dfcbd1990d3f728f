//! `hivetune records`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::formats::records::{self, Parsed, RecordError};

/// Read Boardspace SGF, Hive PGN or lists of game strings, and print one game string a line
///
/// A game that cannot be read is reported with its move number, and the rest are still printed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune records boardspace/ > games.txt
  hivetune records games.txt --format pgn > games.pgn")]
pub struct Args {
    /// Files, folders (searched for .sgf, .pgn, .txt, .uhp, .csv and .tsv), or - for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How the games are printed
    #[arg(long, default_value = "strings")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// UHP game strings, which hold the moves alone
    Strings,
    /// Hive PGN, which keeps the players and a result by resignation or agreement
    Pgn,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut games, mut failures) = (0_u64, 0_u64);
    let mut written = Ok(());
    for path in &args.files {
        let each = |game: Result<Parsed, RecordError>| match game {
            Ok(_) if written.is_err() => {}
            Ok(game) => {
                games += 1;
                written = match args.format {
                    Format::Strings => writeln!(out, "{}", game.as_written),
                    Format::Pgn => out.write_all(game.record.to_pgn().as_bytes()),
                };
            }
            Err(error) => {
                failures += 1;
                eprintln!("error: {error}");
            }
        };
        read(path, each);
        std::mem::replace(&mut written, Ok(()))?;
    }
    out.flush()?;
    anyhow::ensure!(failures == 0, "games read: {games}; not read: {failures}");
    Ok(())
}

/// Reads a file, a folder, or stdin for `-`.
pub(super) fn read(path: &Path, each: impl FnMut(Result<Parsed, RecordError>)) {
    if path.as_os_str() == "-" {
        records::read_from("stdin", io::stdin().lock(), each);
    } else {
        records::read(path, each);
    }
}
