//! The logistic Elo scale, and an estimate on it.

use std::f64::consts::LN_10;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A 95% interval reaches this many standard errors either way.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// Elo points in one unit of log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// An Elo difference with its 95% interval. All three figures are finite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// A player's lead over itself.
    pub const ZERO: Estimate = Estimate {
        elo: 0.0,
        low: 0.0,
        high: 0.0,
    };
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.1} [{:+.1}, {:+.1}]", self.elo, self.low, self.high)
    }
}

/// The expected score, from 0 to 1, of a player who is `elo` ahead.
pub fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / ELO_PER_LOGIT))
}

/// The lead in Elo that makes `score` the expected score.
pub(super) fn elo_of(score: f64) -> f64 {
    ELO_PER_LOGIT * libm::log(score / (1.0 - score))
}
