//! What a run tunes: linear weights, a network, the search's margins or an outside engine. Pure.
//!
//! A [`Subject`] is made once from a run's settings, and answers all that differs between them.
//! [`SubjectKind::of`] is the only place that asks which one the settings mean.

mod engine;
mod engine_defaults;
mod engine_options;
mod linear;
mod margins;
mod network;
mod options;
mod patterns;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::config::{ConfigError, EngineConfig, RunConfig, RunFile};
use crate::{
    arena::{Agent, EngineSpec, OwnSearch, Player, Search},
    eval::{FeatureSet, Model, Weights},
    evolve::{Gene, Meaning, Strategy},
    formats,
    hive::GameType,
};
use engine_options::EngineOptions;
pub use network::PROOF_NODES;
pub use options::{OptionTable, TunedOption};

/// What a run tunes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SubjectKind {
    Linear,
    Network,
    Margins,
    Engine,
}

impl SubjectKind {
    fn of(settings: &RunConfig) -> Self {
        if !settings.margins.is_empty() {
            Self::Margins
        } else if settings.engine != EngineConfig::default() {
            Self::Engine
        } else if settings.features.has_network() {
            Self::Network
        } else {
            Self::Linear
        }
    }
}

/// Gives the keys that `file` leaves out their defaults for the subject, where it has its own.
pub fn apply_defaults(settings: &mut RunConfig, file: &RunFile) {
    match SubjectKind::of(settings) {
        SubjectKind::Linear => {}
        SubjectKind::Network => network::apply_defaults(settings, file),
        SubjectKind::Margins => margins::apply_defaults(settings),
        SubjectKind::Engine => engine_defaults::apply(settings, file),
    }
}

/// The files that `[engine]` names must have been read.
pub fn of(settings: &RunConfig) -> Result<Arc<dyn Subject>, ConfigError> {
    Ok(match SubjectKind::of(settings) {
        SubjectKind::Linear => Arc::new(linear::Linear::new(settings)?),
        SubjectKind::Network => Arc::new(network::Network::new(settings)?),
        SubjectKind::Margins => Arc::new(margins::SearchMargins::new(settings)?),
        SubjectKind::Engine => Arc::new(engine::Engine::new(settings)?),
    })
}

/// The methods that have a body suit a subject whose players are built-in models.
pub trait Subject: Send + Sync {
    fn kind(&self) -> SubjectKind;

    // Genes

    fn genome(&self) -> &Genome;

    /// The values that are tuned, as a player has them. `None` for a player of another kind.
    fn values_of(&self, agent: &Agent) -> Option<Vec<f64>>;

    /// The player that `genes` stand for. `base` is the latest fit, or else the first start.
    fn player(&self, genes: &[f64], base: Option<&Model>) -> Agent;

    /// The values, if they are named numbers with ranges.
    fn parameters(&self) -> Option<&OptionTable> {
        None
    }

    /// The set of the players' linear weights, if they have any.
    fn features(&self) -> Option<&FeatureSet>;

    /// The linear weights that some values are, if they are weights.
    fn weights(&self, _values: &[f64]) -> Option<Weights> {
        None
    }

    /// The size that a population's values have in common, against which their spread is judged.
    fn size_of(&self, _centre: &[f64]) -> f64 {
        1.0
    }

    // The players that a run begins with

    /// The player at 0 Elo, and its name.
    fn hand(&self) -> (&'static str, Agent) {
        ("hand", Weights::hand(FeatureSet::Mzinga).into())
    }

    /// The start that `hand` stands for, and its name, which tells a feature file's own starting
    /// weights from the real `hand`.
    fn default_start(&self) -> (&'static str, Agent) {
        let Some(set) = self.features() else {
            return self.hand();
        };
        let start = Model::from(Weights::hand(set.clone()));
        let name = if is_hand(&start) {
            "hand"
        } else {
            "the feature file's weights"
        };
        (name, start.into())
    }

    /// A model as a start.
    fn start_from(&self, model: &Model) -> Result<Model, StartError> {
        let set = self.features().ok_or(StartError::NoEngine)?;
        Ok(formats::convert_model(model, set.clone())?)
    }

    /// The first start is champion as it is, so it has to be a player that the run could breed.
    fn check_first_start(&self, _start: &Agent) -> Result<(), StartError> {
        Ok(())
    }

    /// Whether the starts are the first population. If not, it varies the first start.
    fn breeds_from_starts(&self) -> bool {
        true
    }

    /// The settings of the search that every individual has for itself.
    fn own_search(&self) -> OwnSearch {
        OwnSearch::default()
    }

    /// The outside engine that the individuals run, at two settings of its values.
    fn engines(&self) -> Vec<EngineSpec> {
        Vec::new()
    }

    /// The players to try before any game, which would fail later if they fail now.
    fn probes(&self, _searches: &[Search]) -> Vec<Probe> {
        Vec::new()
    }

    // Learning and the schedule

    /// There is one if the run fits models to its games.
    fn learner(&self) -> Option<&dyn Learner> {
        None
    }

    fn pacing(&self) -> Pacing;

    // Exports and words

    /// The names of the export formats that hold all that the run changes.
    fn formats(&self) -> Vec<&'static str>;

    /// Such as `rich weights`.
    fn in_words(&self) -> String;

    /// What the name of [`Subject::hand`] means.
    fn hand_in_words(&self) -> &'static str {
        "\"hand\" is the built-in player whose weights are a guess, set by hand."
    }

    /// As much of a search as the players heed.
    fn search_in_words(&self, search: Search) -> String {
        search.to_string()
    }

    /// What the champion is for, so that nobody takes it for a stronger player than it is.
    fn use_of_champion(&self, files: &ChampionNames) -> String;

    /// What to try next when run number `run` has stalled at `search`.
    fn advice(&self, run: i64, search: Search) -> String;
}

/// How a subject takes in a model that was fitted to the run's games.
pub trait Learner {
    /// The fit as it is to play. There is none if the strategy can make nothing of it.
    fn adopt(&self, fit: Model, strategy: &Strategy) -> Option<Model>;

    /// The genes that stand for an adopted fit while it is the latest.
    fn genes_of(&self, fit: &Model) -> Vec<f64>;

    /// Whether a fit has a network, and so learns from the scores of searches.
    fn fits_a_network(&self) -> bool;
}

/// The vector that a strategy evolves.
pub struct Genome {
    pub genes: Vec<Gene>,
    pub meaning: Meaning,
    /// The typical size of each of [`Subject::values_of`], frozen or not.
    pub scales: Vec<f64>,
}

/// Where the schedule differs between subjects.
#[derive(Clone, Copy)]
pub struct Pacing {
    pub searches: Searches,
    /// A challenge gets one in so many parts of the work so far.
    pub challenge_parts: u64,
    /// And so does a rung of the ladder.
    pub ladder_parts: u64,
    /// The challenger that gains steadily, so that an even result goes its way. The other has to
    /// show a lead.
    pub favoured: Challenger,
}

/// How the search of the games grows with a run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Searches {
    /// By a ply whenever the run stalls.
    Exact,
    /// By a few nodes at a time.
    Selective,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Challenger {
    /// The latest fit.
    Fit,
    /// The strategy's best guess.
    Guess,
}

/// The files that a run's champion has been written to, quoted for a shell.
pub struct ChampionNames {
    pub json: String,
    /// Set if Mzinga can hold the champion.
    pub xml: Option<String>,
}

impl ChampionNames {
    fn match_with_built_in(&self, game_type: GameType) -> String {
        format!(
            "hivetune match {} champion --game-type {game_type}",
            self.json
        )
    }
}

/// A player to try, with the setting to blame and a hint if it fails.
pub struct Probe {
    pub player: Player,
    pub field: &'static str,
    pub hint: &'static str,
}

/// Why a player cannot be a start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(transparent)]
    OtherSet(#[from] formats::ConvertModelError),
    #[error("it is weights, but this run tunes an engine's options")]
    NoEngine,
    #[error("its {name}, {value}, is outside weights.bounds")]
    OutOfBounds { name: String, value: f64 },
}

impl Genome {
    /// Rounds genes to single precision, which is finer than the search can tell and takes
    /// half the room. Those that are frozen or bounded stay exact.
    pub fn shorten(&self, genes: &mut [f64]) {
        for (value, gene) in genes.iter_mut().zip(&self.genes) {
            if gene.is_free() {
                *value = shortened(*value);
            }
        }
    }
}

fn shortened(value: f64) -> f64 {
    let short = f64::from(value as f32);
    if short.is_finite() { short } else { value }
}

/// Whether a model is the built-in guess, in whatever set.
pub fn is_hand(model: &Model) -> bool {
    let is_guess_of = |set: FeatureSet| {
        let guess = Model::from(Weights::hand(set));
        formats::convert_model(&guess, model.set()).is_ok_and(|guess| guess == *model)
    };
    FeatureSet::ALL.into_iter().any(is_guess_of)
}
