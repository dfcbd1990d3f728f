//! Weights compiled to integers, so that every processor searches alike.

use super::{Score, Weight, Weights};
use crate::hive::{Board, Bug, Color, GameType, Metric, Piece, Tallies, cpu};

/// A weight for each metric of each bug of the player to move, then of the opponent.
type Row<T> = [[T; 8]; 16];

/// Scores positions of one game type by one set of weights.
#[derive(Clone)]
pub struct Evaluator {
    pinned: Tallies,
    /// The blended weights for each number of pieces in hand.
    rows: Vec<Row<i32>>,
    /// The weight in the file that one unit of score stands for.
    unit: f64,
}

impl Evaluator {
    pub fn new(weights: &Weights, game_type: GameType) -> Evaluator {
        // Dividing by a power of two is exact, and keeps the sums below finite.
        let sizes = weights
            .applying_to(game_type)
            .map(|(_, weight)| weight.start.abs().max(weight.end.abs()));
        let largest = power_of_two_above(sizes.fold(0.0, f64::max) / 4.0);
        let mut sums: Row<Weight> = Default::default();
        for (feature, weight) in weights.applying_to(game_type) {
            for (kind, metric, sign) in feature.parts(Color::White) {
                sums[kind][metric].start += f64::from(sign) * weight.start / largest;
                sums[kind][metric].end += f64::from(sign) * weight.end / largest;
            }
        }
        let unit = power_of_two_above(highest_score(&sums) / Score::HEURISTIC_LIMIT);
        let pieces = game_type.pieces().count();
        let row = |in_hand: usize| {
            let start_share = in_hand as f64 / pieces as f64;
            sums.map(|metrics| metrics.map(|weight| nearest(weight.blend(start_share) / unit)))
        };
        Evaluator {
            pinned: Tallies::pinned(game_type),
            rows: (0..=pieces).map(row).collect(),
            unit: unit * largest,
        }
    }

    /// The heuristic score for the player to move, whether or not the game is over.
    ///
    /// # Panics
    /// May panic if the board is of another game type.
    pub fn evaluate(&self, board: &Board) -> Score {
        cpu::fastest(
            #[inline(always)]
            || {
                let tallies = self.pinned.measure(board);
                let row = &self.rows[board.pieces_in_hand() as usize];
                let mover = Piece::first(board.turn(), Bug::QueenBee).kind();
                let mut lanes = [0_i32; 8];
                for (kind, weights) in row.iter().enumerate() {
                    let counts = tallies.of_kind(kind ^ mover);
                    for metric in 0..8 {
                        let term = weights[metric].wrapping_mul(i32::from(counts[metric]));
                        lanes[metric] = lanes[metric].wrapping_add(term);
                    }
                }
                Score(lanes.into_iter().fold(0, i32::wrapping_add))
            },
        )
    }

    /// A score in the units of the weights file; infinite for a forced result.
    pub fn in_file_units(&self, score: Score) -> f64 {
        match score.plies_to_end() {
            Some(_) => f64::INFINITY.copysign(f64::from(score.0)),
            None => f64::from(score.0) * self.unit,
        }
    }
}

/// A bound on the size of any position's score.
fn highest_score(sums: &Row<Weight>) -> f64 {
    let mut most = [1.0; 8];
    most[Metric::QuietMoves as usize] = 66.0;
    for metric in [
        Metric::NoisyMoves,
        Metric::FriendlyNeighbors,
        Metric::EnemyNeighbors,
    ] {
        most[metric as usize] = 6.0;
    }
    let mut highest = 0.0;
    for (weights, bug) in sums.iter().zip(Bug::ALL.into_iter().cycle()) {
        for (weight, most) in weights.iter().zip(most) {
            highest += weight.start.abs().max(weight.end.abs()) * most * f64::from(bug.copies());
        }
    }
    highest
}

/// A power of two above `size`, and at most twice it unless it is all but 0.
fn power_of_two_above(size: f64) -> f64 {
    const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    f64::from_bits(((size.to_bits() >> MANTISSA_BITS) + 1) << MANTISSA_BITS)
}

/// Cheaper than `round` where the processor has no instruction for that.
fn nearest(value: f64) -> i32 {
    (value + 0.5_f64.copysign(value)) as i32
}
