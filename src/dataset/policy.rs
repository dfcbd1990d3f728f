//! What a search makes of every legal move, as probabilities.

use rand::RngExt;

use crate::hive::Move;
use crate::seed::Stream;

/// A legal move, with its own search's result.
#[derive(Clone, Copy, Debug)]
pub struct ScoredMove {
    pub mv: Move,
    /// For the player who makes it, and infinite for a forced result.
    pub score: f64,
    pub probability: f32,
}

/// The softmax of `scores ÷ scale`. Forced wins share all of it, and forced losses have none
/// unless every move loses.
pub fn softmax(scores: &[f64], scale: f64) -> Vec<f64> {
    let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let weight = |&score: &f64| {
        if score == best {
            1.0
        } else {
            libm::exp((score - best) / scale)
        }
    };
    let weights: Vec<f64> = scores.iter().map(weight).collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// Draws one of `moves`, which is not empty, by the softmax of their scores.
pub fn draw(moves: &[ScoredMove], scale: f64, random: &mut Stream) -> Move {
    let scores: Vec<f64> = moves.iter().map(|scored| scored.score).collect();
    let mut left: f64 = random.random();
    let mut drawn = moves[0].mv;
    for (scored, probability) in moves.iter().zip(softmax(&scores, scale)) {
        if probability > 0.0 && left >= 0.0 {
            drawn = scored.mv;
            left -= probability;
        }
    }
    drawn
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hive::{Board, GameType};
    use crate::seed;

    const WIN: f64 = f64::INFINITY;

    #[test]
    fn forced_results_take_all_or_nothing() {
        assert_eq!(softmax(&[WIN, 5.0, WIN, -WIN], 1.0), [0.5, 0.0, 0.5, 0.0]);
        assert_eq!(softmax(&[-WIN, 5.0], 1.0), [0.0, 1.0]);
        assert_eq!(softmax(&[-WIN, -WIN], 1.0), [0.5, 0.5]);
    }

    #[test]
    fn moves_are_drawn_as_often_as_their_scores_say() {
        let legal = Board::new(GameType::BASE).legal_moves();
        let scores = [-WIN, 0.0, 2.0 * 3_f64.ln(), -WIN];
        let scored = |(&mv, score)| ScoredMove {
            mv,
            score,
            probability: 0.0,
        };
        let moves: Vec<_> = legal.iter().zip(scores).map(scored).collect();
        let random = &mut seed::stream(1, "test", [0, 0]);
        let drawn: Vec<_> = (0..4000).map(|_| draw(&moves, 2.0, random)).collect();
        let count = |index: usize| drawn.iter().filter(|&&mv| mv == legal[index]).count();
        assert_eq!(count(1) + count(2), 4000);
        assert!((900..1100).contains(&count(1)));
    }
}
