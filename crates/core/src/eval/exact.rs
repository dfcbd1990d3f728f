//! A position's score in the units of the weights file, term by term.

use super::{Feature, Weight, Weights};
use crate::hive::{Board, Color, Outcome, Tallies};

/// One feature's part in a score.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Term<'a> {
    pub feature: &'a Feature,
    /// White's count less Black's; or, as in `classic`, the count of the player that it names.
    pub value: i32,
    /// White's count and Black's.
    pub counts: [i32; 2],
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
    pub fn terms<'a>(&'a self, board: &Board) -> Vec<Term<'a>> {
        let (game_type, turn) = (board.game_type(), board.turn());
        let in_progress = board.ply() > 0 && board.surrounded().is_none();
        let measured = in_progress.then(|| {
            let mut tallies = Tallies::pinned(game_type);
            let activity = tallies.measure::<true>(board);
            let slots = self.set().file().map(|file| file.counts(board, &activity));
            (tallies, slots.unwrap_or_default())
        });
        let start_share = board.start_share();
        let term = |(feature, weight): (&'a Feature, Weight)| {
            let counts = measured
                .as_ref()
                .map_or([0; 2], |(tallies, slots)| feature.counts(tallies, slots));
            let signs = feature.signs(turn);
            let value = signs[0] * counts[0] + signs[1] * counts[1];
            let weight = weight.blend(start_share);
            let for_white = if feature.counts_for(turn) == Color::White {
                value
            } else {
                -value
            };
            Term {
                feature,
                value,
                counts,
                weight,
                score: weight * f64::from(for_white) + 0.0,
            }
        };
        self.applying_to(game_type).map(term).collect()
    }
}
