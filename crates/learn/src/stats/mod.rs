//! Elo estimates, sequential tests and rating fits, all from game pairs.
//!
//! The two games of a pair share an opening and so are correlated: the pair is the unit
//! of every variance here. The module is pure, and takes its transcendental functions
//! from `libm`, so that results agree bit for bit on every platform.

mod cholesky;
mod elo;
mod ladder;
mod laplacian;
mod pentanomial;
mod ratings;
#[cfg(test)]
mod simulations;
mod sprt;

pub use cholesky::{Cholesky, dot};
pub use elo::{ELO_PER_LOGIT, Estimate, Z_95, score_of};
pub use ladder::{Ladder, Rung};
pub use pentanomial::Pentanomial;
pub use ratings::{Encounter, ratings};
pub use sprt::{Sprt, Verdict};
