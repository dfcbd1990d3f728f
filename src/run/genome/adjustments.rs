//! The genes of a run that tunes a network: a few changes to the fitted linear weights.
//!
//! Games are too few to judge thousands of weights one by one. But the weights that foretell
//! results best need not be those that a shallow search plays best with, and that is a matter
//! of a few broad preferences. Each gene is added, in Elo, to the weights that its pattern names.

use wildmatch::WildMatch;

use crate::{
    eval::{Model, Weight},
    evolve::Gene,
    hive::GameType,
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

pub fn genes() -> Vec<Gene> {
    ADJUSTMENTS.map(|(_, scale)| Gene::free(scale)).into()
}

pub fn adjusted(model: &Model, genes: &[f64], game_type: GameType) -> Model {
    let mut weights = model.weights.clone();
    for ((pattern, _), &change) in ADJUSTMENTS.iter().zip(genes) {
        let pattern = WildMatch::new(pattern);
        for (index, feature) in weights.set().features().iter().enumerate() {
            if change != 0.0 && feature.applies_to(game_type) && pattern.matches(&feature.name) {
                let Weight { start, end } = weights.get(index);
                let [start, end] = [start, end].map(|weight| super::shortened(weight + change));
                weights.put(index, Weight { start, end });
            }
        }
    }
    Model {
        weights,
        ..model.clone()
    }
}
