//! Where games start: seeded random play and opening books.
//!
//! A [`Recipe`] builds a [`Book`], [`Rules`] pick from one, and a [`Source`]
//! deals openings to tournaments, challenges and proofs. Everything here is a
//! function of its arguments, however many threads work on it. Uses `hive`,
//! `eval` and `search`.

mod adaptive;
mod book;
mod build;
mod candidates;
mod canonical;
mod comparison;
mod condition;
mod context;
mod features;
mod filters;
mod judge;
mod report;
mod rules;
mod settings;
mod source;
#[cfg(test)]
mod tests;

pub use adaptive::{OpeningRecord, OpeningRecords};
pub use book::{Book, Line};
pub use build::{BuildError, DEFAULT_MAX_BALANCE, MAX_SIZE, Recipe};
pub use candidates::Candidates;
pub use canonical::Key;
pub use comparison::{Method, Trial};
pub use condition::Value;
pub use context::Context;
pub use features::{Measured, tag};
pub use judge::Judge;
pub use report::Report;
pub use rules::{Conditions, Rules, Subject};
pub use settings::{BookSource, Settings};
pub use source::{Opening, Purpose, Series, Source};
