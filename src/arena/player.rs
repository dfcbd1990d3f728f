//! Who plays, and how a name becomes a player.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::engine_spec::EngineSpecError;
use super::engines::Engine;
use super::{EngineSpec, PlayError, Search};
use crate::eval::Weights;
use crate::formats::{self, WeightsError};
use crate::hive::GameType;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Player {
    /// Our search with these weights.
    Weights(Arc<Weights>),
    /// Random legal moves.
    Random,
    /// An outside engine that speaks UHP.
    Engine(Arc<EngineSpec>),
}

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Weights(#[from] WeightsError),
    #[error("player {0:?}: {1}")]
    Engine(String, EngineSpecError),
}

impl Player {
    /// The player that a user means by `name`: `random`, `uhp:COMMAND`, built-in weights or
    /// a weights file. It runs nothing, but reads any path that it is given.
    pub fn load(name: &str, game_type: GameType) -> Result<Self, LoadError> {
        if name.eq_ignore_ascii_case("random") {
            return Ok(Self::Random);
        }
        if let Some(spec) = EngineSpec::in_name(name) {
            let spec = spec
                .parse()
                .map_err(|error| LoadError::Engine(name.to_owned(), error))?;
            return Ok(Self::Engine(Arc::new(spec)));
        }
        let loaded = formats::load(name, game_type)?;
        for warning in &loaded.warnings {
            tracing::warn!("{warning}");
        }
        Ok(loaded.weights.into())
    }

    pub fn is_engine(&self) -> bool {
        matches!(self, Self::Engine(_))
    }

    /// Starts an engine once, so that one that cannot play fails before any game.
    pub fn probe(&self, game_type: GameType, search: Search) -> Result<(), PlayError> {
        match self {
            Self::Engine(spec) => Engine::new(spec.clone()).probe(game_type, search.limit),
            Self::Weights(_) | Self::Random => Ok(()),
        }
    }
}

impl From<Weights> for Player {
    fn from(weights: Weights) -> Self {
        Self::Weights(Arc::new(weights))
    }
}
