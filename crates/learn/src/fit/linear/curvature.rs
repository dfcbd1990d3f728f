//! The second derivatives of a fit's loss.

use super::Tapered;

/// For each two features, the sum over the rows of their product times the row's variance:
/// as it is, times the phase, and times the phase squared. A fourth number fills a vector.
#[derive(Clone, Default)]
pub struct Curvature(Vec<[f64; 4]>);

const fn first_of_row(feature: usize) -> usize {
    feature * (feature + 1) / 2
}

impl Curvature {
    pub(super) fn zero(features: usize) -> Curvature {
        Curvature(vec![[0.0; 4]; first_of_row(features)])
    }

    #[inline(always)]
    pub(super) fn add_row(&mut self, values: &[(u16, f32)], phase: f64, variance: f64) {
        for (place, &(feature, value)) in values.iter().enumerate() {
            let size = variance * f64::from(value);
            let sizes = [size, size * phase, size * phase * phase, 0.0];
            let row = &mut self.0[first_of_row(feature.into())..];
            for &(other, value) in &values[..=place] {
                let sums = &mut row[usize::from(other)];
                for (sum, size) in sums.iter_mut().zip(sizes) {
                    *sum += size * f64::from(value);
                }
            }
        }
    }

    /// The entries of a feature with each one up to itself.
    #[inline(always)]
    pub(super) fn row_mut(&mut self, feature: usize) -> &mut [[f64; 4]] {
        &mut self.0[first_of_row(feature)..][..=feature]
    }

    pub(super) fn add(&mut self, other: &Curvature) {
        let sums = self.0.as_flattened_mut().iter_mut();
        for (sum, more) in sums.zip(other.0.as_flattened()) {
            *sum += more;
        }
    }

    /// The lower triangle for some parameters, with the priors added. A parameter is a feature,
    /// and 0 for its middle or 1 for its tilt.
    pub(super) fn among(&self, parameters: &[(usize, usize)], priors: &[Tapered]) -> Vec<Vec<f64>> {
        let row = |(place, &(feature, part)): (usize, &(usize, usize))| {
            let entry = |&(other, other_part): &(usize, usize)| {
                let (high, low) = (feature.max(other), feature.min(other));
                self.0[first_of_row(high) + low][part + other_part]
            };
            let mut row: Vec<_> = parameters[..=place].iter().map(entry).collect();
            row[place] += priors[feature][part];
            row
        };
        parameters.iter().enumerate().map(row).collect()
    }
}
