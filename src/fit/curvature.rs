//! How far the weights may move for a given slope.
//!
//! The log-likelihood never curves more than it does where every game is even. Newton
//! steps by that one matrix cannot overshoot, and it is factored only once.

use super::Sample;
use crate::stats::{Cholesky, ELO_PER_LOGIT};

/// The prior holds each weight to about its typical size. It counts this many times,
/// because the positions of one game are far from independent.
const PRIOR: f64 = 10.0;
/// The prior's correlation between a weight's start and end.
const COUPLING: f64 = 0.7;

pub(super) struct Curvature {
    factor: Cholesky,
    /// For each feature, the diagonal of the prior's precision.
    precisions: Vec<f64>,
    positions: usize,
}

impl Curvature {
    pub fn of(sample: &Sample) -> Curvature {
        let row = |index| vec![0.0; index + 1];
        let mut matrix = Vec::from_iter((0..2 * sample.features()).map(row));
        for (products, share) in products(sample).iter().zip(sample.start_shares()) {
            let share = |gene: usize| [share, 1.0 - share][gene % 2] / (2.0 * ELO_PER_LOGIT);
            for (a, row) in matrix.iter_mut().enumerate() {
                for (b, entry) in row.iter_mut().enumerate() {
                    *entry += share(a) * share(b) * products[a / 2][b / 2] as f64;
                }
            }
        }
        let features = sample.set.features_of(sample.game_type);
        let precisions = Vec::from_iter(
            features.map(|it| PRIOR / (it.scale * it.scale * (1.0 - COUPLING * COUPLING))),
        );
        for (start, precision) in (0..).step_by(2).zip(&precisions) {
            matrix[start][start] += precision;
            matrix[start + 1][start + 1] += precision;
            matrix[start + 1][start] -= COUPLING * precision;
        }
        Curvature {
            factor: Cholesky::of(matrix),
            precisions,
            positions: sample.size().1,
        }
    }

    /// Moves `genes` up the likelihood's `slope` and the prior's. Returns about how much
    /// that changes the score of a position, in Elo.
    pub fn step(&self, genes: &mut [f64], mut slope: Vec<f64>) -> f64 {
        for (index, slope) in slope.iter_mut().enumerate() {
            *slope -= self.precisions[index / 2] * (genes[index] - COUPLING * genes[index ^ 1]);
        }
        let mut gain = 0.0;
        for ((gene, change), slope) in genes.iter_mut().zip(self.factor.solve(&slope)).zip(slope) {
            *gene += change;
            gain += change * slope;
        }
        2.0 * ELO_PER_LOGIT * (gain / self.positions as f64).sqrt()
    }
}

/// For each phase, the lower triangle of the sums of each two features' products.
fn products(sample: &Sample) -> Vec<Vec<Vec<i64>>> {
    let triangle = Vec::from_iter((0..sample.features()).map(|index| vec![0; index + 1]));
    let mut sums = vec![triangle; sample.start_shares().len()];
    let mut present = Vec::new();
    for (phase, values) in sample.games().flat_map(|game| game.positions()) {
        present.clear();
        for (a, &value) in values.iter().enumerate().filter(|(_, value)| **value != 0) {
            present.push((a, i64::from(value)));
            let row = &mut sums[phase][a];
            for &(b, other) in &present {
                row[b] += i64::from(value) * other;
            }
        }
    }
    sums
}
