//! Where a game was won and lost: what each move cost against the best one. And the best moves of
//! any one position.
//!
//! The module uses an [`Analyzer`] for the searches, and does no I/O of its own.

mod lines;
mod worst;

use serde::Serialize;
use utoipa::ToSchema;

use crate::arena::{Analyzer, PlayError};
use crate::hive::{Board, Color, Move};

pub use lines::{BestLine, DEFAULT_LINES, MOST_LINES, best_lines};

/// JSON has no infinity, so a forced win is the largest number there is.
pub const FORCED_WIN: f64 = f64::MAX;

/// One move of a game. Scores are from White's side, in the units of the analysing player.
/// A forced win is the largest number there is. They are null if an engine reports none.
#[derive(Serialize, ToSchema)]
pub struct AnalysedMove {
    /// From 1.
    pub ply: u32,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
    /// Of the position before the move, with best play.
    pub score: Option<f64>,
    /// With the move that was played.
    pub played_score: Option<f64>,
    /// How much worse than the best move it was for the player who made it.
    pub loss: Option<f64>,
    /// The best move, and the play that the search expects after it.
    pub line: Vec<String>,
    pub depth: Option<u8>,
    /// Its place among the game's worst moves, from 1.
    pub worst: Option<u32>,
    #[serde(skip)]
    pub best_move: Move,
}

/// Analyses each move of `game`, and calls `progress` after each.
pub fn analyse(
    game: &Board,
    analyzer: &mut dyn Analyzer,
    progress: &mut dyn FnMut(),
) -> Result<Vec<AnalysedMove>, PlayError> {
    let mut board = game.clone();
    let mut moves = Vec::new();
    // From the end backwards, so that the search's table already knows how the game went on.
    while let Some(played) = board.undo() {
        moves.push(analyse_move(&board, played, analyzer)?);
        progress();
    }
    moves.reverse();
    worst::mark(&mut moves, analyzer.clear_lead());
    Ok(moves)
}

fn analyse_move(
    board: &Board,
    played: Move,
    analyzer: &mut dyn Analyzer,
) -> Result<AnalysedMove, PlayError> {
    let mut best = match board.legal_moves().len() {
        1 => analyzer.of_move(board, played, None)?,
        _ => analyzer.best(board)?,
    };
    let mut played_score = best.score;
    if best.line[0] != played && best.score.is_some() {
        let opinion = analyzer.of_move(board, played, best.depth)?;
        played_score = opinion.score;
        // It may be as good as the move that was found, or one that a selective search missed.
        if opinion.score >= best.score {
            best = opinion;
        }
    }
    let loss = match best.score.zip(played_score) {
        Some((best, played)) if best == played => Some(0.0),
        both => both.map(|(best, played)| (best - played).min(FORCED_WIN)),
    };
    let line = board.line_strings(&best.line);
    Ok(AnalysedMove {
        ply: board.ply() + 1,
        played: board.move_string(played),
        best: line[0].clone(),
        score: best.score.map(|score| for_white(score, board.turn())),
        played_score: played_score.map(|score| for_white(score, board.turn())),
        loss,
        line,
        depth: best.depth,
        worst: None,
        best_move: best.line[0],
    })
}

/// Turns `mover`'s score into White's, as a finite number.
pub fn for_white(score: f64, mover: Color) -> f64 {
    let score = score.clamp(-FORCED_WIN, FORCED_WIN);
    match mover {
        Color::White => score,
        Color::Black => 0.0 - score,
    }
}
