//! Who plays.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::engines::Engine;
use super::{Build, EngineSpec, GameRules, PlayError, Search};
use crate::eval::{Model, ModelRef, Weights};
use crate::formats::convert_model;

/// With [`ModelRef`] for `M`, it can be sent to another machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Player<M = Arc<Model>> {
    pub name: Arc<str>,
    #[serde(rename = "brain")]
    pub agent: Agent<M>,
    pub search: Search,
}

/// What chooses a player's moves. With [`ModelRef`] for `M`, this is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Agent<M = Arc<Model>> {
    /// Our search with this model.
    #[serde(rename = "weights")]
    Model(M),
    /// Random legal moves.
    Random,
    /// An outside engine that speaks UHP.
    Engine(Arc<EngineSpec>),
}

impl<M> Player<M> {
    /// The same player, with its model in another form.
    pub fn map<N>(&self, convert: impl FnOnce(&M) -> N) -> Player<N> {
        Player {
            name: self.name.clone(),
            agent: self.agent.map(convert),
            search: self.search,
        }
    }

    /// Whether it makes the same moves whenever and wherever it plays.
    pub fn is_pure(&self) -> bool {
        match self.agent {
            Agent::Model(_) => !self.search.limit.is_timed(),
            Agent::Random => true,
            Agent::Engine(_) => false,
        }
    }

    /// The settings that apply to it. An engine has its own quiescence, and `random` no search.
    pub fn search_in_words(&self) -> Option<String> {
        match self.agent {
            Agent::Model(_) => Some(self.search.to_string()),
            Agent::Engine(_) => Some(self.search.limit.to_string()),
            Agent::Random => None,
        }
    }
}

impl Player {
    /// Lets only the build that `build_of` gives play for it, if it is an engine.
    pub fn pin_build(&mut self, build_of: impl FnOnce(&EngineSpec) -> Option<Build>) {
        if let Agent::Engine(spec) = &mut self.agent {
            let mut build = build_of(spec);
            // Players that differ in their options share a build, but not all of its files.
            if let Some(files) = build.as_mut().and_then(|build| build.files.as_mut())
                && !files.is_empty()
            {
                let mentions = spec.mentions();
                files.retain(|name, _| mentions.iter().any(|mention| mention.name == *name));
            }
            Arc::make_mut(spec).build = build;
        }
    }

    /// Starts an engine, so that one that cannot play fails before any game, and finds out which
    /// files it writes.
    pub fn probe(&self, rules: &GameRules, abandon: &dyn Fn() -> bool) -> Result<(), PlayError> {
        match &self.agent {
            Agent::Engine(spec) => {
                // A client's engine may be costly even to fill in.
                rules.engines.check(spec).map_err(PlayError::NotAllowed)?;
                Engine::new(spec.clone()).probe(rules, self.search.limit, abandon)?;
                spec.find_outputs(rules, abandon)
            }
            Agent::Model(_) | Agent::Random => Ok(()),
        }
    }
}

impl<M> Agent<M> {
    pub fn engine(&self) -> Option<&EngineSpec> {
        match self {
            Self::Engine(spec) => Some(spec),
            Self::Model(_) | Self::Random => None,
        }
    }

    pub fn model(&self) -> Option<&M> {
        match self {
            Self::Model(model) => Some(model),
            Self::Random | Self::Engine(_) => None,
        }
    }

    pub fn map<N>(&self, convert: impl FnOnce(&M) -> N) -> Agent<N> {
        match self {
            Self::Model(model) => Agent::Model(convert(model)),
            Self::Random => Agent::Random,
            Self::Engine(spec) => Agent::Engine(spec.clone()),
        }
    }
}

impl Agent {
    pub fn to_ref(&self) -> Agent<ModelRef> {
        self.map(|model| model.to_ref())
    }

    /// Whether it is `original`, or that converted to another set, as a run's start is.
    pub fn is_copy_of(&self, original: &Self) -> bool {
        let Some((copy, original)) = self.model().zip(original.model()) else {
            return self == original;
        };
        convert_model(original, copy.set()).is_ok_and(|converted| converted == **copy)
    }
}

impl From<Weights> for Agent {
    fn from(weights: Weights) -> Self {
        Model::from(weights).into()
    }
}

impl From<Model> for Agent {
    fn from(model: Model) -> Self {
        Self::Model(Arc::new(model))
    }
}
