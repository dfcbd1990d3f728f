//! What a pair for training data has beyond another pair.
//!
//! Its player meets itself, so its two games have a start each. A game may follow a record in place
//! of the search, and it notes what the search made of each position.

use serde::{Deserialize, Serialize};

use super::policy;
use crate::hive::{Board, Move};
use crate::search::SearchScore;
use crate::seed::{self, Stream};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub scripts: [Script; 2],
    /// Whether every legal move gets a score of its own.
    pub has_policy: bool,
    /// Above 0, a move is drawn by the softmax of those scores divided by this.
    pub spread: f64,
}

/// What is known of a game before it is played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// No position of it is searched.
    pub opening: Vec<Move>,
    /// The moves after that, if the game is a record. It ends with them, whatever the board says.
    pub record: Option<Vec<Move>>,
    /// Decides the moves that are drawn.
    pub seed: u64,
}

/// What the searches of a game have found, beside their scores.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Labels {
    /// For each ply after the opening, the move that the player chose.
    pub best: Vec<Move>,
    /// The plies at which there was nothing to search, so that the score is a guess at best.
    pub unsearched: Vec<u32>,
    /// With a policy, for each ply after the opening, the scores of its [`policy::moves`].
    pub move_scores: Vec<Vec<SearchScore>>,
}

/// A player's choice in one position.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub best: Move,
    pub score: SearchScore,
    /// How deep a built-in search went. It is 0 for any player's only move.
    pub depth: Option<u8>,
}

/// Chooses the moves of one game, and collects its labels.
pub(super) struct Labeller<'a> {
    training: &'a Training,
    script: &'a Script,
    random: Stream,
    pub labels: Labels,
}

impl Script {
    /// The move that a record has at this `ply` of the game.
    pub(super) fn recorded_move(&self, ply: usize) -> Option<Move> {
        let index = ply.checked_sub(self.opening.len())?;
        self.record.as_ref()?.get(index).copied()
    }

    /// With the opening. There is no length yet for a new game.
    pub fn recorded_plies(&self) -> Option<usize> {
        Some(self.opening.len() + self.record.as_ref()?.len())
    }
}

impl Choice {
    pub fn is_searched(self) -> bool {
        self.depth != Some(0)
    }
}

impl<'a> Labeller<'a> {
    /// For the first or the second `game` of the pair.
    pub fn new(training: &'a Training, game: usize) -> Self {
        let script = &training.scripts[game];
        Self {
            training,
            script,
            random: seed::stream(script.seed, "temperature", [0, 0]),
            labels: Labels::default(),
        }
    }

    pub fn needs_move_scores(&self) -> bool {
        self.training.has_policy || self.training.spread > 0.0
    }

    /// Notes the player's `choice`, and returns the move that the game goes on with.
    pub fn next_move(
        &mut self,
        board: &Board,
        choice: Choice,
        move_scores: Vec<SearchScore>,
    ) -> Move {
        let spread = self.training.spread;
        let next = match self.script.recorded_move(board.ply() as usize) {
            Some(recorded) => recorded,
            None if spread > 0.0 && !move_scores.is_empty() => {
                policy::moves(board)[policy::draw(&move_scores, spread, &mut self.random)]
            }
            None => choice.best,
        };
        self.labels.best.push(choice.best);
        if !choice.is_searched() {
            self.labels.unsearched.push(board.ply());
        }
        if self.training.has_policy {
            self.labels.move_scores.push(move_scores);
        }
        next
    }
}
