//! What a built-in player scores positions by.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Evaluator, FeatureSet, Margins, Network, NetworkId, Weights};
use crate::hive::GameType;

/// Linear weights, and perhaps a network whose output is added to their score.
///
/// The network is shared, so that the individuals of a generation cost little more than
/// their linear weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Beside a network, these are in Elo, and in the `rich` set or a file that extends it.
    pub weights: Weights,
    pub network: Option<Arc<Network>>,
    /// How boldly the selective search prunes with it.
    pub margins: Margins,
}

/// A model as it is sent or stored: with the id of its network, which goes apart and once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelRef {
    #[serde(flatten)]
    pub weights: Weights,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub network: Option<NetworkId>,
    #[serde(default, skip_serializing_if = "Margins::is_default")]
    pub margins: Margins,
}

impl Model {
    /// Compiles it for searches of one game type. That takes about as long as a shallow search,
    /// so keep the result.
    pub fn evaluator(&self, game_type: GameType) -> Evaluator {
        Evaluator::of_model(self, game_type)
    }

    /// The set of its weights, or `network` if it has one.
    pub fn set(&self) -> FeatureSet {
        match self.network {
            Some(_) => self.weights.set().with_network(),
            None => self.weights.set(),
        }
    }

    pub fn to_ref(&self) -> ModelRef {
        ModelRef {
            weights: self.weights.clone(),
            network: self.network.as_ref().map(|network| network.id()),
            margins: self.margins,
        }
    }

    /// The games that its network has learnt from; 0 if it has none.
    pub fn experience(&self) -> u64 {
        self.network.as_ref().map_or(0, |network| network.games())
    }
}

impl ModelRef {
    /// `network` is the one that it names.
    pub fn with_network(&self, network: Option<Arc<Network>>) -> Model {
        Model {
            weights: self.weights.clone(),
            network,
            margins: self.margins,
        }
    }
}

impl From<Weights> for Model {
    fn from(weights: Weights) -> Model {
        Model {
            weights,
            network: None,
            margins: Margins::DEFAULT,
        }
    }
}
