//! From a name or a path to a model.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{MAX_BYTES, ModelFile, ModelFileError};
use crate::eval::{FeatureSet, Model, Weights};
use crate::hive::GameType;

/// Why a model could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    Invalid {
        path: PathBuf,
        cause: ModelFileError,
    },
    #[error("{file} is not a JSON weights file; `hivetune export --from {file} --out model.json` converts it", file = path.display())]
    OtherFormat { path: PathBuf },
}

impl Model {
    /// Loads `champion`, which is the strongest built-in model for `game_type`, or `hand`, or
    /// the weights file or feature file at a path.
    pub fn load(name_or_path: impl AsRef<Path>, game_type: GameType) -> Result<Model, LoadError> {
        let path = name_or_path.as_ref();
        if path.as_os_str().eq_ignore_ascii_case("champion") {
            Ok(Model::champion(game_type))
        } else if path.as_os_str().eq_ignore_ascii_case("hand") {
            Ok(Weights::hand(FeatureSet::Mzinga).into())
        } else {
            Ok(ModelFile::open(path)?.model)
        }
    }
}

impl ModelFile {
    /// Reads a weights file in JSON, or a feature file if the name ends in `.toml`.
    pub fn open(path: impl AsRef<Path>) -> Result<ModelFile, LoadError> {
        let path = path.as_ref().to_owned();
        let mut bytes = Vec::new();
        let read =
            File::open(&path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if let Err(cause) = read {
            return Err(LoadError::Read { path, cause });
        }
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let has_extension = |wanted| {
            path.extension()
                .is_some_and(|found| found.eq_ignore_ascii_case(wanted))
        };
        let parsed = if bytes.len() as u64 > MAX_BYTES {
            Err(ModelFileError::TooLarge)
        } else if has_extension("toml") {
            ModelFile::parse_feature_file(&text)
        } else if has_extension("xml") || has_extension("csv") {
            return Err(LoadError::OtherFormat { path });
        } else {
            ModelFile::parse(&text)
        };
        parsed.map_err(|cause| LoadError::Invalid { path, cause })
    }
}
