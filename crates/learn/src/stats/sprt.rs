//! The generalised sequential probability ratio test.
//!
//! Each hypothesis fixes only the Elo difference. Its likelihood is that of the best
//! fitting distribution of pair outcomes with that difference.

use std::f64::consts::SQRT_2;

use serde::{Deserialize, Serialize};

use super::elo::{ELO_PER_LOGIT, score_of};
use super::pentanomial::{Pentanomial, SCORES};

/// The count given to an outcome not seen yet, so that a hypothesis may still expect it.
const UNSEEN: f64 = 1e-3;

/// A test of "A leads by `lo` Elo" against "A leads by `hi` Elo".
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    lo: f64,
    hi: f64,
    alpha: f64,
    beta: f64,
    normalized: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The lower bound fits the games better.
    H0,
    /// The upper bound fits the games better.
    H1,
}

#[derive(Debug, thiserror::Error)]
pub enum SprtError {
    #[error("the lower bound, {0}, must be less than the upper bound, {1}")]
    Order(f64, f64),
    #[error("the bounds must lie between -{0} and {0} Elo")]
    Range(f64),
    #[error("an error rate must be above 0 and below 0.5, not {0}")]
    ErrorRate(f64),
}

impl Sprt {
    /// A test in logistic Elo that errs 5% of the time at either bound.
    pub fn new(lo: f64, hi: f64) -> Result<Self, SprtError> {
        let test = Self {
            lo,
            hi,
            alpha: 0.05,
            beta: 0.05,
            normalized: false,
        }
        .within(1000.0)?;
        if lo >= hi {
            return Err(SprtError::Order(lo, hi));
        }
        Ok(test)
    }

    /// Sets how often a player at `lo` may pass (`alpha`) and one at `hi` fail (`beta`).
    pub fn with_errors(self, alpha: f64, beta: f64) -> Result<Self, SprtError> {
        match [alpha, beta]
            .into_iter()
            .find(|&rate| !(rate > 0.0 && rate < 0.5))
        {
            Some(rate) => Err(SprtError::ErrorRate(rate)),
            None => Ok(Self {
                alpha,
                beta,
                ..self
            }),
        }
    }

    /// Reads the bounds as normalised Elo, so that the test's length does not depend on
    /// the draw rate.
    pub fn normalized(self) -> Result<Self, SprtError> {
        Self {
            normalized: true,
            ..self
        }
        .within(100.0)
    }

    fn within(self, limit: f64) -> Result<Self, SprtError> {
        if self.lo.abs() <= limit && self.hi.abs() <= limit {
            Ok(self)
        } else {
            Err(SprtError::Range(limit))
        }
    }

    pub fn is_normalized(&self) -> bool {
        self.normalized
    }

    /// The leads that H0 and H1 stand for.
    pub fn hypotheses(&self) -> (f64, f64) {
        (self.lo, self.hi)
    }

    /// The log-likelihood ratios at which the test accepts H0 and H1.
    pub fn bounds(&self) -> (f64, f64) {
        (
            libm::log(self.beta / (1.0 - self.alpha)),
            libm::log((1.0 - self.beta) / self.alpha),
        )
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        if pairs.pairs() == 0 {
            return 0.0;
        }
        self.llr_of(SCORES, pairs.0)
    }

    /// The test's answer, or `None` while it needs more pairs.
    pub fn verdict(&self, pairs: &Pentanomial) -> Option<Verdict> {
        let (llr, (lower, upper)) = (self.llr(pairs), self.bounds());
        if llr >= upper {
            Some(Verdict::H1)
        } else if llr <= lower {
            Some(Verdict::H0)
        } else {
            None
        }
    }

    fn llr_of<const N: usize>(&self, scores: [f64; N], counts: [u64; N]) -> f64 {
        let counts = counts.map(|count| (count as f64).max(UNSEEN));
        let [h0, h1] = [self.lo, self.hi].map(|elo| {
            if self.normalized {
                fit_normalized(scores, counts, elo)
            } else {
                let expected = score_of(elo);
                fit_zero_mean(scores.map(|score| score - expected), counts)
            }
        });
        (0..N).map(|i| counts[i] * libm::log(h1[i] / h0[i])).sum()
    }
}

/// The likeliest probabilities of the outcomes under which `values`, of both signs,
/// average zero. They are the frequencies divided by `1 + tilt * value`, for one `tilt`.
fn fit_zero_mean<const N: usize>(values: [f64; N], counts: [f64; N]) -> [f64; N] {
    let mut below = -1.0 / values.into_iter().fold(f64::MIN, f64::max);
    let mut above = -1.0 / values.into_iter().fold(f64::MAX, f64::min);
    let mut tilt = 0.0;
    for _ in 0..100 {
        let (mut mean, mut slope) = (0.0, 0.0);
        for (value, count) in values.into_iter().zip(counts) {
            let tilted = value / (1.0 + tilt * value);
            mean += count * tilted;
            slope += count * tilted * tilted;
        }
        let step = mean / slope;
        if step.abs() < 1e-14 {
            break;
        }
        *(if mean > 0.0 { &mut below } else { &mut above }) = tilt;
        // Newton's step, or bisection where that would leave the bracket.
        tilt += step;
        if tilt <= below || tilt >= above {
            tilt = below.midpoint(above);
        }
    }
    let total: f64 = counts.iter().sum();
    std::array::from_fn(|i| counts[i] / total / (1.0 + tilt * values[i]))
}

/// The likeliest probabilities under which a pair's lead, in standard deviations, is what
/// `elo` stands for. The constraint is linearised around the last answer, repeatedly.
fn fit_normalized<const N: usize>(scores: [f64; N], counts: [f64; N], elo: f64) -> [f64; N] {
    let lead = elo / ELO_PER_LOGIT / SQRT_2;
    let mut fit = [1.0 / N as f64; N];
    for _ in 0..10 {
        let mean: f64 = (0..N).map(|i| fit[i] * scores[i]).sum();
        let squares = scores.map(|score| (score - mean) * (score - mean));
        let deviation = (0..N).map(|i| fit[i] * squares[i]).sum::<f64>().sqrt();
        let values: [f64; N] = std::array::from_fn(|i| {
            scores[i] - 0.5 - lead * (deviation + squares[i] / deviation) / 2.0
        });
        if !(values.iter().any(|&v| v > 0.0) && values.iter().any(|&v| v < 0.0)) {
            break;
        }
        fit = fit_zero_mean(values, counts);
    }
    fit
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratios_match_those_of_other_tools() {
        let logistic = |lo, hi| Sprt::new(lo, hi).unwrap();
        let normalized = logistic(0.0, 2.0).normalized().unwrap();
        for (llr, expected) in [
            (
                logistic(0.0, 5.0).llr_of([0.0, 0.5, 1.0], [759, 1863, 880]),
                2.95,
            ),
            (
                logistic(0.5, 2.5).llr(&Pentanomial([223, 9863, 21279, 10037, 246])),
                -3.07,
            ),
            (
                normalized.llr(&Pentanomial([365, 16618, 36229, 16974, 390])),
                2.25,
            ),
        ] {
            assert!((llr - expected).abs() < 0.01, "{llr} is not {expected}");
        }
    }

    #[test]
    fn lopsided_results_get_the_obvious_verdict() {
        let logistic = Sprt::new(0.0, 20.0).unwrap();
        for test in [logistic, logistic.normalized().unwrap()] {
            let rout = Pentanomial([144, 3, 1, 0, 0]);
            assert_eq!(test.verdict(&rout), Some(Verdict::H0));
            assert_eq!(test.verdict(&rout.flipped()), Some(Verdict::H1));
            assert_eq!(
                test.verdict(&Pentanomial([0, 0, 5000, 0, 0])),
                Some(Verdict::H0)
            );
            assert_eq!(test.verdict(&Pentanomial([0, 0, 0, 0, 3])), None);
            assert_eq!(test.llr(&Pentanomial::default()), 0.0);
        }
    }

    #[test]
    fn senseless_settings_are_refused() {
        for (lo, hi) in [
            (5.0, 5.0),
            (5.0, 0.0),
            (f64::NAN, 5.0),
            (0.0, f64::INFINITY),
        ] {
            assert!(Sprt::new(lo, hi).is_err());
        }
        assert!(Sprt::new(0.0, 5.0).unwrap().with_errors(0.0, 0.05).is_err());
        assert!(Sprt::new(0.0, 500.0).unwrap().normalized().is_err());
    }
}
