//! A logistic regression of weights on the outcomes of games.
//!
//! One result says little about a position fifty plies earlier. So a position's target
//! is the result blended with the fit's own opinion of the positions that followed it,
//! as in TD(λ), and the regression is repeated until the weights stand still.
//!
//! The module is pure, adds every sum in one order, and uses [`crate::hive`],
//! [`crate::eval`] and [`crate::stats`].

mod curvature;
mod sample;
#[cfg(test)]
mod tests;

use crate::eval::Weights;
use crate::stats::{ELO_PER_LOGIT, score_of};
use curvature::Curvature;
pub use sample::Sample;

/// How much of a position's target comes from further on than the next position.
pub const DEFAULT_LAMBDA: f64 = 0.9;

/// A sample of this many games takes a few gigabytes.
pub const MOST_GAMES: u32 = 500_000;

const MOST_PASSES: u32 = 60;
/// A pass that changes the scores by less than this many Elo is the last.
const TOLERANCE: f64 = 0.25;

pub struct Fit {
    /// In Elo: a score of 100 stands for the chances of a player who is 100 Elo stronger.
    pub weights: Weights,
    /// The share of the variance of the results, over all positions, that the scores explain.
    pub explained: f64,
}

/// `lambda` is from 0 to 1; at 1 every position's target is the result of its game.
/// There is no fit to a sample in which no game was won.
pub fn fit(sample: &Sample, lambda: f64) -> Option<Fit> {
    if sample.games().all(|game| game.result == 0.5) {
        return None;
    }
    let curvature = Curvature::of(sample);
    let mut genes = vec![0.0; 2 * sample.features()];
    let mut explained = 0.0;
    for pass in 0..MOST_PASSES {
        // Weights of 0 have no opinion to blend in.
        let lambda = if pass == 0 { 1.0 } else { lambda };
        let slope;
        (slope, explained) = slope_at(&genes, sample, lambda);
        if curvature.step(&mut genes, slope) < TOLERANCE {
            break;
        }
    }
    Some(Fit {
        weights: Weights::from_genes(sample.set, sample.game_type, &genes),
        explained,
    })
}

/// The gradient of the targets' log-likelihood, and [`Fit::explained`].
fn slope_at(genes: &[f64], sample: &Sample, lambda: f64) -> (Vec<f64>, f64) {
    let shares = sample.start_shares();
    let blend = |share: &f64| {
        let weight = |[start, end]: &[f64; 2]| (share * start + (1.0 - share) * end) as f32;
        Vec::from_iter(genes.as_chunks().0.iter().map(weight))
    };
    let weights = Vec::from_iter(shares.iter().map(blend));
    let mut sums = vec![vec![0.0_f32; sample.features()]; shares.len()];
    let (mut missed, mut varied) = (0.0, 0.0);
    for game in sample.games() {
        let mut target = game.result;
        for (phase, values) in game.positions() {
            let expected = score_of(dot(&weights[phase], values).into());
            let miss = (target - expected) as f32;
            for (sum, &value) in sums[phase].iter_mut().zip(values) {
                *sum += miss * f32::from(value);
            }
            target = lambda * target + (1.0 - lambda) * expected;
            missed += (game.result - expected) * (game.result - expected);
            varied += (game.result - 0.5) * (game.result - 0.5);
        }
    }
    let mut slope = vec![0.0; genes.len()];
    for (sums, share) in sums.iter().zip(shares) {
        for ([start, end], &sum) in slope.as_chunks_mut().0.iter_mut().zip(sums) {
            *start += share * f64::from(sum) / ELO_PER_LOGIT;
            *end += (1.0 - share) * f64::from(sum) / ELO_PER_LOGIT;
        }
    }
    (slope, 1.0 - missed / varied)
}

/// Eight running sums, so that the compiler may vectorise without reordering anything.
fn dot(weights: &[f32], values: &[i8]) -> f32 {
    let mut sums = [0.0; 8];
    for (weights, values) in weights.chunks(8).zip(values.chunks(8)) {
        for ((sum, weight), &value) in sums.iter_mut().zip(weights).zip(values) {
            *sum += weight * f32::from(value);
        }
    }
    sums.iter().sum()
}
