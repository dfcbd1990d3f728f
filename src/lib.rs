//! Finds better weights for a Hive evaluator by self-play.
//!
//! The library offers the parts that an engine author can reuse: the rules
//! ([`hive`]), the evaluator ([`eval`]), the search ([`search`]) and the weights
//! files ([`formats`]). Everything else is reached through the `hivetune` binary.

pub mod eval;
pub mod formats;
pub mod hive;
pub mod search;

#[doc(hidden)]
pub mod cli;

mod analysis;
mod arena;
mod contest;
mod dataset;
mod evolve;
mod fit;
mod http;
mod openings;
mod run;
mod seed;
mod stats;
mod store;
mod uhp;
mod worker;
mod worth;
