//! The general defaults of a run file. `[evolution]` and `[openings]` bring theirs, and a subject
//! may have its own.
//!
//! A run is stored with its defaults filled in, so a change here alters no existing run.

use super::{
    AutoKey, ChallengeConfig, FitConfig, NetworkConfig, PlayerSource, ProofConfig, RunConfig,
    SearchConfig, TournamentConfig, TournamentFormat, WeightsConfig,
};
use crate::{arena::DEFAULT_MAX_PLIES, eval::FeatureSet, fit, hive::GameType};

/// How long `tune` goes on when nothing says when to stop.
pub const TUNE_GENERATIONS: u32 = 80;

impl Default for RunConfig {
    fn default() -> Self {
        Self {
            name: "run".to_owned(),
            game_type: GameType::MLP,
            features: FeatureSet::Mzinga,
            seed: 1,
            generations: None,
            start: vec![PlayerSource::hand()],
            share: 1,
            max_plies: DEFAULT_MAX_PLIES,
            keep_moves: None,
            auto: AutoKey::ALL.into(),
            margins: Vec::new(),
            network: Default::default(),
            stop: Default::default(),
            search: Default::default(),
            weights: Default::default(),
            engine: Default::default(),
            evolution: Default::default(),
            fit: Default::default(),
            tournament: Default::default(),
            challenge: Default::default(),
            proof: Default::default(),
            openings: Default::default(),
        }
    }
}

impl Default for WeightsConfig {
    fn default() -> Self {
        Self {
            tune: vec!["*".to_owned()],
            freeze: Vec::new(),
            bounds: Default::default(),
        }
    }
}

impl Default for NetworkConfig {
    fn default() -> Self {
        Self { units: 32 }
    }
}

impl Default for FitConfig {
    fn default() -> Self {
        Self {
            every: 5,
            games: 5000,
            lambda: fit::DEFAULT_LAMBDA,
        }
    }
}

impl Default for TournamentConfig {
    fn default() -> Self {
        Self {
            format: TournamentFormat::Sampled,
            pairs: 2,
            anchor_share: 0.1,
            hall_of_fame: 3,
            ladder_pairs: 1,
            max_plies: 100,
            shared_openings: false,
        }
    }
}

impl Default for ChallengeConfig {
    fn default() -> Self {
        Self {
            every: 20,
            pairs: 200,
            sprt: [0.0, 20.0],
            search: SearchConfig::default(),
        }
    }
}

impl Default for ProofConfig {
    fn default() -> Self {
        Self {
            yardsticks: vec![PlayerSource::hand()],
            pairs: 50,
            final_pairs: 500,
            search: SearchConfig::default(),
        }
    }
}
