//! The curvature of rows in which most of many features have a value.
//!
//! One such row touches the whole of a matrix that no cache holds. So they are gathered, and then
//! added tile by tile, each tile summing all the rows in registers.

use super::Curvature;

const ROWS: usize = 128;
/// The features of a tile, across and down.
const ACROSS: usize = 8;
const DOWN: usize = 4;
/// A smaller matrix is quick to add to row by row.
const LEAST_FEATURES: usize = 256;
/// A row is dense if one in so many of its features has a value.
const DENSE_FROM: usize = 4;

/// The values that some neighbouring features have in each row.
type Panel = [[f64; ACROSS]; ROWS];

pub(super) struct DenseRows {
    features: usize,
    /// How many powers of the phase are summed.
    powers: usize,
    /// Made when the first row comes.
    panels: Vec<Panel>,
    /// For each row, its variance times each power of its phase.
    weights: Vec<[f64; 3]>,
}

impl DenseRows {
    pub fn new(features: usize, is_tapered: bool) -> Self {
        Self {
            features,
            powers: if is_tapered { 3 } else { 1 },
            panels: Vec::new(),
            weights: Vec::new(),
        }
    }

    /// As [`Curvature::add_row`], but a dense row reaches the sum only with [`Self::flush`].
    #[inline(always)]
    pub fn add_row(
        &mut self,
        sum: &mut Curvature,
        values: &[(u16, f32)],
        phase: f64,
        variance: f64,
    ) {
        if self.features < LEAST_FEATURES || values.len() * DENSE_FROM < self.features {
            return sum.add_row(values, phase, variance);
        }
        let (row, panels) = (self.weights.len(), self.features.div_ceil(ACROSS));
        self.panels.resize_with(panels, || [[0.0; ACROSS]; ROWS]);
        for &(feature, value) in values {
            let feature = usize::from(feature);
            self.panels[feature / ACROSS][row][feature % ACROSS] = value.into();
        }
        self.weights
            .push([variance, variance * phase, variance * phase * phase]);
        if self.weights.len() == ROWS {
            self.flush(sum);
        }
    }

    #[inline(always)]
    pub fn flush(&mut self, sum: &mut Curvature) {
        if self.weights.is_empty() {
            return;
        }
        let mut weighted = vec![[0.0; DOWN]; self.weights.len()];
        for first in (0..self.features).step_by(DOWN) {
            for power in 0..self.powers {
                let rows = self.panels[first / ACROSS].iter().zip(&self.weights);
                for (weighted, (row, weights)) in weighted.iter_mut().zip(rows) {
                    *weighted =
                        std::array::from_fn(|down| weights[power] * row[first % ACROSS + down]);
                }
                for (place, panel) in self.panels[..=first / ACROSS].iter().enumerate() {
                    for (feature, sums) in (first..self.features).zip(tile(&weighted, panel)) {
                        let entries = sum.row_mut(feature)[place * ACROSS..].iter_mut();
                        for (entry, more) in entries.zip(sums) {
                            entry[power] += more;
                        }
                    }
                }
            }
        }
        self.panels.as_flattened_mut().fill([0.0; ACROSS]);
        self.weights.clear();
    }
}

#[inline(always)]
fn tile(down: &[[f64; DOWN]], across: &Panel) -> [[f64; ACROSS]; DOWN] {
    let mut sums = [[0.0; ACROSS]; DOWN];
    for (down, across) in down.iter().zip(across) {
        for row in 0..DOWN {
            for column in 0..ACROSS {
                sums[row][column] += down[row] * across[column];
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::seed;

    #[test]
    fn gathered_rows_add_up_to_what_single_rows_do() {
        const FEATURES: usize = LEAST_FEATURES + 5;
        let random = &mut seed::stream(1, "rows", [0, 0]);
        let mut dense = DenseRows::new(FEATURES, true);
        let [mut gathered, mut single] = [(); 2].map(|()| Curvature::zero(FEATURES));
        for row in 0..2 * ROWS {
            let share = if row % 3 == 0 { 0.05 } else { 0.8 };
            let mut value = |feature| {
                let value = random.random_range(-2.0..2.0);
                random.random_bool(share).then_some((feature, value))
            };
            let values: Vec<(u16, f32)> = (0..FEATURES as u16).filter_map(&mut value).collect();
            let (phase, variance) = (
                random.random_range(-1.0..1.0),
                random.random_range(0.0..0.25),
            );
            dense.add_row(&mut gathered, &values, phase, variance);
            single.add_row(&values, phase, variance);
        }
        assert!(!dense.weights.is_empty());
        dense.flush(&mut gathered);
        for feature in 0..FEATURES {
            let expected = single.row_mut(feature).as_flattened();
            for (found, expected) in gathered
                .row_mut(feature)
                .as_flattened()
                .iter()
                .zip(expected)
            {
                assert!(
                    (found - expected).abs() < 1e-9,
                    "{feature}: {found} {expected}"
                );
            }
        }
    }
}
