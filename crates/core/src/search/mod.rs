//! Alpha-beta search with iterative deepening and quiescence.
//!
//! ```
//! use hivetune_core::eval::{Evaluator, FeatureSet, Weights};
//! use hivetune_core::hive::Board;
//! use hivetune_core::search::{Limits, Searcher};
//!
//! let mut board: Board = "Base;InProgress;White[2];wS1;bG1 -wS1".parse()?;
//! let evaluator = Evaluator::new(&Weights::hand(FeatureSet::Mzinga), board.game_type());
//! let found = Searcher::new().search(&mut board, &evaluator, Limits::depth(3, 2), &mut || false);
//! assert!(board.is_legal(found.unwrap().best));
//!
//! let limits = Limits::nodes(5000, 2).selective();
//! let found = Searcher::new().search(&mut board, &evaluator, limits, &mut || false).unwrap();
//! assert_eq!(found.line()[0], found.best);
//! # Ok::<(), hivetune_core::hive::GameStringError>(())
//! ```
//!
//! An exact search to a fixed depth has the value that plain minimax has. A selective one skips
//! unpromising moves. The module uses [`crate::hive`] and [`crate::eval`], and no clock: the
//! caller says when to stop.

mod exact;
mod found;
mod limits;
mod line;
mod ordering;
mod proof;
mod root;
#[doc(hidden)]
pub mod samples;
mod search_score;
mod selective;
mod statics;
mod table;
mod thread;
mod tree;

pub use crate::eval::Score;
pub use found::Found;
pub use limits::SearchKind;
pub use limits::{Limits, MAX_DEPTH, MAX_QUIESCENCE};
pub use root::Extras;
pub use root::Searcher;
#[doc(hidden)]
pub use samples::signature;
#[doc(hidden)]
pub use search_score::SearchScore;
