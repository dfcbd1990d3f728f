//! The features of a run, which an opening's own rules can ask about.

use super::condition::{Feature, Kind, Value};
use super::features::bug_names;
use super::rules::Subject;
use crate::eval::FeatureSet;
use crate::hive::{Bug, GameType};

/// The run or match that a book is asked to serve.
#[derive(Clone, Debug, PartialEq)]
pub struct Context {
    pub game_type: GameType,
    /// A match has no feature set.
    pub features: Option<FeatureSet>,
}

impl Subject for Context {
    const FEATURES: &'static [Feature<Self>] = &[
        Feature {
            name: "game_type",
            kind: Kind::Names(|name| match name.parse::<GameType>() {
                Ok(game_type) => Ok(game_type.to_string()),
                Err(error) => Err(error.to_string()),
            }),
            value: |run| Value::Names(vec![run.game_type.to_string()]),
        },
        Feature {
            name: "expansions",
            kind: Kind::Names(|name| match name.parse::<Bug>() {
                Ok(bug) if !GameType::BASE.has(bug) => Ok(bug.name().to_owned()),
                _ => Err(format!("{name:?} is not Mosquito, Ladybug or Pillbug")),
            }),
            value: |run| bug_names(run.game_type.bugs().filter(|&bug| !GameType::BASE.has(bug))),
        },
        Feature {
            name: "features",
            kind: Kind::Names(|name| match name.parse::<FeatureSet>() {
                Ok(set) => Ok(set.to_string()),
                Err(error) => Err(error.to_string()),
            }),
            value: |run| Value::Names(run.features.iter().map(ToString::to_string).collect()),
        },
    ];
}
