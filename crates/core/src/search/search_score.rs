//! A move's search score as games keep it.

use serde::{Deserialize, Serialize};

/// The score that a search gave its move, for the player who made it and in the units of
/// that player's weights. It is infinite for a forced result.
///
/// It holds the bits of an `f32`, so that it compares and travels exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchScore(pub u32);

impl SearchScore {
    /// Of a move that no search of ours chose.
    pub const NONE: SearchScore = SearchScore(0x7fc0_0000);

    pub fn new(score: f64) -> SearchScore {
        let most = f64::from(f32::MAX);
        let score = if score.is_finite() {
            score.clamp(-most, most)
        } else {
            score
        };
        SearchScore((score as f32).to_bits())
    }

    pub fn value(self) -> Option<f64> {
        Some(f64::from(f32::from_bits(self.0))).filter(|score| !score.is_nan())
    }
}
