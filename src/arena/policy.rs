//! What a search makes of every legal move, as probabilities.

use rand::RngExt;

use crate::eval::Evaluator;
use crate::hive::{Board, MoveList};
use crate::search::SearchScore;
use crate::seed::Stream;

/// The difference in score that makes one move e times as likely as another, as a share of the
/// typical difference between two moves. So a policy does not depend on the units of the weights.
const SCALE_IN_SWINGS: f64 = 0.25;

/// The legal moves, in the order of their actions.
pub fn moves(board: &Board) -> MoveList {
    let mut moves = board.legal_moves();
    moves.sort_by_cached_key(|&mv| board.action(mv));
    moves
}

/// In the units of the evaluator's weights.
pub fn scale(evaluator: &Evaluator) -> f64 {
    SCALE_IN_SWINGS * evaluator.in_file_units(evaluator.swing())
}

/// The softmax of `scores ÷ scale`. Forced wins share all of it, and forced losses have none
/// unless every move loses.
pub fn softmax(scores: &[SearchScore], scale: f64) -> Vec<f64> {
    let value = |score: &SearchScore| score.value().unwrap_or(f64::NEG_INFINITY);
    let best = scores.iter().map(value).fold(f64::NEG_INFINITY, f64::max);
    let weight = |score: f64| {
        if score == best {
            1.0
        } else {
            libm::exp((score - best) / scale)
        }
    };
    let weights: Vec<f64> = scores.iter().map(value).map(weight).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// Draws a place among `scores`, which is not empty, by their softmax.
pub(super) fn draw(scores: &[SearchScore], scale: f64, random: &mut Stream) -> usize {
    let mut left: f64 = random.random();
    let mut drawn = 0;
    for (place, probability) in softmax(scores, scale).into_iter().enumerate() {
        if probability > 0.0 && left >= 0.0 {
            drawn = place;
            left -= probability;
        }
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed;

    const WIN: f64 = f64::INFINITY;

    fn probabilities<const N: usize>(scores: [f64; N]) -> Vec<f64> {
        softmax(&scores.map(SearchScore::new), 1.0)
    }

    #[test]
    fn forced_results_take_all_or_nothing() {
        assert_eq!(probabilities([WIN, 5.0, WIN, -WIN]), [0.5, 0.0, 0.5, 0.0]);
        assert_eq!(probabilities([-WIN, 5.0]), [0.0, 1.0]);
        assert_eq!(probabilities([-WIN, -WIN]), [0.5, 0.5]);
    }

    #[test]
    fn moves_are_drawn_as_often_as_their_scores_say() {
        let scores = [-WIN, 0.0, 2.0 * 3_f64.ln(), -WIN].map(SearchScore::new);
        let random = &mut seed::stream(1, "test", [0, 0]);
        let drawn: Vec<_> = (0..4000).map(|_| draw(&scores, 2.0, random)).collect();
        let count = |wanted: usize| drawn.iter().filter(|&&place| place == wanted).count();
        assert_eq!(count(1) + count(2), 4000);
        assert!((900..1100).contains(&count(1)));
    }
}
