//! The Universal Hive Protocol, spoken as an engine and as a client of other engines.

pub mod client;
pub mod engine;
mod level;

pub use level::Level;
