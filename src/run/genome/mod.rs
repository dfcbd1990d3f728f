//! What a run's genes stand for: from a player to a plain vector, and back. Pure.

mod adjustments;
mod engine;
mod margins;
mod options;
mod weights;

use super::config::{ConfigError, RunConfig, WeightsConfig};
use crate::{
    arena::{Brain, OwnSearch},
    eval::{FeatureSet, Model, Weights},
    evolve::{Gene, Kind, Meaning},
    hive::GameType,
};
pub use engine::EngineOptions;
pub use options::{OptionTable, TunedOption};

/// Its time for a generation grows with the cube of their number.
const MOST_FOR_CMA_ES: usize = 500;

#[derive(Clone)]
pub struct Genome {
    pub genes: Vec<Gene>,
    /// The typical size of each value of [`Genome::read`], frozen or not.
    pub scales: Vec<f64>,
    /// Set if the genes are an outside engine's options, and not weights.
    pub engine: Option<EngineOptions>,
    /// Set if the genes are margins of the selective search, and not weights.
    margins: Option<OptionTable>,
    set: FeatureSet,
    game_type: GameType,
}

impl Genome {
    pub fn new(config: &RunConfig) -> Result<Self, ConfigError> {
        let (set, game_type) = (config.features.clone(), config.game_type);
        let engine = EngineOptions::new(&config.engine)?;
        let margins = margins::table(config)?;
        let (genes, scales) = match &engine {
            _ if let Some(table) = &margins => (table.genes(), table.scales()),
            Some(_) if config.weights != WeightsConfig::default() => {
                let message = "a run tunes weights or an engine's options, not both";
                return Err(ConfigError::new("weights", message));
            }
            Some(engine)
                if config.evolution.strategy == Kind::CmaEs
                    && engine.spec.values.len() > MOST_FOR_CMA_ES =>
            {
                let message = format!("cma_es takes at most {MOST_FOR_CMA_ES} options; use spsa");
                return Err(ConfigError::new("evolution.strategy", message));
            }
            Some(engine) => (engine.table.genes(), engine.table.scales()),
            None => {
                let scales = set.features_of(game_type).flat_map(|it| [it.scale; 2]);
                let genes = match set {
                    _ if set.has_network() && config.weights != WeightsConfig::default() => {
                        let message =
                            "a network is fitted as a whole, so no weight can be frozen or bounded";
                        return Err(ConfigError::new("weights", message));
                    }
                    _ if set.has_network() => adjustments::genes(),
                    _ => weights::genes(&config.weights, set.clone(), game_type)?,
                };
                (genes, scales.collect())
            }
        };
        Ok(Self {
            genes,
            scales,
            engine,
            margins,
            set,
            game_type,
        })
    }

    /// Whether the genes are a few changes to the latest fit, as they are for a network.
    pub fn adjusts_a_fit(&self) -> bool {
        self.option_table().is_none() && self.set.has_network()
    }

    /// Set if the genes are named numbers with ranges.
    pub fn option_table(&self) -> Option<&OptionTable> {
        let of_engine = self.engine.as_ref().map(|engine| &engine.table);
        of_engine.or(self.margins.as_ref())
    }

    pub fn meaning(&self) -> Meaning {
        match self.option_table().is_some() || self.adjusts_a_fit() {
            true => Meaning::Options,
            false => Meaning::Weights,
        }
    }

    /// A player's options, margins or linear weights. `None` for a player of another kind.
    pub fn read(&self, brain: &Brain) -> Option<Vec<f64>> {
        match (&self.engine, brain) {
            (Some(engine), Brain::Engine(spec)) => engine.read(spec),
            (None, Brain::Model(model)) => Some(match &self.margins {
                Some(table) => margins::read(table, &model.margins),
                None => model.weights.genes(self.game_type),
            }),
            _ => None,
        }
    }

    /// The genes that stand for a fit while it is the latest.
    pub fn genes_of_fit(&self, fitted: &Model) -> Vec<f64> {
        match self.adjusts_a_fit() {
            true => vec![0.0; self.genes.len()],
            false => fitted.weights.genes(self.game_type),
        }
    }

    /// `fitted` is the latest fit, or before there is one the first start.
    pub fn brain(&self, genes: &[f64], fitted: Option<&Model>) -> Brain {
        if let Some(engine) = &self.engine {
            return engine.brain(genes);
        }
        let model = match (fitted, &self.margins) {
            (Some(start), Some(table)) => margins::applied(table, genes, start),
            (Some(fitted), None) if self.adjusts_a_fit() => {
                adjustments::adjusted(fitted, genes, self.game_type)
            }
            _ => Model {
                margins: fitted.map(|it| it.margins).unwrap_or_default(),
                ..self.weights(genes).into()
            },
        };
        model.into()
    }

    /// The settings that every individual has, which only an engine's command can give.
    pub fn own_search(&self) -> OwnSearch {
        self.engine
            .as_ref()
            .map(|it| it.own_search)
            .unwrap_or_default()
    }

    /// They are all 0 if the genes are options.
    pub fn weights(&self, genes: &[f64]) -> Weights {
        let genes = if self.option_table().is_some() {
            &[]
        } else {
            genes
        };
        Weights::from_genes(self.set.clone(), self.game_type, genes)
    }

    /// Rounds genes to single precision, which is finer than the search can tell and takes
    /// half the room. Those that are frozen or bounded stay exact.
    pub fn shorten(&self, genes: &mut [f64]) {
        for (value, gene) in genes.iter_mut().zip(&self.genes) {
            if gene.is_free() {
                *value = shortened(*value);
            }
        }
    }

    /// The first start is champion as it is, so it has to keep the bounds by itself.
    pub fn check_start(&self, weights: &Weights) -> Result<(), String> {
        if self.margins.is_some() {
            return Ok(());
        }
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

fn shortened(value: f64) -> f64 {
    Some(f64::from(value as f32))
        .filter(|it| it.is_finite())
        .unwrap_or(value)
}
