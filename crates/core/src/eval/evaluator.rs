//! Weights compiled to integers, so that every processor searches alike.

use std::sync::{Arc, OnceLock};

use super::file::WeightedQueries;
use super::{Margins, Model, Network, Policy, Score, Sums, Weight, Weights};
use crate::hive::{Attackers, Board, Color, GameType, Tallies, cpu};

const SWING_IN_ELO: f64 = 40.0;

/// Scores positions of one game type by one set of weights.
#[derive(Clone)]
pub struct Evaluator {
    pinned: Tallies,
    /// Whether any weight needs more than the plain metrics.
    rich: bool,
    /// For each number of pieces in hand: the weights of the bytes of the tallies that are
    /// needed, for the player to move and then for the opponent.
    weights: Vec<i32>,
    /// The features that a file declares, if any has a weight.
    declared: Option<WeightedQueries>,
    network: Option<Arc<Network>>,
    /// For each number of pieces in hand, the network's output weights.
    outputs: Vec<i32>,
    /// The weight in the file that one unit of score stands for.
    unit: f64,
    game_type: GameType,
    margins: Margins,
    swing: OnceLock<Score>,
}

/// A static score, with what was learnt on the way that a search can use.
#[derive(Clone, Copy)]
pub struct Appraisal {
    pub score: Score,
    pub attackers: Attackers,
}

impl Evaluator {
    pub fn new(weights: &Weights, game_type: GameType) -> Evaluator {
        Evaluator::compile(weights, None, game_type)
    }

    pub fn of_model(model: &Model, game_type: GameType) -> Evaluator {
        Evaluator {
            margins: model.margins,
            ..Evaluator::compile(&model.weights, model.network.as_ref(), game_type)
        }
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
        let mut sums = [[[Weight::default(); 8]; Tallies::WORDS]; 2];
        let (mut highest_score, mut rich) = (0.0, network.is_some());
        for (feature, weight) in used() {
            for (side, bug, metric, sign) in feature.parts(Color::White) {
                let sum = &mut sums[side.index()][metric.word(bug)][metric.byte()];
                sum.start += f64::from(sign) * weight.start / largest;
                sum.end += f64::from(sign) * weight.end / largest;
                highest_score +=
                    weight.size() / largest * f64::from(metric.most() * u32::from(bug.copies()));
                rich |= metric.word(bug) >= Tallies::PLAIN_WORDS;
            }
            highest_score += weight.size() / largest * f64::from(feature.most_counted());
        }
        highest_score += outputs().map(|output| output.size() / largest).sum::<f64>();
        let unit = power_of_two_above(highest_score / Score::HEURISTIC_LIMIT);
        let pieces = game_type.pieces().count();
        let row = |in_hand: usize| {
            let start_share = in_hand as f64 / pieces as f64;
            let quantised = move |weight: Weight| nearest(weight.blend(start_share) / unit);
            let needed = sums
                .iter()
                .flat_map(move |side| side[..words(rich)].as_flattened());
            needed.copied().map(quantised)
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
            game_type,
            margins: Margins::DEFAULT,
            swing: OnceLock::new(),
        }
    }

    /// The heuristic score for the player to move, whether or not the game is over.
    ///
    /// # Panics
    /// May panic if the board is of another game type.
    pub fn evaluate(&self, board: &Board) -> Score {
        self.appraise(board, None).score
    }

    /// A search passes its sums and the plies from its root, which makes a network faster.
    #[inline]
    pub(crate) fn appraise(&self, board: &Board, sums: Option<(&mut Sums, usize)>) -> Appraisal {
        // Each kind of model has code of its own, with none of the others' work in it.
        match (self.rich, self.declared.is_some()) {
            (false, false) => self.appraise_as::<false, false>(board, sums),
            (false, true) => self.appraise_as::<false, true>(board, sums),
            (true, false) => self.appraise_as::<true, false>(board, sums),
            (true, true) => self.appraise_as::<true, true>(board, sums),
        }
    }

    #[inline(always)]
    fn appraise_as<const RICH: bool, const DECLARED: bool>(
        &self,
        board: &Board,
        sums: Option<(&mut Sums, usize)>,
    ) -> Appraisal {
        cpu::fastest(
            #[inline(always)]
            || {
                let mut tallies = self.pinned;
                let activity = tallies.measure::<RICH>(board);
                let mut sum = self.linear_sum::<RICH>(board, &tallies);
                if RICH && let Some(network) = &self.network {
                    let row = board.pieces_in_hand() as usize * 2 * network.units();
                    sum += network.output(board, &tallies, &activity, &self.outputs[row..], sums);
                }
                if DECLARED && let Some(declared) = &self.declared {
                    sum += declared.sum(board, &activity);
                }
                Appraisal {
                    score: Score(sum),
                    attackers: activity.of_mover,
                }
            },
        )
    }

    #[inline(always)]
    fn linear_sum<const RICH: bool>(&self, board: &Board, tallies: &Tallies) -> i32 {
        let len = 8 * words(RICH);
        let row = &self.weights[board.pieces_in_hand() as usize * 2 * len..][..2 * len];
        let own = &tallies.counts(board.turn())[..len];
        let other = &tallies.counts(board.turn().other())[..len];
        let mut sum = 0_i32;
        for place in 0..len {
            sum = sum.wrapping_add(row[place].wrapping_mul(own[place].into()));
            sum = sum.wrapping_add(row[len + place].wrapping_mul(other[place].into()));
        }
        sum
    }

    pub fn margins(&self) -> &Margins {
        &self.margins
    }

    /// The model's own, or else the built-in one.
    pub fn policy(&self) -> &Policy {
        let own = self.network.as_ref().and_then(|network| network.policy());
        own.unwrap_or_else(|| Policy::built_in())
    }

    /// The typical difference in score between two moves of a position. It is the same for all
    /// networks, since they score in Elo.
    pub fn swing(&self) -> Score {
        *self.swing.get_or_init(|| match self.network {
            Some(_) => Score(nearest(SWING_IN_ELO / self.unit).clamp(1, 1 << 28)),
            None => super::swing::measure(self, self.game_type),
        })
    }

    /// A score in the units of the weights file; infinite for a forced result.
    pub fn in_file_units(&self, score: Score) -> f64 {
        match score.plies_to_end() {
            Some(_) => f64::INFINITY.copysign(f64::from(score.0)),
            None => f64::from(score.0) * self.unit,
        }
    }
}

#[inline]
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
