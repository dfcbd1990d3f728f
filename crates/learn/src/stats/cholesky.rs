//! Solves symmetric, positive definite systems.
//!
//! Written out rather than taken from a crate because every sum must be added in one
//! fixed order, whatever the processor: ratings and strategies decide a run.

/// The rows of a lower triangular `L`, which stands for the matrix `L * transpose(L)`.
pub struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// `matrix` is the lower triangle, row by row.
    pub fn of(matrix: Vec<Vec<f64>>) -> Self {
        let mut factor = Self(Vec::with_capacity(matrix.len()));
        for mut row in matrix {
            let last = row.len() - 1;
            factor.substitute(&mut row, 0);
            // Rounding can leave a collapsed direction slightly negative.
            let left = row[last] - dot(&row[..last], &row[..last]);
            row[last] = left.max(1e-12 * row[last]).max(1e-100).sqrt();
            factor.0.push(row);
        }
        factor
    }

    /// `L * vector`
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.0
            .iter()
            .map(|row| dot(row, &vector[..row.len()]))
            .collect::<Vec<_>>()
    }

    /// The `x` for which the matrix times `x` is `vector`.
    pub fn solve(&self, mut vector: Vec<f64>) -> Vec<f64> {
        self.substitute(&mut vector, 0);
        for (i, row) in self.0.iter().enumerate().rev() {
            let solved = vector[i] / row[i];
            vector[i] = solved;
            for (earlier, entry) in vector[..i].iter_mut().zip(row) {
                *earlier -= entry * solved;
            }
        }
        vector
    }

    /// Solves `L * x = vector` in place, for a `vector` that is zero before `first`.
    pub(super) fn substitute(&self, vector: &mut [f64], first: usize) {
        for (i, row) in self.0.iter().enumerate().skip(first) {
            vector[i] = (vector[i] - dot(&row[first..i], &vector[first..i])) / row[i];
        }
    }
}

/// Of two vectors of one length. It keeps eight running sums, so that the compiler may
/// vectorise without reordering anything.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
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
