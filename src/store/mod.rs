//! The record, in SQLite. All SQL lives here.
//!
//! One [`Store`] owns a data folder and is its only writer; every change is made
//! in a [`Write`] transaction. Any number of [`Reader`]s work beside it.

mod agents;
mod backup;
mod caches;
mod champions;
pub mod codec;
mod contests;
mod database;
mod engines;
mod error;
mod feature_files;
mod games;
mod generations;
mod ids;
mod individuals;
mod inspect;
mod jobs;
mod ladder;
mod matches;
mod networks;
mod open;
mod purge;
pub mod query;
mod read_only;
mod reader;
mod room;
mod rows;
mod runs;
mod write;

pub use backup::backup;
pub use contests::NewContest;
pub use error::StoreError;
pub use games::{PlayedPair, StoredPair};
pub use generations::{Generation, OpeningResult, Rating, Spread};
pub use ids::{
    ContestId, ContestKind, IndividualId, JobId, JobKind, LogKind, MAX_PAIRS, Role, RunId, RunState,
};
pub use individuals::{Individual, NewIndividual};
pub use jobs::JobRow;
pub use matches::{MatchRow, NewMatch};
pub use open::Store;
pub use reader::Reader;
pub use room::DiskUse;
pub use rows::ContestRow;
pub use runs::{NewRun, StoredBook};
pub use write::{Write, now};
