//! The tables that say what a run tunes: some of our weights, or an engine's options.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{arena::PlayerSpec, formats::template::Params};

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
    /// The outside engine to tune, as `uhp:COMMAND`. In its arguments `{NAME}` is one value,
    /// `{params}` all of them and `{file}` the path of the filled-in template. A value that no
    /// placeholder reaches is sent by `options set`. Left out, the run tunes weights.
    pub command: Option<String>,
    /// Its parameters to tune, each with `name`, `start` and perhaps `low`, `high`, `step` and `fixed`.
    pub options: Vec<OptionConfig>,
    /// Parameters to tune with their starts, in the engine's own form, such as `queen:800,gates:2.5`.
    pub values: Option<String>,
    /// A file to read `values` from.
    pub values_file: Option<String>,
    /// The engine's working directory.
    pub directory: Option<String>,
    /// Its environment variables, whose values may have placeholders. A name with `{name}` in it
    /// is set once for each parameter, with `{value}` for its value.
    #[schema(value_type = Object)]
    pub env: BTreeMap<String, String>,
    /// A file with placeholders, of which `{file}` is a filled-in copy. Left out, that holds `{params}`.
    pub template: Option<String>,
    /// The template's contents, so that its file need not be read.
    pub template_text: Option<String>,
    pub params: Params,
}

impl EngineConfig {
    /// From `template`, or else from the command's `@template`.
    pub fn template_path(&self) -> Option<String> {
        self.template.clone().or_else(|| {
            let (engine, _) = PlayerSpec::of_engine(self.command.as_ref()?).ok()?;
            Some(engine.setup.template.as_ref()?.path.clone())
        })
    }

    /// The paths that are relative to the run file.
    pub fn paths(&mut self) -> impl Iterator<Item = &mut String> {
        [
            &mut self.values_file,
            &mut self.directory,
            &mut self.template,
        ]
        .into_iter()
        .flatten()
    }
}

/// A number to tune.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OptionConfig {
    pub name: String,
    /// It may be left to `engine.values`.
    pub start: Option<f64>,
    /// Left out, a bound lies twice the size of `start` away from it.
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Values are `low` plus a multiple of this; 1 for an option that takes whole numbers.
    pub step: Option<f64>,
    /// It is passed to the engine, but keeps its `start`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fixed: bool,
}
