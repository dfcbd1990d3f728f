//! The covariance matrix adaptation evolution strategy (CMA-ES), with its usual constants.
//!
//! It samples through the Cholesky factor of the covariance, and follows the step
//! size's path in the space before that factor, so it needs no eigenvectors.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::method::{Method, Proposal, Round};
use super::ranking::{blend, select, shares};
use super::{Origin, Settings};
use crate::seed::Stream;
use crate::stats::{Cholesky, dot};

/// The lower triangle of a matrix, row by row.
type Triangle = Vec<Vec<f64>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CmaEs {
    mean: Vec<f64>,
    step: f64,
    covariance: Triangle,
    step_path: Vec<f64>,
    covariance_path: Vec<f64>,
    /// The standard normal draws of the last generation.
    draws: Vec<Vec<f64>>,
}

impl Method for CmaEs {
    fn new(mut starts: Vec<Vec<f64>>, settings: &Settings) -> CmaEs {
        let (mean, step) = (starts.swap_remove(0), settings.mutation);
        let zeros = vec![0.0; mean.len()];
        let row = |row: usize| (0..=row).map(|column| f64::from(column == row)).collect();
        CmaEs {
            covariance: (0..mean.len()).map(row).collect(),
            mean,
            step,
            step_path: zeros.clone(),
            covariance_path: zeros,
            draws: Vec::new(),
        }
    }

    fn ask(&mut self, round: &Round, stream: &mut Stream) -> Vec<Proposal> {
        let draw = |_| {
            self.mean
                .iter()
                .map(|_| stream.sample(StandardNormal))
                .collect()
        };
        self.draws = (0..round.settings.population).map(draw).collect();
        let steps = self.steps(round);
        let propose = |offset: Vec<f64>| Proposal {
            point: self
                .mean
                .iter()
                .zip(offset)
                .zip(&steps)
                .map(|((mean, offset), step)| mean + step * offset)
                .collect(),
            origin: Origin::Child,
            parents: round.parents.to_vec(),
        };
        self.offsets().into_iter().map(propose).collect()
    }

    fn take_up(&mut self, branch: CmaEs, _delay: u32) {
        self.draws = branch.draws;
    }

    fn tell(&mut self, round: &Round, fitness: &[f64]) -> (Vec<f64>, Vec<usize>) {
        let selected = select(fitness, round.settings.selection);
        let (shares, offsets) = (shares(selected.len()), self.offsets());
        let (n, mass) = (self.mean.len() as f64, 1.0 / dot(&shares, &shares));

        let shift = blend(&offsets, &selected, &shares);
        let steps = self.steps(round);
        for ((mean, shift), step) in self.mean.iter_mut().zip(&shift).zip(steps) {
            *mean += step * shift;
        }
        round.space.settle(&mut self.mean);

        let step_rate = (mass + 2.0) / (n + mass + 5.0);
        let damping = 1.0 + step_rate + 2.0 * (((mass - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        follow(
            &mut self.step_path,
            &blend(&self.draws, &selected, &shares),
            step_rate,
            mass,
        );
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let length = dot(&self.step_path, &self.step_path).sqrt() / expected_length;
        // Under pure noise the step wanders, and must not wander out of range.
        self.step = (self.step * libm::exp(step_rate / damping * (length - 1.0))).min(100.0);

        let path_rate = (4.0 + mass / n) / (n + 4.0 + 2.0 * mass / n);
        let steady = f64::from(length < 1.4 + 2.0 / (n + 1.0));
        follow(&mut self.covariance_path, &shift, path_rate, steady * mass);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + mass);
        let rank_many =
            (2.0 * (mass - 2.0 + 1.0 / mass) / ((n + 2.0) * (n + 2.0) + mass)).min(1.0 - rank_one);
        self.covariance
            .iter_mut()
            .flatten()
            .for_each(|entry| *entry *= 1.0 - rank_one - rank_many);
        add_outer(&mut self.covariance, &self.covariance_path, rank_one);
        for (&place, share) in selected.iter().zip(shares) {
            add_outer(&mut self.covariance, &offsets[place], rank_many * share);
        }
        (self.mean.clone(), selected)
    }
}

impl CmaEs {
    /// The step of each coordinate, which is larger where a rounded gene would stop varying.
    fn steps(&self, round: &Round) -> Vec<f64> {
        let mut steps = round.space.least_mutations();
        for (place, step) in steps.iter_mut().enumerate() {
            let deviation = self.covariance[place][place].sqrt();
            *step = self.step.max(*step / deviation.max(1e-50));
        }
        steps
    }

    /// The draws, shaped by the covariance.
    fn offsets(&self) -> Vec<Vec<f64>> {
        let factor = Cholesky::of(self.covariance.clone());
        self.draws.iter().map(|draw| factor.times(draw)).collect()
    }
}

/// Fades `path` and adds `shift`, weighted to keep the path's variance.
fn follow(path: &mut [f64], shift: &[f64], rate: f64, mass: f64) {
    let gain = (rate * (2.0 - rate) * mass).sqrt();
    path.iter_mut()
        .zip(shift)
        .for_each(|(path, shift)| *path = (1.0 - rate) * *path + gain * shift);
}

fn add_outer(matrix: &mut Triangle, vector: &[f64], share: f64) {
    for (row, a) in matrix.iter_mut().zip(vector) {
        row.iter_mut()
            .zip(vector)
            .for_each(|(entry, b)| *entry += share * a * b);
    }
}
