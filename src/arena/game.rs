//! A finished game, and the rule by which games finish.

use serde::{Deserialize, Serialize};

use super::Fault;
use crate::hive::{Board, Color, Move, Outcome};
use crate::search::SearchScore;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// From the empty board, the opening included.
    pub moves: Vec<Move>,
    /// One for each move.
    pub scores: Vec<SearchScore>,
    pub outcome: Outcome,
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// One queen is surrounded, or both are.
    Surrounded,
    Repetition,
    PlyLimit,
    /// The loser's engine failed.
    Forfeit(Fault),
}

impl Ending {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Surrounded => "surrounded",
            Self::Repetition => "repetition",
            Self::PlyLimit => "ply_limit",
            Self::Forfeit(_) => "forfeit",
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Forfeit(fault) => Some(fault),
            _ => None,
        }
    }
}

/// How the game on `board` has ended, if it has.
pub(super) fn conclusion(board: &Board, max_plies: u32) -> Option<(Outcome, Ending)> {
    match board.outcome() {
        Some(Outcome::Draw) if board.is_repetition() => Some((Outcome::Draw, Ending::Repetition)),
        Some(outcome) => Some((outcome, Ending::Surrounded)),
        None => (board.ply() >= max_plies).then_some((Outcome::Draw, Ending::PlyLimit)),
    }
}

/// The end of a game that the side to move has thrown away.
pub(super) fn forfeit(board: &Board, fault: Fault) -> (Outcome, Ending) {
    let outcome = match board.turn() {
        Color::White => Outcome::BlackWins,
        Color::Black => Outcome::WhiteWins,
    };
    (outcome, Ending::Forfeit(fault))
}
