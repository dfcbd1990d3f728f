//! Weights in and out.
//!
//! Each format has a file with its reader and its writer. A new one is registered in
//! [`format::FORMATS`] and, if it is read too, recognised in [`WeightsFile::parse`].

mod blocks;
mod config;
mod convert;
mod csv;
mod csv_layout;
pub(super) mod export;
pub(crate) mod feature_file;
mod file;
mod filled;
pub(super) mod format;
mod json;
mod load;
mod merge;
mod options;
mod profile;
mod single;
#[cfg(test)]
mod tests;
mod tuned;
mod xml;

pub(crate) use convert::{ConvertModelError, convert_model};
pub use file::{Loaded, WeightsError, WeightsFile};
pub use load::load;
pub(crate) use load::{is_built_in, load_starts, weights_files_in};
pub(crate) use options::OptionValues;
pub(crate) use tuned::{Tuned, Values};
pub(crate) use xml::check_xml;

use hivetune_core::model_file::{MAX_BYTES as MAX_WEIGHTS_BYTES, names};

/// What is wrong inside a file, and where. [`WeightsError`] adds the name of the file.
type Problem = String;
