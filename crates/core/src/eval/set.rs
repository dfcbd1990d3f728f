//! The sets of features that a player chooses between.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value as Json;

use super::file::FileError;
use super::{Feature, FeatureFile, table};
use crate::hive::{GameType, excerpt};

/// A selection of features. `docs/features.md` defines the built-in ones.
///
/// It parses from a name or from the text of a feature file. As a `String`, or through serde,
/// a file carries its whole definition; it displays as a short name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FeatureSet {
    /// Totals and per-bug counts, weighted apart for the player to move and the opponent.
    Classic,
    /// Seven metrics for each bug, scored exactly as Mzinga 0.16 does.
    Mzinga,
    /// The `mzinga` features and more, about the queens' safety and about pins.
    Rich,
    /// The `rich` features with a neural network beside them. [`super::Weights`] are always
    /// linear, so those that are asked for in this set are in the `rich` one.
    Network,
    /// What a feature file declares, alone or after one of the other sets.
    File(FeatureFile),
}

/// Text that names no feature set, or a fault in a feature file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ParseFeatureSetError(#[from] FileError);

impl FeatureSet {
    /// The built-in linear sets.
    pub const ALL: [FeatureSet; 3] = [FeatureSet::Classic, FeatureSet::Mzinga, FeatureSet::Rich];

    /// Every built-in set, the weakest first.
    pub const TUNABLE: [FeatureSet; 4] = [
        FeatureSet::Classic,
        FeatureSet::Mzinga,
        FeatureSet::Rich,
        FeatureSet::Network,
    ];

    /// The built-in set of this name, in any letter case.
    pub fn named(name: &str) -> Option<FeatureSet> {
        let mut sets = FeatureSet::TUNABLE.into_iter();
        sets.find(|set| set.to_string().eq_ignore_ascii_case(name.trim()))
    }

    /// The set of a model's linear weights.
    pub fn linear(&self) -> FeatureSet {
        match self {
            FeatureSet::Network => FeatureSet::Rich,
            FeatureSet::File(file) => FeatureSet::File(file.with_network(false)),
            linear => linear.clone(),
        }
    }

    /// The inverse of [`FeatureSet::linear`].
    pub fn with_network(&self) -> FeatureSet {
        match self {
            FeatureSet::File(file) => FeatureSet::File(file.with_network(true)),
            _ => FeatureSet::Network,
        }
    }

    pub fn has_network(&self) -> bool {
        self.base() == Some(FeatureSet::Network)
    }

    /// The built-in set that it is or extends.
    pub fn base(&self) -> Option<FeatureSet> {
        match self {
            FeatureSet::File(file) => file.base(),
            built_in => Some(built_in.clone()),
        }
    }

    pub fn file(&self) -> Option<&FeatureFile> {
        match self {
            FeatureSet::File(file) => Some(file),
            _ => None,
        }
    }

    /// The features of all game types. A [`super::Weights`] has one weight for each.
    pub fn features(&self) -> &[Feature] {
        match self {
            FeatureSet::Classic => &table::CLASSIC,
            FeatureSet::Mzinga => &table::MZINGA,
            FeatureSet::Rich | FeatureSet::Network => &table::RICH,
            FeatureSet::File(file) => file.features(),
        }
    }

    /// The place in [`FeatureSet::features`] of a name in any letter case.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.features()
            .iter()
            .position(|feature| feature.name.eq_ignore_ascii_case(name))
    }

    /// The features that apply to `game_type`.
    pub fn features_of(&self, game_type: GameType) -> impl Iterator<Item = &Feature> {
        self.features()
            .iter()
            .filter(move |feature| feature.applies_to(game_type))
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FeatureSet::Classic => f.pad("classic"),
            FeatureSet::Mzinga => f.pad("mzinga"),
            FeatureSet::Rich => f.pad("rich"),
            FeatureSet::Network => f.pad("network"),
            FeatureSet::File(file) => f.pad(&file.short_name()),
        }
    }
}

impl FromStr for FeatureSet {
    type Err = ParseFeatureSetError;

    fn from_str(text: &str) -> Result<FeatureSet, ParseFeatureSetError> {
        match FeatureSet::named(text) {
            Some(set) => Ok(set),
            None if text.contains(['=', '{']) => Ok(FeatureSet::File(FeatureFile::parse(text)?)),
            None => Err(FileError::NoSuchSet(excerpt(text)).into()),
        }
    }
}

impl From<FeatureSet> for String {
    fn from(set: FeatureSet) -> String {
        match set {
            FeatureSet::File(file) => file.to_json().to_string(),
            built_in => built_in.to_string(),
        }
    }
}

impl TryFrom<String> for FeatureSet {
    type Error = ParseFeatureSetError;

    fn try_from(text: String) -> Result<FeatureSet, ParseFeatureSetError> {
        text.parse()
    }
}

impl Serialize for FeatureSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            FeatureSet::File(file) => file.to_json().serialize(serializer),
            built_in => serializer.collect_str(built_in),
        }
    }
}

impl<'de> Deserialize<'de> for FeatureSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<FeatureSet, D::Error> {
        // Formats that do not describe themselves have a string here.
        let written = if deserializer.is_human_readable() {
            Json::deserialize(deserializer)?
        } else {
            Json::String(String::deserialize(deserializer)?)
        };
        match written {
            Json::String(text) => text.parse().map_err(de::Error::custom),
            Json::Object(_) => FeatureFile::from_json(written)
                .map(FeatureSet::File)
                .map_err(de::Error::custom),
            _ => Err(de::Error::custom(
                "expected the name of a feature set, or the contents of a feature file",
            )),
        }
    }
}
