//! The arithmetic of a hivetune run: Elo ([`stats`]), opening books ([`openings`]), the
//! strategies that breed players ([`evolve`]) and the learner ([`fit`]).
//!
//! It does no I/O and reads no clock. It is a crate of its own so that it can be optimised in full
//! while the service is not, and its interface may change with any version.

pub mod evolve;
pub mod fit;
pub mod openings;
pub mod stats;

use hivetune_core::{eval, hive, search, seed};
