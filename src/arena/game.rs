//! A finished game, and the rule by which games finish.

use serde::{Deserialize, Serialize};

use super::{Adjudication, AllowedEngines, Fault, Labels};
use crate::hive::{Board, Color, GameType, MAX_PLIES, Move, Outcome};
use crate::search::SearchScore;

pub const DEFAULT_MAX_PLIES: u32 = 200;

/// What all the games of a contest have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRules {
    pub game_type: GameType,
    /// A game that gets this long, opening included, is a draw.
    pub max_plies: u32,
    pub adjudication: Option<Adjudication>,
    /// It is never sent, so no message can allow an engine.
    #[serde(skip)]
    pub engines: AllowedEngines,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// From the empty board, the opening included.
    pub moves: Vec<Move>,
    /// One for each move.
    pub scores: Vec<SearchScore>,
    pub outcome: Outcome,
    pub ending: Ending,
    /// Only a game for training data has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels: Option<Labels>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// One queen is surrounded, or both are.
    Surrounded,
    Repetition,
    PlyLimit,
    /// The loser's engine failed, or its time ran out.
    Forfeit(Fault),
    /// Both players saw it as decided.
    Adjudicated,
}

impl Ending {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Surrounded => "surrounded",
            Self::Repetition => "repetition",
            Self::PlyLimit => "ply_limit",
            Self::Forfeit(_) => "forfeit",
            Self::Adjudicated => "adjudicated",
        }
    }

    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Forfeit(fault) => Some(fault),
            _ => None,
        }
    }
}

impl GameRules {
    /// Games of the usual length, with no adjudication and no outside engine.
    pub fn new(game_type: GameType) -> Self {
        Self {
            game_type,
            max_plies: DEFAULT_MAX_PLIES,
            adjudication: None,
            engines: AllowedEngines::default(),
        }
    }

    /// How the game on `board` has ended, if it has. There is a score for each of its plies.
    pub(super) fn conclusion(
        &self,
        board: &Board,
        scores: &[SearchScore],
    ) -> Option<(Outcome, Ending)> {
        if let Some(outcome) = board.outcome() {
            return Some(match outcome {
                Outcome::Draw if board.is_repetition() => (outcome, Ending::Repetition),
                _ => (outcome, Ending::Surrounded),
            });
        }
        if let Some(outcome) = self.adjudication.and_then(|rule| rule.verdict(scores)) {
            return Some((outcome, Ending::Adjudicated));
        }
        let is_too_long = board.ply() >= self.max_plies.min(MAX_PLIES);
        is_too_long.then_some((Outcome::Draw, Ending::PlyLimit))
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
