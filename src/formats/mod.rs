//! Files in and out: weights, game records, books and tables.
//!
//! The public part reads weights in any of the formats: see [`load`].

pub(crate) mod atomic;
pub(crate) mod book;
pub(crate) mod command_line;
pub(crate) mod data_folder;
pub(crate) mod engine_values;
pub(crate) mod lines;
pub(crate) mod records;
pub(crate) mod table;
pub(crate) mod template;
pub(crate) mod terminal;
pub(crate) mod text;
mod weights;

pub(crate) use weights::export::{LadderPlace, Provenance};
pub(crate) use weights::feature_file;
pub(crate) use weights::format::{FORMATS, Format};
pub(crate) use weights::{
    ConvertModelError, OptionValues, Tuned, Values, check_xml, convert_model, is_built_in,
    load_starts, weights_files_in,
};
pub use weights::{Loaded, WeightsError, WeightsFile, load};
