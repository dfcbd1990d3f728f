//! Linear weights as a subject: two genes for each feature, its start and its end.

use super::{
    Challenger, ChampionNames, Genome, Learner, Pacing, Searches, StartError, Subject, SubjectKind,
    patterns,
};
use crate::{
    arena::{Agent, Search},
    eval::{FeatureSet, Model, Weights},
    evolve::{Meaning, Strategy},
    formats::Format,
    hive::GameType,
    run::config::{ConfigError, RunConfig},
};

pub const PACING: Pacing = Pacing {
    // They are for other programs, and would adapt to the faults of our selective search.
    searches: Searches::Exact,
    // They owe the most to the strategy, which learns nothing from a challenge.
    challenge_parts: 60,
    ladder_parts: 70,
    favoured: Challenger::Guess,
};

pub struct Linear {
    set: FeatureSet,
    game_type: GameType,
    genome: Genome,
    learns: bool,
}

impl Linear {
    pub fn new(settings: &RunConfig) -> Result<Self, ConfigError> {
        let (set, game_type) = (settings.features.clone(), settings.game_type);
        Ok(Self {
            genome: Genome {
                genes: patterns::genes(&settings.weights, set.clone(), game_type)?,
                meaning: Meaning::Weights,
                scales: scales(&set, game_type),
            },
            // Only the genetic algorithm has a use for a linear fit.
            learns: settings.fit.every > 0 && settings.evolution.takes_immigrants(),
            set,
            game_type,
        })
    }

    fn model(&self, genes: &[f64], base: Option<&Model>) -> Model {
        Model {
            weights: Weights::from_genes(self.set.clone(), self.game_type, genes),
            network: None,
            margins: base.map(|base| base.margins).unwrap_or_default(),
        }
    }
}

/// The typical size of each value of [`Weights::genes`].
pub fn scales(set: &FeatureSet, game_type: GameType) -> Vec<f64> {
    let features = set.features_of(game_type);
    features.flat_map(|feature| [feature.scale; 2]).collect()
}

impl Subject for Linear {
    fn kind(&self) -> SubjectKind {
        SubjectKind::Linear
    }

    fn genome(&self) -> &Genome {
        &self.genome
    }

    fn values_of(&self, agent: &Agent) -> Option<Vec<f64>> {
        Some(agent.model()?.weights.genes(self.game_type))
    }

    fn player(&self, genes: &[f64], base: Option<&Model>) -> Agent {
        self.model(genes, base).into()
    }

    fn features(&self) -> Option<&FeatureSet> {
        Some(&self.set)
    }

    fn weights(&self, values: &[f64]) -> Option<Weights> {
        Some(self.model(values, None).weights)
    }

    /// Multiplying all weights by one number changes no move, so a start may be of any size.
    fn size_of(&self, centre: &[f64]) -> f64 {
        let scaled = centre.iter().zip(&self.genome.scales);
        let squares: f64 = scaled.map(|(mean, scale)| (mean / scale).powi(2)).sum();
        let size = (squares / centre.len() as f64).sqrt();
        if size.is_normal() { size } else { 1.0 }
    }

    fn check_first_start(&self, start: &Agent) -> Result<(), StartError> {
        let features = self
            .set
            .features_of(self.game_type)
            .flat_map(|feature| [feature; 2]);
        let values = self.values_of(start).unwrap_or_default();
        for ((feature, gene), value) in features.zip(&self.genome.genes).zip(values) {
            if gene.confine(value) != value {
                let name = feature.name.clone();
                return Err(StartError::OutOfBounds { name, value });
            }
        }
        Ok(())
    }

    fn learner(&self) -> Option<&dyn Learner> {
        self.learns.then_some(self)
    }

    fn pacing(&self) -> Pacing {
        PACING
    }

    fn formats(&self) -> Vec<&'static str> {
        Format::for_set(self.set.clone())
    }

    fn in_words(&self) -> String {
        format!("{} weights", self.set)
    }

    fn use_of_champion(&self, files: &ChampionNames) -> String {
        let user = match &files.xml {
            Some(xml) => format!("Mzinga, which loads {xml} as its config"),
            None => "an evaluator of your own, into which `hivetune export` writes it".to_owned(),
        };
        format!(
            "It is for {user}.\n\
             For play, the built-in network of `hivetune uhp` is far stronger than linear weights, and\n\
             `hivetune tune --features network` tunes one. To see the difference:\n  {}",
            files.match_with_built_in(self.game_type)
        )
    }

    fn advice(&self, run: i64, search: Search) -> String {
        let next = match self.set {
            _ if !self.learns => "the default [fit] and the genetic strategy".to_owned(),
            FeatureSet::Classic => "features = \"network\"".to_owned(),
            FeatureSet::File(_) => "base = \"network\" in its feature file".to_owned(),
            _ => format!("features = \"network\" and start = [\"run:{run}\"]"),
        };
        format!(
            "the {} set has nothing more to give at {search}; try a run with {next}",
            self.set
        )
    }
}

impl Learner for Linear {
    /// A fit is in Elo, so the strategy brings it to the size and the bounds of its population.
    fn adopt(&self, fit: Model, strategy: &Strategy) -> Option<Model> {
        let mut genes = strategy.adopt(&self.genes_of(&fit))?;
        self.genome.shorten(&mut genes);
        Some(self.model(&genes, Some(&fit)))
    }

    fn genes_of(&self, fit: &Model) -> Vec<f64> {
        fit.weights.genes(self.game_type)
    }

    fn fits_a_network(&self) -> bool {
        false
    }
}
