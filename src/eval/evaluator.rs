//! Weights compiled to integers, so that every processor searches alike.

use std::sync::Arc;

use super::file::WeightedQueries;
use super::{Model, Network, Score, Weight, Weights};
use crate::hive::{Activity, Board, Color, GameType, Inputs, Tallies, cpu};

/// Scores positions of one game type by one set of weights.
#[derive(Clone)]
pub struct Evaluator {
    pinned: Tallies,
    /// Whether any weight needs more than the plain metrics.
    rich: bool,
    /// For each number of pieces in hand, and each word of the tallies that is needed:
    /// the weights of its bytes for the player to move, and for the opponent.
    weights: Vec<[[i32; 8]; 2]>,
    /// The features that a file declares, if any has a weight.
    declared: Option<WeightedQueries>,
    network: Option<Arc<Network>>,
    /// For each number of pieces in hand, the network's output weights.
    outputs: Vec<i32>,
    /// The weight in the file that one unit of score stands for.
    unit: f64,
}

impl Evaluator {
    pub fn new(weights: &Weights, game_type: GameType) -> Evaluator {
        Evaluator::compile(weights, None, game_type)
    }

    pub(crate) fn of_model(model: &Model, game_type: GameType) -> Evaluator {
        Evaluator::compile(&model.weights, model.network.as_ref(), game_type)
    }

    fn compile(
        weights: &Weights,
        network: Option<&Arc<Network>>,
        game_type: GameType,
    ) -> Evaluator {
        let outputs = || network.into_iter().flat_map(|network| network.outputs());
        let used = || {
            weights
                .applying_to(game_type)
                .filter(|(_, weight)| weight.size() > 0.0)
        };
        // Dividing by a power of two is exact, and keeps the sums below finite.
        let sizes = used().map(|(_, weight)| weight).chain(outputs());
        let largest = power_of_two_above(sizes.map(Weight::size).fold(0.0, f64::max) / 4.0);
        let mut sums = [[[Weight::default(); 8]; 2]; Tallies::WORDS];
        let (mut highest_score, mut rich) = (0.0, network.is_some());
        for (feature, weight) in used() {
            for (side, bug, metric, sign) in feature.parts(Color::White) {
                let sum = &mut sums[metric.word(bug)][side.index()][metric.byte()];
                sum.start += f64::from(sign) * weight.start / largest;
                sum.end += f64::from(sign) * weight.end / largest;
                highest_score +=
                    weight.size() / largest * f64::from(metric.most() * u32::from(bug.copies()));
                rich |= metric.word(bug) >= Tallies::PLAIN_WORDS;
            }
            highest_score += weight.size() / largest * f64::from(feature.most_counted());
        }
        highest_score += outputs().map(|it| it.size() / largest).sum::<f64>();
        let unit = power_of_two_above(highest_score / Score::HEURISTIC_LIMIT);
        let pieces = game_type.pieces().count();
        let row = |in_hand: usize| {
            let start_share = in_hand as f64 / pieces as f64;
            let quantised = move |weight: Weight| nearest(weight.blend(start_share) / unit);
            sums[..words(rich)]
                .iter()
                .map(move |sides| sides.map(|bytes| bytes.map(quantised)))
        };
        let row_of_outputs = |in_hand: usize| {
            let start_share = in_hand as f64 / pieces as f64;
            let step = unit * f64::from(Network::ONE);
            outputs().map(move |weight| nearest(weight.blend(start_share) / largest / step))
        };
        Evaluator {
            declared: WeightedQueries::new(weights, game_type, |weight| {
                nearest(weight / largest / unit)
            }),
            network: network.cloned(),
            outputs: (0..=pieces).flat_map(row_of_outputs).collect(),
            pinned: Tallies::pinned(game_type),
            rich,
            weights: (0..=pieces).flat_map(row).collect(),
            unit: unit * largest,
        }
    }

    /// The heuristic score for the player to move, whether or not the game is over.
    ///
    /// # Panics
    /// May panic if the board is of another game type.
    pub fn evaluate(&self, board: &Board) -> Score {
        if let Some(declared) = &self.declared {
            return self.with_declared(declared, board);
        }
        match &self.network {
            Some(network) => self.with_network(network, board),
            None if self.rich => self.linear::<true>(board),
            None => self.linear::<false>(board),
        }
    }

    #[inline(always)]
    fn linear<const RICH: bool>(&self, board: &Board) -> Score {
        cpu::fastest(
            #[inline(always)]
            || Score(self.sum::<RICH>(board, &self.pinned.measure::<RICH>(board))),
        )
    }

    #[inline(always)]
    fn with_network(&self, network: &Network, board: &Board) -> Score {
        cpu::fastest(
            #[inline(always)]
            || Score(self.sum_with_network(network, board).0),
        )
    }

    #[inline(never)]
    fn with_declared(&self, declared: &WeightedQueries, board: &Board) -> Score {
        cpu::fastest(
            #[inline(always)]
            || {
                let (sum, activity) = match &self.network {
                    Some(network) => self.sum_with_network(network, board),
                    None if self.rich => self.sum_and_activity::<true>(board),
                    None => self.sum_and_activity::<false>(board),
                };
                Score(sum + declared.sum(board, &activity))
            },
        )
    }

    #[inline(always)]
    fn sum_and_activity<const RICH: bool>(&self, board: &Board) -> (i32, Activity) {
        let (tallies, activity) = self.pinned.measure_with_activity::<RICH>(board);
        (self.sum::<RICH>(board, &tallies), activity)
    }

    #[inline(always)]
    fn sum_with_network(&self, network: &Network, board: &Board) -> (i32, Activity) {
        let mut inputs = [Inputs::NONE; 2];
        let (tallies, activity) = board.inputs(&self.pinned, &mut inputs);
        let turn = board.turn();
        let inputs = [turn, turn.other()].map(|color| inputs[color.index()].as_slice());
        let outputs = &self.outputs[board.pieces_in_hand() as usize * 2 * network.units()..];
        let sum = self.sum::<true>(board, &tallies) + network.weighted_sum(inputs, outputs);
        (sum, activity)
    }

    #[inline(always)]
    fn sum<const RICH: bool>(&self, board: &Board, tallies: &Tallies) -> i32 {
        let row = &self.weights[board.pieces_in_hand() as usize * words(RICH)..][..words(RICH)];
        // From memory, eight counts widen in one instruction; from a register, one by one.
        let tallies = std::hint::black_box(tallies);
        let mut lanes = [0_i32; 8];
        for (word, sides) in row.iter().enumerate() {
            for (weights, color) in sides.iter().zip([board.turn(), board.turn().other()]) {
                let counts = tallies.word(color, word);
                for byte in 0..8 {
                    let term = weights[byte].wrapping_mul(i32::from(counts[byte]));
                    lanes[byte] = lanes[byte].wrapping_add(term);
                }
            }
        }
        lanes.into_iter().fold(0, i32::wrapping_add)
    }

    /// A score in the units of the weights file; infinite for a forced result.
    pub fn in_file_units(&self, score: Score) -> f64 {
        match score.plies_to_end() {
            Some(_) => f64::INFINITY.copysign(f64::from(score.0)),
            None => f64::from(score.0) * self.unit,
        }
    }
}

const fn words(rich: bool) -> usize {
    if rich {
        Tallies::WORDS
    } else {
        Tallies::PLAIN_WORDS
    }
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
