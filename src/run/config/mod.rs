//! A run's settings. What the user wrote is a [`RunFile`], which resolves to a [`RunConfig`] with a
//! value for every key. A [`Plan`] is that, checked, with its subject.
//!
//! The doc comments on the keys are shown by the API and the dashboard.

mod auto;
pub mod defaults;
pub mod keys;
mod plan;
mod run_file;
mod schemas;
mod search;
mod source;
mod tables;
#[cfg(test)]
mod tests;
mod tuned;
mod typed;

use std::path::Path;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use auto::AutoKey;
pub use plan::{MAX_NAME_CHARS, MAX_YARDSTICKS, Plan, check_file_name, check_name, within};
pub use run_file::RunFile;
pub use search::SearchConfig;
pub use source::PlayerSource;
pub use tables::{
    ChallengeConfig, FitConfig, NetworkConfig, ProofConfig, StopConfig, TournamentConfig,
    TournamentFormat,
};
pub use tuned::{Bounds, EngineConfig, OptionConfig, WeightsConfig};
pub use typed::parse_json;

use crate::{
    arena::{PlayerSpec, Source},
    eval::FeatureSet,
    evolve,
    hive::GameType,
    openings,
};

/// A run's settings. Every key has a default, and an unknown key is an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RunConfig {
    /// What the run is called in lists and in exported files.
    #[schema(min_length = 1, max_length = 100)]
    pub name: String,
    /// `Base`, or `Base+` and any of M (Mosquito), L (Ladybug) and P (Pillbug).
    #[schema(value_type = String)]
    pub game_type: GameType,
    /// The set of features whose weights are tuned. It may also be a feature file: its path, in
    /// a run file, or its contents.
    #[schema(value_type = String)]
    pub features: FeatureSet,
    /// The same settings and seed give the same champion.
    pub seed: u64,
    /// Finish after this many generations. Left out, the run goes on until it is stopped.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub generations: Option<u32>,
    /// The players that seed the population. The first is champion until it is beaten.
    pub start: Vec<PlayerSource>,
    /// This run's share of the workers' time, against the shares of other runs.
    #[schema(minimum = 1, maximum = 1000)]
    pub share: u32,
    /// A game that reaches this many plies, its opening included, is a draw.
    #[schema(minimum = 20, maximum = 2000)]
    pub max_plies: u32,
    /// Drop the moves of tournament and challenge games that are more than this many
    /// generations old, and that no fit still needs. Results stay. Left out, all moves are kept.
    pub keep_moves: Option<u32>,
    /// The keys that the run chooses by itself as it goes, whatever value is shown for them.
    /// Left out, it is those of the default list that the run file does not set.
    pub auto: Vec<AutoKey>,
    /// Patterns for the selective search's margins to tune, such as `["*"]`. If there are any,
    /// the weights stay those of the first start.
    pub margins: Vec<String>,
    pub stop: StopConfig,
    pub search: SearchConfig,
    pub weights: WeightsConfig,
    pub network: NetworkConfig,
    pub engine: EngineConfig,
    pub evolution: evolve::Settings,
    pub fit: FitConfig,
    pub tournament: TournamentConfig,
    pub challenge: ChallengeConfig,
    pub proof: ProofConfig,
    pub openings: openings::Settings,
}

/// What is wrong with one setting.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{field}{}{message}", if field.is_empty() { "" } else { ": " })]
pub struct ConfigError {
    /// Such as `search.depth` or `start[1]`. Empty if the fault is the whole file's.
    pub field: String,
    pub message: String,
}

impl ConfigError {
    pub fn new(field: impl Into<String>, message: impl ToString) -> Self {
        Self {
            field: field.into(),
            message: message.to_string(),
        }
    }
}

impl RunConfig {
    /// The settings that a run file in TOML means, which may name no feature file.
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
        RunFile::from_toml(text)?.resolve()
    }

    pub fn from_toml_in(text: &str, folder: &Path) -> Result<Self, ConfigError> {
        RunFile::from_toml_in(text, folder)?.resolve()
    }

    pub fn from_json(bytes: &[u8]) -> Result<Self, ConfigError> {
        RunFile::from_json(bytes)?.resolve()
    }

    /// Takes the files that the settings name to be relative to `folder`.
    pub fn relative_to(mut self, folder: &Path) -> Self {
        let rebase = |path: &mut String| *path = folder.join(&*path).display().to_string();
        for source in self.start.iter_mut().chain(&mut self.proof.yardsticks) {
            if let PlayerSource::Name(name) = source
                && name
                    .parse()
                    .is_ok_and(|spec: PlayerSpec| matches!(spec.source, Source::Path(_)))
            {
                rebase(name);
            }
        }
        if let Some(openings::BookSource::Path(path)) = &mut self.openings.book {
            rebase(path);
        }
        self.engine.paths().for_each(rebase);
        self
    }

    /// Whether anything but a command would end the run.
    pub fn has_an_end(&self) -> bool {
        self.generations.is_some() || self.stop != StopConfig::default()
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}
