//! Runs: their settings, their generation loop, and the service that keeps many going.
//!
//! A run is a function of its settings and seed. Every step first looks in the store for
//! what it has done already, so starting, resuming and recovering are one path.

mod access;
mod builds;
pub mod config;
mod context;
mod engine_files;
mod entry;
mod evolution;
mod fitting;
pub mod identity;
mod lineup;
mod matches;
mod news;
mod parameters;
mod players;
mod preparation;
mod schedule;
mod service;
mod session;
mod subject;
mod supervisor;

pub use access::Access;
pub use config::{ConfigError, RunConfig, RunFile, StopConfig};
pub use matches::{MatchConfig, PreparedMatch, SprtConfig};
pub use news::{Activity, Event, EventKind, Live};
pub use parameters::ParameterReport;
pub use players::FoundPlayer;
pub use service::{Change, Duplicate, Extension, Form, Limits, MatchChange, Service, ServiceError};
pub use subject::{ChampionNames, SubjectKind};
