//! The short searches that tell whether an opening is still a contest.

use super::{Measured, Rules};
use crate::eval::{Evaluator, FeatureSet, Weights};
use crate::hive::{Board, Color, GameType};
use crate::search::{Limits, Score, Searcher};

/// The balance of a position that White is seen to win.
pub const WON: i32 = 100_000;

/// Searches as `hand`, which never changes. Keep one for each thread.
pub struct Judge {
    searcher: Searcher,
    /// Made for every bug, so that it fits any game type.
    hand: Evaluator,
}

impl Default for Judge {
    fn default() -> Judge {
        Judge {
            searcher: Searcher::new(),
            hand: Evaluator::new(&Weights::hand(FeatureSet::Mzinga), GameType::MLP),
        }
    }
}

impl Judge {
    /// Measures what `rules` need to know.
    pub fn measure(&mut self, board: &mut Board, tags: &[String], rules: &Rules) -> Measured {
        let mut measured = Measured::of(board, tags);
        if rules.mention("balance") {
            measured.balance = Some(self.balance(board));
        }
        measured
    }

    /// White's lead after one move each, where 100 is a piece beside the enemy queen.
    pub fn balance(&mut self, board: &mut Board) -> i32 {
        let Some(score) = self.search(board, 2) else {
            return 0;
        };
        let lead = match score.plies_to_end() {
            Some(plies) => WON * plies.signum(),
            None => self.hand.in_file_units(score).round() as i32,
        };
        match board.turn() {
            Color::White => lead,
            Color::Black => -lead,
        }
    }

    /// Whether either side can force a win with its next two moves.
    pub fn sees_forced_win(&mut self, board: &mut Board, measured: &Measured) -> bool {
        // Two moves fill two cells, and the search costs a hundred times the balance.
        measured.most_queen_neighbors() >= 4
            && (self.search(board, 4)).is_some_and(|score| score.plies_to_end().is_some())
    }

    fn search(&mut self, board: &mut Board, depth: u8) -> Option<Score> {
        let limits = Limits::depth(depth, 0);
        let found = self
            .searcher
            .search(board, &self.hand, limits, &mut || false);
        found.map(|found| found.score)
    }
}
