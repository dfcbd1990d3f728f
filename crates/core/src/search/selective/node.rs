//! The state of the search of one position's moves.

use crate::hive::Move;
use crate::search::Score;

pub struct Node {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// The static score.
    pub standing: Score,
    /// Whether the position is on the expected line, so that its score matters, and not a bound.
    pub is_on_line: bool,
    /// Whether some move is expected to reach beta.
    pub expects_cut: bool,
    /// Whether the opponent threatens to surround the mover's queen. Nothing is guessed then.
    pub is_threatened: bool,
    /// The best move so far.
    pub best: Move,
    pub score: Score,
    /// How many moves have been searched.
    pub tried: usize,
}

impl Node {
    #[inline]
    pub fn is_refuted(&self) -> bool {
        self.alpha >= self.beta
    }
}
