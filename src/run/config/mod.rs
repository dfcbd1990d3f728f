//! The run file. The doc comments on its keys are shown by the API and the dashboard.

mod auto;
pub mod defaults;
mod frugal;
pub mod keys;
mod parse;
mod plan;
mod search;
mod source;
mod tables;
#[cfg(test)]
mod tests;
mod tuned;

use std::path::Path;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use auto::AutoKey;
pub use parse::parse_json;
pub use plan::{MAX_NAME_CHARS, MAX_YARDSTICKS, Plan, check_file_name, check_name, within};
pub use search::SearchConfig;
pub use source::PlayerSource;
pub use tables::{
    ChallengeConfig, FitConfig, NetworkConfig, ProofConfig, StopConfig, TournamentConfig,
    TournamentFormat,
};
pub use tuned::{Bounds, EngineConfig, OptionConfig, WeightsConfig};

use crate::{
    arena::{PlayerSpec, Search, Source},
    eval::FeatureSet,
    evolve,
    hive::GameType,
    openings,
    search::SearchKind,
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
    // Only a run that was stored before there was a schedule has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto: Option<Vec<AutoKey>>,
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
    #[serde(skip)]
    pub unset: frugal::Unset,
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
    /// Fills in an engine run's own defaults, and the search limits, whose defaults depend on the
    /// table that they are in.
    pub fn complete(self) -> Self {
        let mut config = self.with_engine_defaults().with_searches();
        config.keep_auto_only_for_defaults(&Self::default().with_searches());
        config
    }

    fn with_searches(mut self) -> Self {
        if !self.margins.is_empty() {
            self.search = self.search.or(defaults::search_for_margins().into());
            self.proof.search = self.proof.search.or(self.search);
        }
        self.search = self.search.or(defaults::selection_search().into());
        self.challenge.search = self.challenge.search.or(self.search);
        self.proof.search = self.proof.search.or(Search::STANDARD.into());
        self
    }

    /// Takes the files that the settings name to be relative to `folder`.
    pub fn relative_to(mut self, folder: &Path) -> Self {
        let rebase = |path: &mut String| *path = folder.join(&*path).display().to_string();
        for source in self.start.iter_mut().chain(&mut self.proof.yardsticks) {
            if let PlayerSource::Name(name) = source
                && name
                    .parse()
                    .is_ok_and(|it: PlayerSpec| matches!(it.source, Source::Path(_)))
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

    /// Whether the run fits a model to its games. Linear fits suit only the genetic algorithm.
    pub fn learns(&self) -> bool {
        let has_a_use = self.features.has_network() || self.evolution.takes_immigrants();
        let tunes_weights = self.engine.command.is_none() && self.margins.is_empty();
        self.fit.every > 0 && tunes_weights && has_a_use
    }

    /// Whether anything but a command would end the run.
    pub fn has_an_end(&self) -> bool {
        self.generations.is_some() || self.stop != StopConfig::default()
    }

    /// Whether the two differ only in what can be changed while a run goes on.
    /// A run from before there was a schedule is like any that differs only in `auto`.
    /// An engine run keeps the defaults that it began with, whatever its budget has become.
    pub fn plays_like(&self, other: &Self) -> bool {
        let budgets = [None, Some(frugal::Budget::Few), Some(frugal::Budget::Many)];
        let mut others = budgets
            .into_iter()
            .map(|it| other.clone().with_defaults_for(it));
        others.any(|other| self.has_the_games_of(&other))
    }

    fn has_the_games_of(&self, other: &Self) -> bool {
        let fixed = |config: &Self| Self {
            name: String::new(),
            generations: None,
            stop: StopConfig::default(),
            share: 1,
            keep_moves: None,
            ..config.clone().complete()
        };
        let (ours, mut theirs) = (fixed(self), fixed(other));
        theirs.auto = theirs.auto.filter(|_| ours.auto.is_some());
        ours.with_searches_of_its_version() == theirs.with_searches_of_its_version()
    }

    /// A run from before there was a schedule had only the exact search, also on a clock.
    pub fn with_searches_of_its_version(mut self) -> Self {
        let mut searches = [
            &mut self.search,
            &mut self.challenge.search,
            &mut self.proof.search,
        ];
        if self.auto.is_none() && searches.iter().any(|it| it.time.is_some()) {
            for search in &mut searches {
                search.kind.get_or_insert(SearchKind::Exact);
            }
        }
        self
    }

    pub fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}
