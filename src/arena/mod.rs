//! Players, one game, and one game pair.
//!
//! The board knows the rules; the arena ends games, by the ply limit and by forfeit too.

mod batch;
mod check;
mod cpu;
mod engine_spec;
mod engines;
mod game;
mod limit;
mod pair;
mod play;
mod player;
#[cfg(test)]
mod tests;

pub use batch::play_in_order;
pub use cpu::thread_time;
pub use engine_spec::EngineSpec;
pub use game::{Ending, Game};
pub use limit::{Limit, Search, parse_seconds};
pub use pair::{DEFAULT_MAX_PLIES, Pair, PairResult};
pub use play::{Arena, PlayError};
pub use player::Player;

pub use crate::uhp::client::{Fault, FaultKind};
