//! Who plays, and how a name becomes a player.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::engine_spec::EngineSpecError;
use super::engines::Engine;
use super::{EngineSpec, PlayError, Search};
use crate::eval::{Model, ModelRef, Weights};
use crate::formats::{self, WeightsError};
use crate::hive::GameType;

/// With [`ModelRef`] for `M`, it can be sent and stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Player<M = Arc<Model>> {
    /// Our search with this model.
    #[serde(rename = "weights")]
    Model(M),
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

impl<M> Player<M> {
    pub fn is_engine(&self) -> bool {
        matches!(self, Self::Engine(_))
    }

    /// `random` and outside engines have none.
    pub fn model(&self) -> Option<&M> {
        match self {
            Self::Model(model) => Some(model),
            Self::Random | Self::Engine(_) => None,
        }
    }

    /// The same player, with its model in another form.
    pub fn map<N>(&self, convert: impl FnOnce(&M) -> N) -> Player<N> {
        match self {
            Self::Model(model) => Player::Model(convert(model)),
            Self::Random => Player::Random,
            Self::Engine(spec) => Player::Engine(spec.clone()),
        }
    }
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
        let loaded = formats::load_model(name, game_type)?;
        for warning in &loaded.warnings {
            tracing::warn!("{warning}");
        }
        Ok(loaded.model.into())
    }

    pub fn to_ref(&self) -> Player<ModelRef> {
        self.map(|model| model.to_ref())
    }

    /// Starts an engine once, so that one that cannot play fails before any game.
    pub fn probe(&self, game_type: GameType, search: Search) -> Result<(), PlayError> {
        match self {
            Self::Engine(spec) => Engine::new(spec.clone()).probe(game_type, search.limit),
            Self::Model(_) | Self::Random => Ok(()),
        }
    }
}

impl From<Weights> for Player {
    fn from(weights: Weights) -> Self {
        Model::from(weights).into()
    }
}

impl From<Model> for Player {
    fn from(model: Model) -> Self {
        Self::Model(Arc::new(model))
    }
}
