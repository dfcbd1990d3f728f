//! `--features`, which names a built-in set or a file.

use std::{path::PathBuf, str::FromStr};

use crate::{
    eval::FeatureSet,
    formats::{WeightsError, feature_file},
};

#[derive(Clone)]
pub enum SetChoice {
    Set(FeatureSet),
    File(PathBuf),
}

impl FromStr for SetChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if feature_file::is_a_path(text) {
            return Ok(Self::File(text.into()));
        }
        let set = text.parse().map(Self::Set);
        set.map_err(|error| format!("{error}, or a feature file such as terms.toml"))
    }
}

impl SetChoice {
    pub fn open(&self) -> Result<FeatureSet, WeightsError> {
        match self {
            Self::Set(set) => Ok(set.clone()),
            Self::File(path) => feature_file::open(path),
        }
    }

    /// Of a flag that may be left out.
    pub fn open_if_any(choice: &Option<Self>) -> Result<Option<FeatureSet>, WeightsError> {
        choice.as_ref().map(Self::open).transpose()
    }
}
