//! The result of a search.

use super::Score;
use super::line::Line;
use crate::hive::Move;

/// The result of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    pub best: Move,
    /// For the player to move. It is the static score if no move was searched.
    pub score: Score,
    /// The deepest iteration that was finished.
    pub depth: u8,
    pub nodes: u64,
    line: Line,
}

impl Found {
    pub(super) fn unsearched(best: Move, score: Score) -> Found {
        Found {
            best,
            score,
            depth: 0,
            nodes: 0,
            line: Line::of(&[best]),
        }
    }

    /// The moves that the search expects of both players, beginning with [`Found::best`].
    pub fn line(&self) -> &[Move] {
        self.line.moves()
    }

    pub(super) fn prefer(&mut self, line: Line, score: Score) {
        (self.best, self.score, self.line) = (line.moves()[0], score, line);
    }

    /// Whether it is a forced result that a deeper iteration has no need to confirm.
    pub(super) fn is_settled(&self) -> bool {
        let plies = self.score.plies_to_end();
        plies.is_some_and(|plies| plies.abs() <= i32::from(self.depth))
    }
}
