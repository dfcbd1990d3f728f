//! Logistic regression with a weight that may change with the phase.

use rayon::prelude::*;

use super::dense::DenseRows;
use super::{Curvature, GROUPS, Label, RowSource, Rows};
use crate::hive::cpu;
use crate::stats::{Cholesky, Z_95, dot};

/// Something of a weight's middle, and the same of its tilt. In a position the weight is its
/// middle plus the phase times its tilt, in log-odds.
pub type Tapered = [f64; 2];

const MOST_STEPS: usize = 40;
/// A fit ends with a step that promises less than this, in log-likelihood for each row.
const NEGLIGIBLE: f64 = 2e-6;
/// One group in so many is held out.
const HELD_OUT_EVERY: usize = 5;

/// Which rows count.
#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    Training,
    HeldOut,
    All,
}

/// How much of a row's target comes from its search score.
#[derive(Clone, Copy, Default)]
pub struct Blend {
    pub share: f64,
    /// The log-odds that a score of 1 stands for.
    pub scale: f64,
}

pub struct Regression<'a, S: ?Sized> {
    pub rows: &'a S,
    /// For each feature, the precision of the prior that holds its weight near 0.
    pub priors: &'a [Tapered],
    /// Without this, every tilt stays 0.
    pub is_tapered: bool,
    pub blend: Blend,
}

/// How far a model's forecasts are from the results.
#[derive(Clone)]
pub struct Errors(Vec<GroupErrors>);

#[derive(Clone, Copy, Default)]
struct GroupErrors {
    rows: u64,
    /// Sums of squares: of the model's errors, and of those of calling every game even.
    missed: f64,
    varied: f64,
}

/// A share of the results' variance, with its 95% interval.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Share {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// What one pass over the rows finds.
struct Sums {
    rows: u64,
    loss: f64,
    slopes: Vec<Tapered>,
    curvature: Curvature,
}

impl Split {
    fn has(self, label: Label) -> bool {
        let is_held_out = usize::from(label.group) % HELD_OUT_EVERY == HELD_OUT_EVERY - 1;
        self == Split::All || is_held_out == (self == Split::HeldOut)
    }
}

impl Blend {
    fn target(self, label: Label) -> f64 {
        let result = f64::from(label.result);
        if self.share == 0.0 || label.score.is_nan() {
            return result;
        }
        result + self.share * (points(self.scale * f64::from(label.score)) - result)
    }
}

fn points(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

#[inline(always)]
fn log_odds(weights: &[Tapered], label: Label, values: &[(u16, f32)]) -> f64 {
    let mut sums = [0.0; 2];
    for &(feature, value) in values {
        let [middle, tilt] = weights[usize::from(feature)];
        sums = [
            sums[0] + middle * f64::from(value),
            sums[1] + tilt * f64::from(value),
        ];
    }
    sums[0] + f64::from(label.phase) * sums[1]
}

#[inline(always)]
fn add_slopes(slopes: &mut [Tapered], error: f64, label: Label, values: &[(u16, f32)]) {
    let errors = [error, error * f64::from(label.phase)];
    for &(feature, value) in values {
        for (slope, error) in slopes[usize::from(feature)].iter_mut().zip(errors) {
            *slope += error * f64::from(value);
        }
    }
}

impl<S: RowSource + ?Sized> Regression<'_, S> {
    /// Works on as many parts at a time as there are threads, and hands over in order.
    fn each_part<T: Send>(
        &self,
        work: impl Fn(&Rows) -> T + Sync,
        mut take: impl FnMut(T),
    ) -> Result<(), S::Error> {
        let indexes: Vec<_> = (0..self.rows.parts()).collect();
        for wave in indexes.chunks(rayon::current_num_threads()) {
            let done = wave
                .par_iter()
                .map(|&index| Ok(work(&*self.rows.part(index)?)));
            let done: Result<Vec<T>, S::Error> = done.collect();
            done?.into_iter().for_each(&mut take);
        }
        Ok(())
    }

    fn sums(
        &self,
        weights: &[Tapered],
        split: Split,
        with_curvature: bool,
    ) -> Result<Sums, S::Error> {
        let zero = || Sums {
            rows: 0,
            loss: 0.0,
            slopes: vec![[0.0; 2]; weights.len()],
            curvature: Curvature::zero(if with_curvature { weights.len() } else { 0 }),
        };
        let of_part = |rows: &Rows| {
            let mut sums = zero();
            let mut dense = DenseRows::new(weights.len(), self.is_tapered);
            cpu::fastest(
                #[inline(always)]
                || {
                    for (label, values) in rows.iter().filter(|(label, _)| split.has(*label)) {
                        let (score, target) =
                            (log_odds(weights, label, values), self.blend.target(label));
                        let forecast = points(score);
                        sums.rows += 1;
                        // The cross-entropy, in a form that no score overflows.
                        sums.loss += score.max(0.0)
                            - score * target
                            - libm::log(forecast.max(1.0 - forecast));
                        add_slopes(&mut sums.slopes, forecast - target, label, values);
                        if with_curvature {
                            let variance = forecast * (1.0 - forecast);
                            dense.add_row(
                                &mut sums.curvature,
                                values,
                                label.phase.into(),
                                variance,
                            );
                        }
                    }
                    dense.flush(&mut sums.curvature);
                },
            );
            sums
        };
        let mut total = zero();
        self.each_part(of_part, |sums| {
            total.rows += sums.rows;
            total.loss += sums.loss;
            total.curvature.add(&sums.curvature);
            let slopes = total.slopes.as_flattened_mut().iter_mut();
            slopes
                .zip(sums.slopes.as_flattened())
                .for_each(|(sum, more)| *sum += more);
        })?;
        let slopes = total.slopes.as_flattened_mut().iter_mut();
        for ((slope, weight), prior) in slopes
            .zip(weights.as_flattened())
            .zip(self.priors.as_flattened())
        {
            total.loss += prior * weight * weight / 2.0;
            *slope += prior * weight;
        }
        Ok(total)
    }

    fn parameters(&self, features: impl IntoIterator<Item = usize>) -> Vec<(usize, usize)> {
        let parts = 0..1 + usize::from(self.is_tapered);
        let of_feature = |feature| parts.clone().map(move |part| (feature, part));
        features.into_iter().flat_map(of_feature).collect()
    }

    /// The best weights of all the features, going on from `start`, and the curvature there.
    pub fn fit(
        &self,
        start: Vec<Tapered>,
        split: Split,
    ) -> Result<(Vec<Tapered>, Curvature), S::Error> {
        self.descend(&self.parameters(0..start.len()), start, split, None)
    }

    /// The best weights of only some `features` for the training rows. It begins where the
    /// curvature of a `whole` fit points, and keeps that curvature, which makes a pass cheap.
    pub fn fit_only(
        &self,
        features: &[usize],
        (whole, curvature): (&[Tapered], &Curvature),
    ) -> Result<Vec<Tapered>, S::Error> {
        let pulls = self.pulls(whole, curvature);
        let parameters = self.parameters(features.iter().copied());
        let factor = Cholesky::of(curvature.among(&parameters, self.priors));
        let guess = factor.solve(
            parameters
                .iter()
                .map(|&(feature, part)| pulls[feature][part])
                .collect(),
        );
        let mut start = vec![[0.0; 2]; whole.len()];
        for (&(feature, part), weight) in parameters.iter().zip(guess) {
            start[feature][part] = weight;
        }
        Ok(self
            .descend(&parameters, start, Split::Training, Some(&factor))?
            .0)
    }

    /// The curvature times the best weights. Near those, the loss of any weights is half of
    /// their square under the curvature, less their product with this.
    pub(super) fn pulls(&self, whole: &[Tapered], curvature: &Curvature) -> Vec<Tapered> {
        let parameters = self.parameters(0..whole.len());
        let mut pulls = vec![[0.0; 2]; whole.len()];
        for (row, &(feature, part)) in curvature
            .among(&parameters, self.priors)
            .iter()
            .zip(&parameters)
        {
            for (entry, &(other, other_part)) in row.iter().zip(&parameters) {
                pulls[feature][part] += entry * whole[other][other_part];
                if (other, other_part) != (feature, part) {
                    pulls[other][other_part] += entry * whole[feature][part];
                }
            }
        }
        pulls
    }

    fn descend(
        &self,
        parameters: &[(usize, usize)],
        mut weights: Vec<Tapered>,
        split: Split,
        fixed: Option<&Cholesky>,
    ) -> Result<(Vec<Tapered>, Curvature), S::Error> {
        let mut sums = self.sums(&weights, split, fixed.is_none())?;
        let mut pace = 1.0;
        for _ in 0..MOST_STEPS {
            let slopes: Vec<_> = parameters
                .iter()
                .map(|&(feature, part)| sums.slopes[feature][part])
                .collect();
            let step = match fixed {
                Some(factor) => factor.solve(slopes.clone()),
                None => Cholesky::of(sums.curvature.among(parameters, self.priors))
                    .solve(slopes.clone()),
            };
            let mut moved = weights.clone();
            for (&(feature, part), step) in parameters.iter().zip(&step) {
                moved[feature][part] -= pace * step;
            }
            if pace * dot(&slopes, &step) / 2.0 <= NEGLIGIBLE * sums.rows as f64 {
                return Ok((moved, sums.curvature));
            }
            let next = self.sums(&moved, split, fixed.is_none())?;
            if next.loss <= sums.loss {
                (weights, sums, pace) = (moved, next, f64::min(1.0, 1.5 * pace));
            } else {
                pace /= 2.0;
            }
        }
        Ok((weights, sums.curvature))
    }

    /// The errors of the forecasts that `weights` make.
    pub fn errors(&self, weights: &[Tapered], split: Split) -> Result<Errors, S::Error> {
        self.errors_of(split, |label, values| log_odds(weights, label, values))
    }

    /// The errors of the rows' own scores.
    pub fn errors_of_scores(&self, scale: f64, split: Split) -> Result<Errors, S::Error> {
        self.errors_of(split, |label, _| {
            if label.score.is_nan() {
                0.0
            } else {
                scale * f64::from(label.score)
            }
        })
    }

    fn errors_of(
        &self,
        split: Split,
        log_odds: impl Fn(Label, &[(u16, f32)]) -> f64 + Sync,
    ) -> Result<Errors, S::Error> {
        let zero = || vec![GroupErrors::default(); GROUPS];
        let of_part = |rows: &Rows| {
            let mut groups = zero();
            for (label, values) in rows.iter().filter(|(label, _)| split.has(*label)) {
                let (group, result) = (
                    &mut groups[usize::from(label.group)],
                    f64::from(label.result),
                );
                group.rows += 1;
                group.missed += (points(log_odds(label, values)) - result).powi(2);
                group.varied += (0.5 - result).powi(2);
            }
            groups
        };
        let mut total = zero();
        self.each_part(of_part, |groups| {
            for (sum, more) in total.iter_mut().zip(groups) {
                sum.rows += more.rows;
                sum.missed += more.missed;
                sum.varied += more.varied;
            }
        })?;
        Ok(Errors(total))
    }

    /// For each feature of a fit to all rows, the standard error of its weight at the start, in
    /// the middle and at the end. It comes from how differently the groups pull on the weight.
    pub fn standard_errors(
        &self,
        weights: &[Tapered],
        curvature: &Curvature,
    ) -> Result<Vec<[f64; 3]>, S::Error> {
        let mut groups = vec![vec![[0.0; 2]; weights.len()]; GROUPS];
        let mut has_rows = [false; GROUPS];
        for index in 0..self.rows.parts() {
            for (label, values) in self.rows.part(index)?.iter() {
                let error = points(log_odds(weights, label, values)) - self.blend.target(label);
                add_slopes(&mut groups[usize::from(label.group)], error, label, values);
                has_rows[usize::from(label.group)] = true;
            }
        }
        let used = has_rows.iter().filter(|&&is_used| is_used).count() as f64;
        // The groups' slopes add up to 0, which takes one degree of freedom away.
        let correction = (used / (used - 1.0).max(1.0)).sqrt();
        let parameters = self.parameters(0..weights.len());
        let of_group = |slopes: &Vec<Tapered>| {
            parameters
                .iter()
                .map(|&(feature, part)| correction * slopes[feature][part])
                .collect::<Vec<_>>()
        };
        // A weight that the rows leave open is as uncertain as its prior.
        let of_prior = |(place, &(feature, part)): (usize, &(usize, usize))| {
            let mut pull = vec![0.0; parameters.len()];
            pull[place] = self.priors[feature][part].sqrt();
            pull
        };
        let pulls = groups
            .iter()
            .map(of_group)
            .chain(parameters.iter().enumerate().map(of_prior));
        let factor = Cholesky::of(curvature.among(&parameters, self.priors));
        let shifts = pulls
            .into_iter()
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(|pull| factor.solve(pull));
        let mut variances = vec![[0.0; 3]; weights.len()];
        for shift in shifts.collect::<Vec<_>>() {
            for (sums, shift) in variances
                .iter_mut()
                .zip(shift.chunks(1 + usize::from(self.is_tapered)))
            {
                let (middle, tilt) = (shift[0], shift.get(1).copied().unwrap_or(0.0));
                for (sum, shift) in sums.iter_mut().zip([middle + tilt, middle, middle - tilt]) {
                    *sum += shift * shift;
                }
            }
        }
        Ok(variances
            .into_iter()
            .map(|sums| sums.map(f64::sqrt))
            .collect())
    }
}

impl Errors {
    pub fn rows(&self) -> u64 {
        self.0.iter().map(|group| group.rows).sum()
    }

    pub fn mean_squared(&self) -> f64 {
        self.0.iter().map(|group| group.missed).sum::<f64>() / self.rows() as f64
    }

    /// The share of the results' variance that the model explains.
    pub fn explained(&self) -> Share {
        self.share(self.0.iter().map(|group| group.varied - group.missed))
    }

    /// How much more of it this model explains than another does, in the same rows.
    pub fn gain_over(&self, other: &Errors) -> Share {
        let both = self.0.iter().zip(&other.0);
        self.share(both.map(|(ours, theirs)| theirs.missed - ours.missed))
    }

    fn share(&self, gains: impl Iterator<Item = f64> + Clone) -> Share {
        let varied = self
            .0
            .iter()
            .map(|group| group.varied)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE);
        let value = gains.clone().sum::<f64>() / varied;
        let squares = gains
            .zip(&self.0)
            .map(|(gain, group)| (gain - value * group.varied).powi(2));
        let reach = Z_95 * squares.sum::<f64>().sqrt() / varied;
        Share {
            value,
            low: value - reach,
            high: value + reach,
        }
    }
}
