//! What a run's genes stand for: from a player to a plain vector, and back. Pure.

mod options;
mod weights;

use super::config::{ConfigError, RunConfig, WeightsConfig};
use crate::{
    arena::Player,
    eval::{FeatureSet, Weights},
    evolve::{Gene, Meaning},
    hive::GameType,
};
pub use options::EngineOptions;

#[derive(Clone)]
pub struct Genome {
    pub genes: Vec<Gene>,
    /// The typical size of each gene, frozen or not.
    pub scales: Vec<f64>,
    /// Set if the genes are an outside engine's options, and not weights.
    pub engine: Option<EngineOptions>,
    set: FeatureSet,
    game_type: GameType,
}

impl Genome {
    pub fn new(config: &RunConfig) -> Result<Self, ConfigError> {
        let (set, game_type) = (config.features, config.game_type);
        let engine = EngineOptions::new(&config.engine)?;
        let (genes, scales) = match &engine {
            Some(_) if config.weights != WeightsConfig::default() => {
                let message = "a run tunes weights or an engine's options, not both";
                return Err(ConfigError::new("weights", message));
            }
            Some(engine) => engine.genes().map(|gene| (gene, gene.scale)).unzip(),
            None => (
                weights::genes(&config.weights, set, game_type)?,
                (set.features_of(game_type).flat_map(|it| [it.scale; 2])).collect(),
            ),
        };
        Ok(Self {
            genes,
            scales,
            engine,
            set,
            game_type,
        })
    }

    pub fn meaning(&self) -> Meaning {
        match self.engine {
            Some(_) => Meaning::Options,
            None => Meaning::Weights,
        }
    }

    /// `None` for a player of another kind.
    pub fn read(&self, player: &Player) -> Option<Vec<f64>> {
        match (&self.engine, player) {
            (Some(engine), Player::Engine(spec)) => engine.read(spec),
            (None, Player::Weights(weights)) => Some(weights.genes(self.game_type)),
            _ => None,
        }
    }

    pub fn player(&self, genes: &[f64]) -> Player {
        match &self.engine {
            Some(engine) => engine.player(genes),
            None => self.weights(genes).into(),
        }
    }

    /// They are all 0 if the genes are options.
    pub fn weights(&self, genes: &[f64]) -> Weights {
        let genes = if self.engine.is_some() { &[] } else { genes };
        Weights::from_genes(self.set, self.game_type, genes)
    }

    /// Rounds genes to single precision, which is finer than the search can tell and takes
    /// half the room. Those that are frozen or bounded stay exact.
    pub fn shorten(&self, genes: &mut [f64]) {
        for (value, gene) in genes.iter_mut().zip(&self.genes) {
            if gene.is_free() && (*value as f32).is_finite() {
                *value = f64::from(*value as f32);
            }
        }
    }

    /// The first start is champion as it is, so it has to keep the bounds by itself.
    pub fn check_start(&self, weights: &Weights) -> Result<(), String> {
        let features = self.set.features_of(self.game_type).flat_map(|it| [it; 2]);
        for ((feature, gene), value) in features.zip(&self.genes).zip(weights.genes(self.game_type))
        {
            if gene.confine(value) != value {
                let name = &feature.name;
                return Err(format!("its {name}, {value}, is outside weights.bounds"));
            }
        }
        Ok(())
    }
}
