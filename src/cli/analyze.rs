//! `hivetune analyze`

mod position;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::value_parser;
use indicatif::ProgressBar;
use serde::Serialize;

use self::position::score_in_words;
use super::player::{DataFolder, NamedPlayer};
use super::{records, signals, usage};
use crate::analysis::{self, AnalysedMove, FORCED_WIN, MOST_LINES};
use crate::arena::{AllowedEngines, GameRules, Limit, Player, Search, parse_seconds};
use crate::formats::records::Record;
use crate::formats::terminal::{
    self,
    Align::{Left, Right},
};
use crate::hive::{Board, Color, GameType};
use crate::search::{MAX_DEPTH, SearchKind, Searcher};

const DEFAULT_TIME: Duration = Duration::from_millis(100);

/// Show each move's score, the best move and its line, and where a game was lost; or a position's best moves
///
/// Scores are from White's side, in the player's own units, which are Elo for a network. A
/// move's score is that after it, and its loss is how much worse it was than the best one. The three worst moves are marked.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune analyze game.sgf
  hivetune analyze --position 'Base+MLP;InProgress;White[2];wL;bP wL-' --lines 5
  hivetune analyze games.pgn --weights champion.json --time 1 --json
  hivetune analyze game.pgn --weights uhp:MzingaEngine --depth 2")]
pub struct Args {
    /// Any file or folder that `records` reads, or - for stdin
    #[arg(value_name = "FILE", required_unless_present = "position")]
    file: Option<PathBuf>,
    /// Give the best moves of this position instead. A game type alone is the empty board
    #[arg(long, value_name = "GAMESTRING", conflicts_with_all = ["file", "game_type"])]
    position: Option<String>,
    /// How many of its best moves [default: 3]
    #[arg(long, value_name = "N", requires = "position", conflicts_with = "file")]
    #[arg(value_parser = value_parser!(u8).range(1..=MOST_LINES as i64))]
    lines: Option<u8>,
    /// A weights file, champion, hand or uhp:COMMAND, with any settings that `match` takes
    #[arg(long, value_name = "PLAYER", default_value = "champion")]
    weights: String,
    /// Search each position this many plies deep, trying every move
    #[arg(long, value_name = "N", group = "limit")]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
    /// Search each position this long [default: 0.1]
    #[arg(long, value_name = "SECS", group = "limit", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Search this many nodes for each position, selectively, with the same result every time
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Threads for a search by time [default: one for each core]
    #[arg(long, value_name = "N", conflicts_with_all = ["depth", "nodes"])]
    #[arg(value_parser = value_parser!(u16).range(1..=Searcher::MOST_HELPERS as i64 + 1))]
    threads: Option<u16>,
    /// The game type of the games that name none [default: what each one's pieces show]
    #[arg(long, value_name = "T")]
    game_type: Option<GameType>,
    /// Print a JSON object for each ply, or for each of the best moves
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folder: DataFolder,
}

impl Args {
    fn search(&self) -> Search {
        let (limit, kind) = match (self.depth, self.nodes) {
            (Some(depth), _) => (Limit::Depth(depth), None),
            (_, Some(nodes)) => (Limit::Nodes(nodes), Some(SearchKind::Selective)),
            _ => (Limit::Time(self.time.unwrap_or(DEFAULT_TIME)), None),
        };
        Search {
            limit,
            kind,
            ..Search::STANDARD
        }
    }

    /// A search that is not timed has none, so that it gives the same result every time.
    fn helper_threads(&self, player: &Player) -> usize {
        if !player.search.limit.is_timed() {
            return 0;
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.map_or(cores, usize::from) - 1
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let named = NamedPlayer::find(&args.weights, &args.folder.data)?;
    let stop = signals::watch()?;
    let Some(file) = &args.file else {
        let board: Board = args
            .position
            .as_deref()
            .unwrap_or_default()
            .parse()
            .context("--position")?;
        let player = named.load(board.game_type(), args.search())?;
        let lines = args.lines.map(usize::from);
        let helpers = args.helper_threads(&player);
        return position::run(&board, &player, lines, helpers, args.json, &|| {
            stop.is_cancelled()
        });
    };
    let (mut number, mut failures, mut result) = (0, 0, Ok(()));
    records::read(file, args.game_type, |game| {
        number += 1;
        match game {
            _ if result.is_err() => {}
            Ok(game) => {
                result = analyse(&args, &named, number, &game.record, &|| stop.is_cancelled())
            }
            Err(error) => {
                failures += 1;
                eprintln!("error: {error}");
            }
        }
    });
    result?;
    let analysed = number - failures;
    anyhow::ensure!(
        failures == 0,
        "games analysed: {analysed}; not read: {failures}"
    );
    Ok(())
}

fn analyse(
    args: &Args,
    named: &NamedPlayer,
    number: u64,
    game: &Record,
    is_stopped: &dyn Fn() -> bool,
) -> anyhow::Result<()> {
    let game_type = game.board.game_type();
    let player = named.load(game_type, args.search())?;
    let rules = GameRules {
        engines: AllowedEngines::Any,
        ..GameRules::new(game_type)
    };
    let analyzer = player.analyzer(rules, is_stopped)?;
    let mut analyzer =
        analyzer.ok_or_else(|| usage("--weights: random has no opinion of a move"))?;
    analyzer.set_helper_threads(args.helper_threads(&player));
    let bar = ProgressBar::new(game.board.ply().into());
    let moves = analysis::analyse(&game.board, &mut *analyzer, &mut || bar.inc(1));
    bar.finish_and_clear();
    anyhow::ensure!(!is_stopped(), "stopped during game {number}");
    let moves = moves.with_context(|| format!("game {number}"))?;
    let mut out = io::stdout().lock();
    if args.json {
        return Ok(write_json(&mut out, number, &moves)?);
    }
    let search = player.search_in_words().unwrap_or_default();
    let header = game.board.header(game.result);
    writeln!(
        out,
        "Game {number}: {header}, by {} at {search}",
        player.name
    )?;
    write_table(&mut out, &moves)?;
    Ok(write_summary(&mut out, &moves)?)
}

fn write_json(out: &mut impl Write, game: u64, moves: &[AnalysedMove]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        game: u64,
        #[serde(flatten)]
        analysed: &'a AnalysedMove,
    }
    for analysed in moves {
        writeln!(out, "{}", serde_json::json!(Line { game, analysed }))?;
    }
    Ok(())
}

fn write_table(out: &mut impl Write, moves: &[AnalysedMove]) -> io::Result<()> {
    let heading = [
        "Ply",
        "Move",
        "",
        "Score",
        "Loss",
        "Depth",
        "Best move and line",
    ];
    let mut rows = vec![heading.map(String::from)];
    for analysed in moves {
        let loss = match analysed.loss {
            None | Some(0.0) => String::new(),
            Some(FORCED_WIN) => "decisive".to_owned(),
            Some(loss) => format!("{loss:.1}"),
        };
        let mark = if analysed.worst.is_some() { "??" } else { "" };
        rows.push([
            analysed.ply.to_string(),
            analysed.played.clone(),
            mark.to_owned(),
            score_in_words(analysed.played_score),
            loss,
            analysed
                .depth
                .map(|depth| depth.to_string())
                .unwrap_or_default(),
            analysed.line.join("; "),
        ]);
    }
    let alignments = [Right, Left, Left, Right, Right, Right];
    write!(out, "{}", terminal::table(&alignments, rows))
}

fn write_summary(out: &mut impl Write, moves: &[AnalysedMove]) -> io::Result<()> {
    let mut worst: Vec<_> = moves
        .iter()
        .filter(|analysed| analysed.worst.is_some())
        .collect();
    worst.sort_by_key(|analysed| analysed.worst);
    let losses = || moves.iter().map(|analysed| analysed.loss);
    let heading = if !worst.is_empty() {
        "The worst moves:"
    } else if losses().flatten().any(|loss| loss > 0.0) || losses().all(|loss| loss.is_some()) {
        "No move lost much."
    } else {
        "The engine reports no scores, so no move can be judged."
    };
    writeln!(out, "\n{heading}")?;
    for analysed in worst {
        let AnalysedMove {
            ply, played, best, ..
        } = analysed;
        let mover = Color::at(ply - 1);
        let [before, after] = [analysed.score, analysed.played_score].map(score_in_words);
        writeln!(
            out,
            "  Ply {ply}: {mover} played {played} instead of {best}, and the score went from {before} to {after}."
        )?;
    }
    writeln!(out)
}
