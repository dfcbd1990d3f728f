//! A model as a file, and the models that are built in. `docs/file-formats.md` has the format.

mod champion;
mod json;
mod load;
#[doc(hidden)]
pub mod names;
mod network;

use serde_json::Value;

use crate::eval::{FeatureFile, FeatureSet, Model, NetworkError, Weight, Weights};
use crate::hive::{GameType, ParseGameTypeError};
pub use load::LoadError;
pub use names::WeightError;

/// Nearly twice the size of the largest network's file.
pub const MAX_BYTES: u64 = 4 << 20;

/// What a weights file holds.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelFile {
    pub model: Model,
    /// The game type that it was made for. It can play the others too.
    pub game_type: Option<GameType>,
    /// Where the model is from and how strong it was found to be: any JSON, or null.
    pub provenance: Value,
}

/// What is wrong inside a weights file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelFileError {
    #[error("the file is larger than the limit of {} MB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("format is {0}, but this version of hivetune reads formats 1 to {latest}", latest = json::VERSION)]
    Version(f64),
    /// It is not JSON, or a value is of the wrong kind. `field` is empty for the whole file.
    #[error("{field}{}{cause}", if field.is_empty() { "" } else { ": " })]
    Syntax { field: String, cause: String },
    #[error("game_type: {0}")]
    GameType(ParseGameTypeError),
    #[error(transparent)]
    Weight(#[from] WeightError),
    #[error("features is {0}, but the file has a network")]
    UnexpectedNetwork(FeatureSet),
    #[error("features is {0}, but there is no network")]
    MissingNetwork(FeatureSet),
    #[error("network.data is not base 64: {0}")]
    Base64(String),
    #[error("network.data is damaged: its SHA-256 is not network.sha256")]
    Damaged,
    #[error("network.data: {0}")]
    Network(NetworkError),
    #[error("a feature file can play only if it has [weights]; fit or tune it first")]
    NoWeights,
}

impl ModelFile {
    /// A file with no provenance, for any game type.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            game_type: None,
            provenance: Value::Null,
        }
    }

    /// Reads the JSON of any version of the file.
    pub fn parse(text: &str) -> Result<Self, ModelFileError> {
        if text.len() as u64 > MAX_BYTES {
            return Err(ModelFileError::TooLarge);
        }
        json::read(text)
    }

    /// Reads a feature file as a player, with the starting weights that it gives.
    pub fn parse_feature_file(text: &str) -> Result<Self, ModelFileError> {
        let file = FeatureFile::parse(text).map_err(|error| ModelFileError::Syntax {
            field: String::new(),
            cause: error.to_string(),
        })?;
        let weights = Weights::hand(FeatureSet::File(file));
        if weights
            .values()
            .iter()
            .all(|&weight| weight == Weight::default())
        {
            return Err(ModelFileError::NoWeights);
        }
        Ok(Self::new(weights.into()))
    }

    /// The text of the file. It has only the weights that apply to its game type.
    pub fn to_json(&self) -> String {
        json::write(self)
    }
}
