//! The state of the search of one position's moves.

use crate::hive::Move;
use crate::search::Score;

/// Where a forced result is at stake, guesses are allowed only this near the horizon. With none
/// at all, proving that there is no faster win would take an exact search.
const GUESSING_DEPTH_FOR_FORCED_RESULTS: i32 = 2;

pub struct Node {
    pub ply: usize,
    pub depth: i32,
    pub alpha: Score,
    pub beta: Score,
    /// The static score.
    pub standing: Score,
    /// Whether the position is on the expected line, so that its score matters, and not a bound.
    pub is_on_line: bool,
    /// Whether the opponent threatens to surround the mover's queen.
    pub is_threatened: bool,
    /// The best move so far.
    pub best: Move,
    pub score: Score,
    /// How many moves have been searched.
    pub tried: usize,
}

impl Node {
    /// Whether a static score may decide how the position compares with `bound`.
    #[inline]
    pub fn may_guess(&self, bound: Score) -> bool {
        !self.is_threatened
            && (self.depth <= GUESSING_DEPTH_FOR_FORCED_RESULTS || !bound.is_forced())
    }

    #[inline]
    pub fn is_refuted(&self) -> bool {
        self.alpha >= self.beta
    }
}
