//! `hivetune analyze --position`

use std::io::{self, Write};

use anyhow::bail;

use crate::analysis::{self, BestLine, DEFAULT_LINES, FORCED_WIN};
use crate::arena::{AllowedEngines, GameRules, Player};
use crate::cli::usage;
use crate::formats::terminal::{
    self,
    Align::{Left, Right},
};
use crate::hive::Board;

/// Prints the best moves of `board`.
pub fn run(
    board: &Board,
    player: &Player,
    count: Option<usize>,
    helpers: usize,
    as_json: bool,
    is_stopped: &dyn Fn() -> bool,
) -> anyhow::Result<()> {
    let header = board.header(board.outcome());
    if board.outcome().is_some() {
        bail!("--position: the game is over ({header}), so it has no moves");
    }
    let lines = match player.agent.model() {
        Some(model) => {
            let count = count.unwrap_or(DEFAULT_LINES);
            analysis::best_lines(
                model,
                board,
                player.search,
                count,
                helpers,
                is_stopped,
                &mut |_| {},
            )
        }
        None if count.is_some_and(|count| count > 1) => {
            return Err(usage("--lines: UHP gives only an engine's best move"));
        }
        None => Some(vec![line_of_engine(board, player, is_stopped)?]),
    };
    let Some(lines) = lines else { bail!("stopped") };

    let mut out = io::stdout().lock();
    if as_json {
        for line in &lines {
            writeln!(out, "{}", serde_json::json!(line))?;
        }
        return Ok(());
    }
    let search = player.search_in_words().unwrap_or_default();
    writeln!(out, "{header}, by {} at {search}", player.name)?;
    let row = |line: &BestLine| {
        let depth = line.depth.map(|depth| depth.to_string());
        [
            line.best.clone(),
            score_in_words(line.score),
            depth.unwrap_or_default(),
            line.line.join("; "),
        ]
    };
    let heading = ["Move", "Score", "Depth", "Line"].map(String::from);
    let rows = [heading].into_iter().chain(lines.iter().map(row));
    Ok(write!(
        out,
        "{}",
        terminal::table(&[Left, Right, Right], rows)
    )?)
}

fn line_of_engine(
    board: &Board,
    player: &Player,
    is_stopped: &dyn Fn() -> bool,
) -> anyhow::Result<BestLine> {
    let rules = GameRules {
        engines: AllowedEngines::Any,
        ..GameRules::new(board.game_type())
    };
    let analyzer = player.analyzer(rules, is_stopped)?;
    let mut analyzer =
        analyzer.ok_or_else(|| usage("--weights: random has no opinion of a move"))?;
    let best = match board.legal_moves()[..] {
        [only] => analyzer.of_move(board, only, None)?,
        _ => analyzer.best(board)?,
    };
    Ok(BestLine::new(board, &best.line, best.score, best.depth))
}

pub fn score_in_words(score: Option<f64>) -> String {
    match score {
        None => String::new(),
        Some(FORCED_WIN) => "White wins".to_owned(),
        Some(score) if score == -FORCED_WIN => "Black wins".to_owned(),
        Some(score) => format!("{score:+.1}"),
    }
}
