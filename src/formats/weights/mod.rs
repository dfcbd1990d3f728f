//! Weights in and out.
//!
//! Each format has a file with its reader and its writer. A new one is registered in
//! [`format::FORMATS`] and, if it is read too, recognised in [`WeightsFile::parse`].

mod blocks;
mod champion;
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
mod names;
mod network;
mod number;
mod options;
mod profile;
mod single;
#[cfg(test)]
mod tests;
mod toml;
mod tuned;
mod xml;

pub(crate) use convert::convert_model;
pub(crate) use file::LoadedModel;
pub use file::{Loaded, WeightsError, WeightsFile};
pub use load::load;
pub(crate) use load::{is_built_in, load_model, load_starts, weights_files_in};
pub(crate) use number::DecimalMark;
pub(crate) use options::OptionValues;
pub(crate) use tuned::{Tuned, Values};
pub(crate) use xml::check_xml;

use super::text::MEGABYTE;

/// Nearly twice the size of the largest network's file.
const MAX_WEIGHTS_BYTES: u64 = 4 * MEGABYTE;

/// What is wrong inside a file, and where. [`WeightsError`] adds the name of the file.
type Problem = String;
