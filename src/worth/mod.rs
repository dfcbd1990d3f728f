//! What features are worth: the gain in fit and the cost in time of each candidate, and the best
//! few of a set. The command line and the dashboard show the same figures.

mod candidates;
mod cost;
mod selection;

use serde::Serialize;
use utoipa::ToSchema;

pub use candidates::{Candidate, candidates, default_base};
pub use selection::{MOST_SELECTED, Selection};

use crate::fit::linear::Share;

/// A part of the variance of the targets in games that were held out, in percent, with its 95%
/// interval.
#[derive(Clone, Copy, Serialize, ToSchema)]
pub struct Explained {
    pub percent: f64,
    pub low: f64,
    pub high: f64,
}

impl From<Share> for Explained {
    fn from(share: Share) -> Self {
        Self {
            percent: 100.0 * share.value,
            low: 100.0 * share.low,
            high: 100.0 * share.high,
        }
    }
}

impl std::fmt::Display for Explained {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!(
            "{:+.2} ± {:.2}",
            self.percent,
            self.high - self.percent
        ))
    }
}
