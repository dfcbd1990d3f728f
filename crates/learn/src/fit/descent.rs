//! Adam: steps down the slope of a batch's error, on all cores.

use rayon::prelude::*;

use super::parameters::{HIDDEN_SLOPE_UNIT, Parameters, SLOPE_UNIT};
use super::samples::Sample;
use crate::eval::Network;
use crate::hive::cpu;
use crate::stats::ELO_PER_LOGIT;

/// Samples for each step, at least and at most.
pub const BATCH: usize = 1024;
pub const LARGEST_BATCH: usize = 8192;
/// A thread with fewer samples would spend more on adding up its slopes than on finding them.
const LEAST_FOR_A_THREAD: usize = 128;
const HIDDEN_FOR_A_TASK: usize = 1 << 14;

/// The share of its last value that the mean slope keeps, and the mean squared slope.
const KEPT: [f32; 2] = [0.9, 0.995];

/// The prior holds each linear weight to about its typical size. It counts this many times,
/// because the positions of one game are far from independent.
const PRIOR: f32 = 10.0;
/// The prior's correlation between a weight's start and end.
const COUPLING: f32 = 0.7;
/// Of a middle and of a tilt, for a weight whose typical size is 1.
const VARIANCES: [f32; 2] = [(1.0 + COUPLING) / 2.0, (1.0 - COUPLING) / 2.0];

/// The precision of the prior that holds a hidden weight near 0.
const HIDDEN_PRIOR: f32 = 200.0;
/// An input that is seldom on has slopes below this, and so learns slowly.
const HIDDEN_FLOOR: f32 = 5e-5;
const MOST_BIAS: f32 = 8.0;

/// The largest steps: in a linear weight's typical size, in log-odds, and in a unit's range.
const LINEAR_RATE: f32 = 0.02;
const OUTPUT_RATE: f32 = 0.004;
const HIDDEN_RATE: f32 = 0.002;
/// More steps than this at that rate would make a network forget what it has learnt.
const STEPS_AT_FULL_RATE: f32 = 1000.0;

pub struct Descent {
    pub parameters: Parameters<f32>,
    /// The typical size of each feature's weight, in log-odds.
    scales: Vec<f32>,
    /// How many samples there are in all, which the priors are weighed against.
    positions: f32,
    means: Parameters<f32>,
    squares: Parameters<f32>,
    hidden_rate: f32,
    most_hidden: f32,
    /// One for each thread.
    slopes: Vec<Parameters<i32>>,
    /// Each of [`KEPT`] to the power of the steps taken.
    unfilled: [f32; 2],
}

/// How one step treats some parameters.
#[derive(Clone, Copy)]
struct Rule {
    rate: f32,
    /// What an integer slope is multiplied by.
    unit: f32,
    /// The slope that the prior gives a parameter of 1.
    prior: f32,
    /// Slopes smaller than this take smaller steps.
    floor: f32,
    most: f32,
    /// What the two means are multiplied by, for having begun at 0.
    corrections: [f32; 2],
}

/// The precisions of the priors on the middle and the tilt of a weight of this typical size.
pub fn linear_priors(scale: f32) -> [f32; 2] {
    VARIANCES.map(|variance| PRIOR / (scale * scale * variance))
}

impl Descent {
    pub fn new(
        parameters: Parameters<f32>,
        scales: Vec<f32>,
        positions: f32,
        batch: usize,
    ) -> Descent {
        let threads = rayon::current_num_threads().min(batch / LEAST_FOR_A_THREAD);
        // Weights that fit in a byte make a faster network, but a start keeps any larger ones.
        let in_a_byte = f32::from(i8::MAX) / Network::ONE as f32;
        let sizes = parameters.hidden.iter().map(|weight| weight.abs());
        Descent {
            hidden_rate: HIDDEN_RATE,
            most_hidden: sizes.fold(in_a_byte, f32::max),
            means: parameters.filled(0.0),
            squares: parameters.filled(0.0),
            slopes: vec![parameters.filled(0); threads],
            unfilled: [1.0; 2],
            positions,
            scales,
            parameters,
        }
    }

    /// For hidden weights that are good already, and will take so many `steps`.
    pub fn slow_down_for(&mut self, steps: usize) {
        self.hidden_rate *= (STEPS_AT_FULL_RATE / steps as f32).min(1.0).sqrt();
    }

    /// `pace` is from 0 to 1, and multiplies the size of the step.
    pub fn step(&mut self, batch: &[Sample], pace: f32) {
        let parameters = &self.parameters;
        let parts = batch.par_chunks(batch.len().div_ceil(self.slopes.len()));
        parts.zip(&mut self.slopes).for_each(|(part, slopes)| {
            for &sample in part {
                parameters.add_slopes(sample, slopes);
            }
        });

        let for_outputs = Rule {
            rate: pace * OUTPUT_RATE,
            unit: 1.0 / (SLOPE_UNIT * batch.len() as f32),
            prior: PRIOR / self.positions,
            floor: 1e-6,
            // A start or an end is a middle plus or less a tilt.
            most: Network::MOST_OUTPUT / 2.01 / ELO_PER_LOGIT as f32,
            corrections: next_corrections(&mut self.unfilled),
        };
        let for_hidden = Rule {
            rate: pace * self.hidden_rate,
            unit: 1.0 / (HIDDEN_SLOPE_UNIT * batch.len() as f32),
            prior: HIDDEN_PRIOR / self.positions,
            floor: HIDDEN_FLOOR,
            most: self.most_hidden,
            ..for_outputs
        };
        let for_biases = Rule {
            prior: 0.0,
            most: MOST_BIAS,
            ..for_hidden
        };
        self.move_linear(Rule {
            rate: pace * LINEAR_RATE,
            ..for_outputs
        });
        self.move_hidden(for_hidden);
        let Descent {
            parameters,
            means,
            squares,
            slopes,
            ..
        } = self;
        let totals = take_totals(slopes.iter_mut().map(|part| &mut part.outputs[..]));
        for_outputs.apply_to_all(
            totals,
            &mut parameters.outputs,
            &mut means.outputs,
            &mut squares.outputs,
        );
        let totals = take_totals(slopes.iter_mut().map(|part| &mut part.biases[..]));
        for_biases.apply_to_all(
            totals,
            &mut parameters.biases,
            &mut means.biases,
            &mut squares.biases,
        );
    }

    /// `rule` is for a weight whose typical size is 1.
    fn move_linear(&mut self, rule: Rule) {
        let totals = take_totals(self.slopes.iter_mut().map(|part| &mut part.linear[..]));
        for (index, total) in totals.iter_mut().enumerate() {
            let scale = self.scales[index % self.scales.len()];
            let variance = scale * scale * VARIANCES[index / self.scales.len()];
            let rule = Rule {
                rate: rule.rate * scale,
                prior: rule.prior / variance,
                ..rule
            };
            rule.apply(
                total,
                &mut self.parameters.linear[index],
                &mut self.means.linear[index],
                &mut self.squares.linear[index],
            );
        }
    }

    fn move_hidden(&mut self, rule: Rule) {
        let [values, means, squares] = [&mut self.parameters, &mut self.means, &mut self.squares]
            .map(|part| part.hidden.chunks_mut(HIDDEN_FOR_A_TASK));
        let slopes = self.slopes.iter_mut();
        let mut slopes: Vec<_> = slopes
            .map(|part| part.hidden.chunks_mut(HIDDEN_FOR_A_TASK))
            .collect();
        let mut tasks = Vec::new();
        for ((values, means), squares) in values.zip(means).zip(squares) {
            let slopes: Vec<_> = slopes.iter_mut().flat_map(Iterator::next).collect();
            tasks.push((slopes, values, means, squares));
        }
        tasks
            .into_par_iter()
            .for_each(|(slopes, values, means, squares)| {
                rule.apply_to_all(take_totals(slopes.into_iter()), values, means, squares);
            });
    }
}

/// Adam for one table of weights that are all treated alike.
pub struct Moments {
    means: Vec<f32>,
    squares: Vec<f32>,
    unfilled: [f32; 2],
}

impl Moments {
    pub fn new(weights: usize) -> Moments {
        Moments {
            means: vec![0.0; weights],
            squares: vec![0.0; weights],
            unfilled: [1.0; 2],
        }
    }

    pub fn step(
        &mut self,
        weights: &mut [f32],
        totals: &mut [i32],
        rate: f32,
        unit: f32,
        prior: f32,
        most: f32,
    ) {
        let rule = Rule {
            rate,
            unit,
            prior,
            floor: 2e-4,
            most,
            corrections: next_corrections(&mut self.unfilled),
        };
        rule.apply_to_all(totals, weights, &mut self.means, &mut self.squares);
    }
}

/// Counts a step in `unfilled`, and gives its [`Rule::corrections`].
fn next_corrections(unfilled: &mut [f32; 2]) -> [f32; 2] {
    *unfilled = [0, 1].map(|which| unfilled[which] * KEPT[which]);
    unfilled.map(|unfilled| 1.0 / (1.0 - unfilled))
}

/// Adds up the threads' slopes in the first of them, and clears the others.
///
/// The largest batch has room in 32 bits for a mean slope of 4 for a hidden weight, and of 64 for
/// any other. Errors of both signs cancel, so real means are far below 1. A sum that did wrap
/// would do so alike on any threads, and cost one wrong step of bounded size.
fn take_totals<'a>(mut slopes: impl Iterator<Item = &'a mut [i32]>) -> &'a mut [i32] {
    let totals = slopes.next().unwrap_or_default();
    for slopes in slopes {
        for (total, slope) in totals.iter_mut().zip(slopes) {
            *total = total.wrapping_add(std::mem::take(slope));
        }
    }
    totals
}

impl Rule {
    /// Also clears `totals` for the next step.
    fn apply_to_all(
        self,
        totals: &mut [i32],
        values: &mut [f32],
        means: &mut [f32],
        squares: &mut [f32],
    ) {
        cpu::fastest(
            #[inline(always)]
            || {
                let moments = means.iter_mut().zip(squares);
                for ((total, value), (mean, square)) in totals.iter_mut().zip(values).zip(moments) {
                    self.apply(total, value, mean, square);
                }
            },
        );
    }

    #[inline(always)]
    fn apply(self, total: &mut i32, value: &mut f32, mean: &mut f32, square: &mut f32) {
        let slope = std::mem::take(total) as f32 * self.unit + self.prior * *value;
        *mean = flush(KEPT[0] * *mean + (1.0 - KEPT[0]) * slope);
        // The small addend keeps it from becoming subnormal too.
        *square = KEPT[1] * *square + (1.0 - KEPT[1]) * (slope * slope + 1e-24);
        let size = (*square * self.corrections[1]).sqrt() + self.floor;
        let moved = *value - self.rate * self.corrections[0] * *mean / size;
        *value = flush(moved.max(-self.most).min(self.most));
    }
}

/// Keeps numbers that fade away from becoming subnormal, which processors are slow at.
#[inline(always)]
fn flush(value: f32) -> f32 {
    if value.abs() < 1e-12 { 0.0 } else { value }
}
