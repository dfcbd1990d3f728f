//! Players, one game, and one game pair.
//!
//! The board knows the rules; the arena ends games, by the ply limit, by forfeit and by
//! adjudication too.

mod adjudication;
mod allowed;
mod analyzer;
mod check;
mod clock;
mod cpu;
mod engine_build;
mod engine_file;
mod engine_inputs;
mod engine_outputs;
mod engine_setup;
mod engine_spec;
mod engine_warnings;
mod engines;
mod fingerprint;
mod game;
mod limit;
mod margin_changes;
mod move_time;
mod pair;
mod pair_meter;
mod play;
mod player;
mod player_spec;
pub mod policy;
mod secrets;
#[cfg(test)]
mod tests;
mod training;
mod trust;

pub use adjudication::Adjudication;
pub use allowed::{AllowedEngines, EngineCard};
pub use analyzer::Analyzer;
pub use clock::TimeControl;
pub use cpu::thread_time;
pub use engine_build::{Build, FileHashes};
pub use engine_file::hide_secrets_in_export;
pub use engine_setup::{Setup, SetupError, Template};
pub use engine_spec::EngineSpec;
pub use engines::OWN_OUTPUT_HINT;
pub use fingerprint::Fingerprint;
pub use game::{DEFAULT_MAX_PLIES, Ending, Game, GameRules};
pub use limit::{Limit, OwnSearch, Search, parse_seconds, time_control_tags};
pub use margin_changes::MarginChanges;
pub use move_time::TimeUsed;
pub use pair::{Pair, PairResult};
pub use pair_meter::Host;
pub use play::{Arena, PlayError};
pub use player::{Agent, Player};
pub use player_spec::{LoadedAgent, PlayerError, PlayerSpec, Source};
pub use secrets::{hide_secrets, without_secrets};
pub use training::{Labels, Script, Training};
pub use trust::TrustError;

pub use crate::uhp::Level;
pub use crate::uhp::client::{Fault, FaultKind, ListedOption, Stopwatch};
