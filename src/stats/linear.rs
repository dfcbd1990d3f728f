//! The linear algebra of the rating fit.
//!
//! Written out rather than taken from a crate because every sum must be added in one
//! fixed order, whatever the processor: ratings decide a run.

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
        substitute(&factor, &mut reference, 0);
        (0..factor.len())
            .map(|i| {
                let mut column = vec![0.0; factor.len()];
                column[i] = 1.0;
                substitute(&factor, &mut column, i);
                column
                    .iter()
                    .zip(&reference)
                    .map(|(c, r)| (c - r) * (c - r))
                    .sum()
            })
            .collect()
    }

    /// The rows of the lower triangular `L` for which `L * transpose(L) = self`.
    fn cholesky(&self) -> Vec<Vec<f64>> {
        let mut rows: Vec<_> = (0..self.diagonal.len()).map(|i| vec![0.0; i]).collect();
        for &(a, b, weight) in &self.edges {
            rows[b][a] -= weight;
        }
        let mut factor = Vec::with_capacity(rows.len());
        for (mut row, diagonal) in rows.into_iter().zip(&self.diagonal) {
            substitute(&factor, &mut row, 0);
            row.push((diagonal - dot(&row, &row)).sqrt());
            factor.push(row);
        }
        factor
    }
}

/// Solves a lower triangular system in place, for a `vector` that is zero before `first`.
fn substitute(factor: &[Vec<f64>], vector: &mut [f64], first: usize) {
    for (i, row) in factor.iter().enumerate().skip(first) {
        vector[i] = (vector[i] - dot(&row[first..i], &vector[first..i])) / row[i];
    }
}

/// Eight running sums, so that the compiler may vectorise without reordering anything.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..8 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum();
    sums.iter().sum::<f64>() + rest
}
