//! The few features that fit best together.
//!
//! A feature is judged by what it adds to those already chosen, with all their weights fitted
//! anew. So a second feature that says the same as the first adds nothing, however large the
//! weights of both may be. The loss is taken to be quadratic, which makes each such fit one
//! sweep of a matrix.

use super::{Curvature, Regression, RowSource, Tapered};

/// Rounds of trying to replace each chosen feature. It seldom takes more than three.
const MOST_ROUNDS: usize = 10;

/// The curvature of each feature's middle and tilt, with their pulls as a last row and column.
struct Sweeps {
    matrix: Vec<Vec<f64>>,
    is_chosen: Vec<bool>,
}

/// At most `count` features of a tapered fit to all of them, each the one that adds most to
/// those before it.
pub fn select<S: RowSource>(
    regression: &Regression<S>,
    (whole, curvature): (&[Tapered], &Curvature),
    count: usize,
) -> Vec<usize> {
    let parameters: Vec<_> = (0..whole.len())
        .flat_map(|feature| [(feature, 0), (feature, 1)])
        .collect();
    let mut lower = curvature.among(&parameters, regression.priors);
    lower.push([regression.pulls(whole, curvature).as_flattened(), &[0.0]].concat());
    let size = lower.len();
    let row = |one: usize| {
        (0..size)
            .map(|other| lower[one.max(other)][one.min(other)])
            .collect::<Vec<_>>()
    };
    let mut sweeps = Sweeps {
        matrix: (0..size).map(row).collect(),
        is_chosen: vec![false; whole.len()],
    };

    let all: Vec<_> = (0..whole.len()).collect();
    let mut chosen: Vec<_> = (0..count).map_while(|_| sweeps.add_best(&all)).collect();
    // An early choice may have been a stand-in for several later ones.
    for _ in 0..MOST_ROUNDS {
        let before = chosen.clone();
        for feature in &mut chosen {
            sweeps.toggle(*feature);
            *feature = sweeps.add_best(&all).unwrap_or(*feature);
        }
        if chosen == before {
            break;
        }
    }
    chosen.iter().for_each(|&feature| sweeps.toggle(feature));
    std::iter::from_fn(|| sweeps.add_best(&chosen)).collect()
}

impl Sweeps {
    /// Twice the loss that choosing a feature would take away.
    fn gain(&self, feature: usize) -> f64 {
        let (middle, tilt, pulls) = (2 * feature, 2 * feature + 1, self.matrix.len() - 1);
        let (of_middle, of_tilt) = (&self.matrix[middle], &self.matrix[tilt]);
        let overlap = of_tilt[middle] / of_middle[middle];
        let pull_left = of_tilt[pulls] - overlap * of_middle[pulls];
        of_middle[pulls].powi(2) / of_middle[middle]
            + pull_left.powi(2) / (of_tilt[tilt] - overlap * of_tilt[middle])
    }

    fn add_best(&mut self, among: &[usize]) -> Option<usize> {
        let open = among
            .iter()
            .copied()
            .filter(|&feature| !self.is_chosen[feature]);
        let best = open.min_by(|&one, &other| self.gain(other).total_cmp(&self.gain(one)))?;
        self.toggle(best);
        Some(best)
    }

    /// Chooses a feature, or takes that back.
    fn toggle(&mut self, feature: usize) {
        let sign = if self.is_chosen[feature] { -1.0 } else { 1.0 };
        self.is_chosen[feature] ^= true;
        for pivot in [2 * feature, 2 * feature + 1] {
            let pivots = self.matrix[pivot].clone();
            for (row, &of_row) in self.matrix.iter_mut().zip(&pivots) {
                let factor = of_row / pivots[pivot];
                row.iter_mut()
                    .zip(&pivots)
                    .for_each(|(entry, pivot_entry)| *entry -= factor * pivot_entry);
                row[pivot] = sign * factor;
            }
            self.matrix[pivot] = pivots
                .iter()
                .map(|pivot_entry| sign * pivot_entry / pivots[pivot])
                .collect();
            self.matrix[pivot][pivot] = -1.0 / pivots[pivot];
        }
    }
}
