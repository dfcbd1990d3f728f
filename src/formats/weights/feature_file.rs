//! Opens a feature file that is named where a set of features belongs.

use std::path::Path;

use super::file::{Contents, WeightsError, WeightsFile};
use crate::eval::{FeatureFile, FeatureSet, MOST_FILE_BYTES};
use crate::formats::text;

/// Whether a user who wrote this where a set belongs meant a file.
pub fn is_a_path(text: &str) -> bool {
    FeatureSet::named(text).is_none()
        && text.contains(['.', '/', '\\'])
        && !text.contains(['\n', '{'])
}

/// The set of a feature file, or the one that a weights file in JSON carries.
pub fn open(path: &Path) -> Result<FeatureSet, WeightsError> {
    let name = path.to_string_lossy();
    if path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        && path.is_file()
        && let Contents::Single(single) = WeightsFile::open(&name)?.contents
    {
        return Ok(single.model.set());
    }
    // UTF-16 takes twice the room.
    let text = text::read(path, 2 * MOST_FILE_BYTES as u64);
    let text = text.map_err(|error| WeightsError(error.to_string()))?;
    let file = FeatureFile::parse(&text).map_err(|error| WeightsError::new(&name, error))?;
    Ok(FeatureSet::File(file))
}
