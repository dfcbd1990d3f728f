//! What the API and the exports read.
//!
//! No query here may grow slow as games pile up: totals come from the rows that
//! the writer keeps up, and games are reached only through ranges of an index.

mod contests;
mod events;
mod games;
mod generations;
mod individuals;
mod ladder;
mod lane;
mod listing;
mod matches;
mod openings;
mod recent;
mod runs;
mod search;
mod sizes;
mod tuning_time;
mod values;

pub use contests::{ContestSummary, Narrowing};
pub use events::LogEntry;
pub use games::{GameEnding, GameOutcome, GameRow, GameSource};
pub use generations::Generation;
pub use individuals::{Individual, IndividualFilter, Meeting};
pub use listing::{Listed, Page};
pub use matches::MatchSummary;
pub use openings::{OpeningOrder, OpeningResults};
pub use recent::Recent;
pub use search::{GameFilter, PlayerResult};
pub use values::{Elo, MaybeElo, OpeningKey, Time, Who};

pub use super::ladder::*;
pub use super::rows::{Reign, RunRow};
