//! The tables that say what a run tunes: some of our weights, or an engine's options.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Which weights are tuned. A pattern is a feature's name, in which `*` stands for anything.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WeightsConfig {
    /// Patterns for the weights to tune. All others keep their value in the first start.
    pub tune: Vec<String>,
    /// Patterns for weights that keep their value in the first start, even if `tune` has them.
    pub freeze: Vec<String>,
    /// For each pattern, the `low` and `high` that its weights stay within, in the units of
    /// the first start.
    #[schema(value_type = Object)]
    pub bounds: BTreeMap<String, Bounds>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// An outside engine whose options are tuned, in place of our weights.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EngineConfig {
    /// The outside engine to tune, as `uhp:COMMAND`. Left out, the run tunes weights.
    pub command: Option<String>,
    /// Its options to tune, each with `name`, `start`, `low`, `high` and perhaps `step`.
    pub options: Vec<OptionConfig>,
}

/// A numeric option of an engine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OptionConfig {
    pub name: String,
    pub start: f64,
    pub low: f64,
    pub high: f64,
    /// Values are `low` plus a multiple of this; 1 for an option that takes whole numbers.
    pub step: Option<f64>,
}
