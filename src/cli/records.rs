//! `hivetune records`

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::output::{self, Inputs};
use crate::formats::records::{self, GameFormat, GameWriter, Parsed, RecordError};
use crate::hive::GameType;

/// Read Boardspace SGF, Hive PGN, analyses of hivegame.com, game strings or lists of moves, and print one game string a line
///
/// A game that cannot be read is reported with its move number, and the rest are still printed.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune records boardspace/ games.zip > games.txt
  hivetune records games.txt --format pgn > games.pgn
  hivetune records moves.txt --game-type Base+MLP --out games/")]
pub struct Args {
    /// Files, zip archives, folders (searched for .sgf, .pgn, .txt, .uhp, .csv, .tsv, .json and .zip), or - for stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// How the games are written [default: what --out suggests, or else strings]
    #[arg(long)]
    format: Option<Format>,
    /// The game type of the games that name none [default: what each one's pieces show]
    #[arg(long, value_name = "T")]
    game_type: Option<GameType>,
    /// In a game string, state a result that is not on the board, such as a resignation [default]
    #[arg(long, overrides_with = "no_results")]
    results: bool,
    /// In a game string, give only the state of the board, so that a resigned game is InProgress
    #[arg(long)]
    no_results: bool,
    /// The file to write, or a folder, such as games/, for one PGN file a game; stdout by default
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// UHP game strings, which hold the moves and the result
    Strings,
    /// Hive PGN, which also keeps the players and why the game ended
    Pgn,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let path = args.out.as_deref().filter(|path| path.as_os_str() != "-");
    let format = match args.format {
        Some(Format::Strings) => GameFormat::Strings,
        Some(Format::Pgn) => GameFormat::Pgn,
        None => path.map_or(GameFormat::Strings, GameFormat::for_path),
    };
    let files: Vec<PathBuf> = args
        .files
        .iter()
        .flat_map(|path| records::files_in(path))
        .collect();
    output::check_games(
        path.unwrap_or(Path::new("-")),
        &Inputs::default().files(&files),
    )?;
    let (games, failures);
    if let Some(path) = path {
        let mut writer = GameWriter::create(path, format)?;
        (games, failures) = convert(&args, format, |game| writer.add_parsed(game))?;
        // With nothing read, a file that is already there stays as it is.
        if games > 0 {
            writer.finish()?;
        }
    } else {
        let mut out = BufWriter::new(io::stdout().lock());
        (games, failures) = convert(&args, format, |game| {
            out.write_all(format.rewrite(game).as_bytes())
        })?;
        out.flush()?;
    }
    anyhow::ensure!(failures == 0, "games read: {games}; not read: {failures}");
    Ok(())
}

/// Returns how many games were written, and how many could not be read.
fn convert<E>(
    args: &Args,
    format: GameFormat,
    mut write: impl FnMut(&Parsed) -> Result<(), E>,
) -> Result<(u64, u64), E> {
    let (mut games, mut failures) = (0, 0);
    for path in &args.files {
        let mut written = Ok(());
        read(path, args.game_type, |game| match game {
            Ok(_) if written.is_err() => {}
            Ok(mut game) => {
                if args.no_results && format == GameFormat::Strings {
                    game.leave_result_to_the_board();
                }
                games += 1;
                written = write(&game);
            }
            Err(error) => {
                failures += 1;
                eprintln!("error: {error}");
            }
        });
        written?;
    }
    Ok((games, failures))
}

/// Reads a file, a folder, or stdin for `-`. `game_type` serves the games that name none.
pub(super) fn read(
    path: &Path,
    game_type: Option<GameType>,
    each: impl FnMut(Result<Parsed, RecordError>),
) {
    if path.as_os_str() == "-" {
        records::read_stream("stdin", io::stdin().lock(), game_type, each);
    } else {
        records::read(path, game_type, each);
    }
}
