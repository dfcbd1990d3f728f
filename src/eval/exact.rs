//! A position's score in the units of the weights file, term by term.

use super::{Feature, Weight, Weights};
use crate::hive::{Board, Color, Outcome, Tallies};

/// One feature's part in a score.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Term {
    pub feature: &'static Feature,
    /// White's count less Black's; in `classic`, the count of the player that it names.
    pub value: i32,
    /// The start and end weights, blended for this position.
    pub weight: f64,
    /// What it adds to the score from White's side.
    pub score: f64,
}

impl Weights {
    /// The score from White's side: infinite for a win, 0 for a game drawn or not started.
    ///
    /// A repetition does not count as a draw here, since a position's score does not
    /// depend on how it came about. The search does count it.
    pub fn score(&self, board: &Board) -> f64 {
        match board.surrounded() {
            Some(Outcome::WhiteWins) => f64::INFINITY,
            Some(Outcome::BlackWins) => f64::NEG_INFINITY,
            _ => self
                .terms(board)
                .iter()
                .fold(0.0, |sum, term| sum + term.score),
        }
    }

    /// A term for each feature of the board's game type. Every value is 0 before the
    /// first move and once a queen is surrounded.
    pub fn terms(&self, board: &Board) -> Vec<Term> {
        let (game_type, turn) = (board.game_type(), board.turn());
        let in_progress = board.ply() > 0 && board.surrounded().is_none();
        let tallies = in_progress.then(|| Tallies::pinned(game_type).measure::<true>(board));
        let start_share = f64::from(board.pieces_in_hand()) / game_type.pieces().count() as f64;
        let term = |(feature, weight): (&'static Feature, Weight)| {
            let value = tallies.map_or(0, |tallies| {
                let parts = feature.parts(turn);
                parts
                    .map(|(color, bug, metric, sign)| {
                        sign * i32::from(tallies.word(color, metric.word(bug))[metric.byte()])
                    })
                    .sum()
            });
            let weight = weight.blend(start_share);
            let for_white = if feature.counts_for(turn) == Color::White {
                value
            } else {
                -value
            };
            Term {
                feature,
                value,
                weight,
                score: weight * f64::from(for_white) + 0.0,
            }
        };
        self.applying_to(game_type).map(term).collect()
    }
}
