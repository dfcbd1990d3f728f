//! The evaluator: a position's score is a sum of feature × weight, to which a [`Model`] may add
//! the output of a [`Network`].
//!
//! ```
//! use hivetune_core::eval::{FeatureSet, Weights};
//! use hivetune_core::hive::Board;
//!
//! let board: Board = "Base;InProgress;Black[2];wS1;bG1 -wS1;wQ wS1-".parse()?;
//! let hand = Weights::hand(FeatureSet::Mzinga);
//! // White's queen has one neighbour, and White has 20 moves to Black's 15.
//! assert_eq!(hand.score(&board), -100.0 + 20.0 - 15.0);
//! # Ok::<(), hivetune_core::hive::GameStringError>(())
//! ```
//!
//! The module uses only [`crate::hive`].

mod evaluator;
mod exact;
mod explanation;
mod feature;
mod file;
pub mod margins;
mod meter;
mod model;
mod nearest;
mod network;
#[doc(hidden)]
pub mod pattern;
mod policy;
mod score;
mod set;
mod sums;
mod swing;
mod table;
mod weights;

#[doc(hidden)]
pub use evaluator::Appraisal;
pub use evaluator::Evaluator;
pub use exact::Term;
pub use feature::Feature;
pub use file::FeatureFile;
#[doc(hidden)]
pub use file::MOST_FILE_BYTES;
pub use margins::Margins;
pub use meter::Meter;
pub use model::Model;
#[doc(hidden)]
pub use model::ModelRef;
pub use network::{Network, NetworkError, NetworkId};
pub use policy::Policy;
pub use score::Score;
pub use set::{FeatureSet, ParseFeatureSetError};
pub(crate) use sums::Sums;
pub use weights::{Weight, Weights};

/// No file may hold a larger weight, so that no sum of them overflows.
pub const LARGEST_WEIGHT: f64 = 1e100;
#[doc(hidden)]
pub use nearest::nearest_name;
