//! Finds better weights for a Hive evaluator by self-play.
//!
//! The library offers the parts that an engine author can reuse: the rules
//! ([`hive`]), the evaluator ([`eval`]), the search ([`search`]) and the weights
//! files ([`formats`]). Everything else is reached through the `hivetune` binary.

pub use hivetune_core::{eval, hive, search};
pub mod formats;

#[doc(hidden)]
pub mod cli;

mod analysis;
mod arena;
mod contest;
mod dataset;
mod http;
mod run;
mod store;
mod uhp;
mod worker;
mod worth;

use hivetune_core::seed;
use hivetune_learn::{evolve, fit, openings, stats};
