//! The matrix of the rating fit, in which few players have met.

use super::cholesky::{Cholesky, dot};

/// A graph's weighted Laplacian, plus a positive `ridge` on the diagonal.
pub(super) struct Laplacian {
    diagonal: Vec<f64>,
    /// `(lower index, higher index, weight)`
    edges: Vec<(usize, usize, f64)>,
}

impl Laplacian {
    pub fn new(size: usize, ridge: f64, edges: Vec<(usize, usize, f64)>) -> Self {
        let mut diagonal = vec![ridge; size];
        for &(a, b, weight) in &edges {
            diagonal[a] += weight;
            diagonal[b] += weight;
        }
        Self { diagonal, edges }
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> = self
            .diagonal
            .iter()
            .zip(vector)
            .map(|(d, v)| d * v)
            .collect();
        for &(a, b, weight) in &self.edges {
            product[a] -= weight * vector[b];
            product[b] -= weight * vector[a];
        }
        product
    }

    /// Solves `self * x = target` by conjugate gradients, preconditioned by the diagonal.
    pub fn solve(&self, target: Vec<f64>) -> Vec<f64> {
        let scale = |vector: &[f64]| -> Vec<f64> {
            vector
                .iter()
                .zip(&self.diagonal)
                .map(|(v, d)| v / d)
                .collect()
        };
        let mut solution = vec![0.0; target.len()];
        let mut residual = target;
        let mut direction = scale(&residual);
        let mut error = dot(&residual, &direction);
        let tolerance = error * 1e-12;
        for _ in 0..2 * solution.len() {
            if error <= tolerance {
                break;
            }
            let image = self.times(&direction);
            let length = error / dot(&direction, &image);
            for i in 0..solution.len() {
                solution[i] += length * direction[i];
                residual[i] -= length * image[i];
            }
            let scaled = scale(&residual);
            let previous = std::mem::replace(&mut error, dot(&residual, &scaled));
            for (direction, scaled) in direction.iter_mut().zip(scaled) {
                *direction = scaled + error / previous * *direction;
            }
        }
        solution
    }

    /// With `self` as the inverse covariance of `x`, the variance of each
    /// `x[i] - dot(reference, x)`.
    pub fn variances(&self, mut reference: Vec<f64>) -> Vec<f64> {
        let factor = self.cholesky();
        factor.substitute(&mut reference, 0);
        (0..self.diagonal.len())
            .map(|i| {
                let mut column = vec![0.0; self.diagonal.len()];
                column[i] = 1.0;
                factor.substitute(&mut column, i);
                column
                    .iter()
                    .zip(&reference)
                    .map(|(c, r)| (c - r) * (c - r))
                    .sum()
            })
            .collect()
    }

    fn cholesky(&self) -> Cholesky {
        let row = |(i, &diagonal)| [vec![0.0; i], vec![diagonal]].concat();
        let mut rows: Vec<_> = self.diagonal.iter().enumerate().map(row).collect();
        for &(a, b, weight) in &self.edges {
            rows[b][a] -= weight;
        }
        Cholesky::of(rows)
    }
}
