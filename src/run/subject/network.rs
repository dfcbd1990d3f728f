//! A network as a subject. The learner fits it, and the genes are a few changes to the fit's
//! linear weights.
//!
//! Games are too few to judge thousands of weights one by one. But the weights that foretell
//! results best need not be those that a shallow search plays best with, and that is a matter
//! of a few broad preferences. Each gene is added, in Elo, to the weights that its pattern names.

use wildmatch::WildMatch;

use super::{Challenger, ChampionNames, Genome, Learner, Pacing, Subject, SubjectKind, linear};
use crate::{
    arena::{Agent, Search},
    eval::{FeatureSet, Model, Weight, Weights},
    evolve::{Gene, Meaning, Strategy},
    formats::Format,
    hive::GameType,
    run::config::{ConfigError, RunConfig, WeightsConfig},
};

pub const PACING: Pacing = Pacing {
    // A network learns the most from many cheap games.
    first_depth: 1,
    // It learns as much from a challenge's games as from a tournament's.
    challenge_parts: 25,
    favoured: Challenger::Fit,
};

/// Each with its typical size.
const ADJUSTMENTS: [(&str, f64); 9] = [
    ("QueenBee.FriendlyNeighborWeight", 25.0),
    ("QueenBee.EnemyNeighborWeight", 25.0),
    ("*.InPlayWeight", 20.0),
    ("*.IsLockedWeight", 12.0),
    ("*.CanAttackWeight", 10.0),
    ("*.MovedLastWeight", 25.0),
    ("*.QuietMoveWeight", 0.6),
    ("*.IsClimbingWeight", 30.0),
    ("SpotWeight", 3.0),
];

pub struct Network {
    set: FeatureSet,
    game_type: GameType,
    genome: Genome,
    learns: bool,
}

impl Network {
    pub fn new(settings: &RunConfig) -> Result<Self, ConfigError> {
        if settings.weights != WeightsConfig::default() {
            let message = "a network is fitted as a whole, so no weight can be frozen or bounded";
            return Err(ConfigError::new("weights", message));
        }
        Ok(Self {
            set: settings.features.clone(),
            game_type: settings.game_type,
            genome: Genome {
                genes: ADJUSTMENTS.map(|(_, scale)| Gene::free(scale)).into(),
                meaning: Meaning::Options,
                scales: linear::scales(&settings.features, settings.game_type),
            },
            learns: settings.fit.every > 0,
        })
    }
}

impl Subject for Network {
    fn kind(&self) -> SubjectKind {
        SubjectKind::Network
    }

    fn genome(&self) -> &Genome {
        &self.genome
    }

    fn values_of(&self, agent: &Agent) -> Option<Vec<f64>> {
        Some(agent.model()?.weights.genes(self.game_type))
    }

    fn player(&self, genes: &[f64], base: Option<&Model>) -> Agent {
        let mut model = base
            .cloned()
            .unwrap_or_else(|| Weights::hand(self.set.clone()).into());
        for ((pattern, _), &change) in ADJUSTMENTS.iter().zip(genes) {
            let pattern = WildMatch::new(pattern);
            for (index, feature) in self.set.features().iter().enumerate() {
                if change != 0.0
                    && feature.applies_to(self.game_type)
                    && pattern.matches(&feature.name)
                {
                    let Weight { start, end } = model.weights.get(index);
                    let [start, end] = [start, end].map(|weight| super::shortened(weight + change));
                    model.weights.put(index, Weight { start, end });
                }
            }
        }
        model.into()
    }

    fn features(&self) -> Option<&FeatureSet> {
        Some(&self.set)
    }

    fn weights(&self, values: &[f64]) -> Option<Weights> {
        Some(Weights::from_genes(
            self.set.clone(),
            self.game_type,
            values,
        ))
    }

    fn breeds_from_starts(&self) -> bool {
        false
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
        match self.set.file() {
            Some(_) => format!("a network with the features {}", self.set),
            None => "a network".to_owned(),
        }
    }

    fn use_of_champion(&self, files: &ChampionNames) -> String {
        format!(
            "It is for play, with `hivetune uhp --weights {}`. The built-in player is a network\n\
             too, which a short run does not reach. To see which is the stronger:\n  {}",
            files.json,
            files.match_with_built_in(self.game_type)
        )
    }

    fn advice(&self, run: i64, search: Search) -> String {
        let next = if self.learns {
            format!("a deeper [search] and start = [\"run:{run}\"]")
        } else {
            "the default [fit]".to_owned()
        };
        format!(
            "the {} set has nothing more to give at {search}; try a run with {next}",
            self.set
        )
    }
}

impl Learner for Network {
    fn adopt(&self, fit: Model, _strategy: &Strategy) -> Option<Model> {
        Some(fit)
    }

    fn genes_of(&self, _fit: &Model) -> Vec<f64> {
        vec![0.0; ADJUSTMENTS.len()]
    }

    fn fits_a_network(&self) -> bool {
        true
    }
}
