//! The evaluator: a position's score is a sum of feature × weight. Within the crate, the
//! output of a network can be added to it.
//!
//! ```
//! use hivetune::eval::{FeatureSet, Weights};
//! use hivetune::hive::Board;
//!
//! let board: Board = "Base;InProgress;Black[2];wS1;bG1 -wS1;wQ wS1-".parse()?;
//! let hand = Weights::hand(FeatureSet::Mzinga);
//! // White's queen has one neighbour, and White has 20 moves to Black's 15.
//! assert_eq!(hand.score(&board), -100.0 + 20.0 - 15.0);
//! # Ok::<(), hivetune::hive::GameStringError>(())
//! ```
//!
//! The module uses only [`crate::hive`].

mod evaluator;
mod exact;
mod explanation;
mod feature;
mod file;
pub(crate) mod margins;
mod meter;
mod model;
mod nearest;
mod network;
pub(crate) mod pattern;
mod score;
mod set;
mod swing;
mod table;
mod weights;

pub(crate) use evaluator::Appraisal;
pub use evaluator::Evaluator;
pub use exact::Term;
pub use feature::Feature;
pub use file::FeatureFile;
pub(crate) use file::MOST_FILE_BYTES;
pub(crate) use margins::Margins;
pub(crate) use meter::Meter;
pub(crate) use model::{Model, ModelRef};
pub(crate) use network::{Network, NetworkId};
pub use score::Score;
pub use set::{FeatureSet, ParseFeatureSetError};
pub use weights::{Weight, Weights};

/// No file may hold a larger weight, so that no sum of them overflows.
pub(crate) const LARGEST_WEIGHT: f64 = 1e100;
pub(crate) use nearest::nearest_name;
