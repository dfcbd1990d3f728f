//! A network as a subject. The learner fits it, and the genes are a few changes to the fit's
//! linear weights and to the margins of its search.
//!
//! Games are too few to judge thousands of weights one by one. But the weights that foretell
//! results best need not be those that a shallow search plays best with, and that is a matter
//! of a few broad preferences. Each such gene is added, in Elo, to the weights that its pattern
//! names. Nothing but games can judge the margins.

use wildmatch::WildMatch;

use super::{
    Challenger, ChampionNames, Genome, Learner, Pacing, Searches, Subject, SubjectKind, linear,
};
use crate::{
    arena::{Agent, Search},
    eval::{FeatureSet, Model, Weight, Weights},
    evolve::{Gene, Meaning, Strategy},
    formats::Format,
    hive::GameType,
    run::config::{ConfigError, RunConfig, RunFile, WeightsConfig},
};

const PACING: Pacing = Pacing {
    // A network learns the most from many cheap games.
    searches: Searches::Selective,
    // A fit is nearly always stronger than the one before it, so a short test will do.
    challenge_parts: 90,
    // It has two new champions in most steps.
    ladder_parts: 180,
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

/// The genes after those, each with the margin that it is added to and its typical size.
const MARGINS: [(&str, f64); 8] = [
    ("policy_cut", 150.0),
    ("order_policy", 60.0),
    ("futility_policy_unknown", 60.0),
    ("futility_margin", 50.0),
    ("futility_noisy", 100.0),
    ("quiescence_unknown", 200.0),
    ("reverse_futility_margin", 80.0),
    ("reduction_base", 70.0),
];

/// For each move of a proof.
pub const PROOF_NODES: u64 = 500;

/// A network is proved with the search that it will play with.
pub fn apply_defaults(settings: &mut RunConfig, file: &RunFile) {
    if !file.has("proof.search") {
        settings.proof.search = Search::selective(PROOF_NODES).into();
    }
}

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
                genes: (ADJUSTMENTS.iter().chain(&MARGINS))
                    .map(|&(_, scale)| Gene::free(scale))
                    .collect(),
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
        let changes = genes.iter().skip(ADJUSTMENTS.len());
        for ((name, _), change) in MARGINS.iter().zip(changes) {
            let changed = model.margins.change(name, change.round() as i32);
            changed.expect("each gene names a margin");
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
             too. To see which is the stronger:\n  {}",
            files.json,
            files.match_with_built_in(self.game_type)
        )
    }

    fn advice(&self, run: i64, search: Search) -> String {
        let next = if self.learns {
            format!("more search.nodes and start = [\"run:{run}\"]")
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
        vec![0.0; self.genome.genes.len()]
    }

    fn fits_a_network(&self) -> bool {
        true
    }
}
