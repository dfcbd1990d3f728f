//! A weight for each feature of a set.

use serde::{Deserialize, Serialize};

use super::{Feature, FeatureSet};
use crate::hive::GameType;

/// A feature's weight with every piece in hand, and with every piece in play.
/// In between, the two blend by the share of both players' pieces still in hand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Weight {
    pub start: f64,
    pub end: f64,
}

impl Weight {
    pub fn constant(weight: f64) -> Weight {
        Weight {
            start: weight,
            end: weight,
        }
    }

    pub(super) fn size(self) -> f64 {
        self.start.abs().max(self.end.abs())
    }

    pub(super) fn blend(self, start_share: f64) -> f64 {
        // A constant weight stays exact.
        if self.start == self.end {
            self.end
        } else {
            start_share * self.start + (1.0 - start_share) * self.end
        }
    }
}

/// One [`Weight`] for each of a set's features, whatever the game type.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Packed", try_from = "Packed")]
pub struct Weights {
    set: FeatureSet,
    values: Vec<Weight>,
}

impl Weights {
    pub fn zero(set: FeatureSet) -> Weights {
        Weights {
            set: set.linear(),
            values: vec![Weight::default(); set.features().len()],
        }
    }

    /// The built-in starting guess: surround their queen, protect one's own, keep moving.
    /// A feature file may give starting weights of its own.
    pub fn hand(set: FeatureSet) -> Weights {
        Weights {
            set: set.linear(),
            values: set.features().iter().map(|feature| feature.hand).collect(),
        }
    }

    pub fn set(&self) -> FeatureSet {
        self.set.clone()
    }

    /// The features of its set, in the order of [`Weights::values`].
    pub fn features(&self) -> &[Feature] {
        self.set.features()
    }

    /// The weights in the order of [`FeatureSet::features`].
    pub fn values(&self) -> &[Weight] {
        &self.values
    }

    /// # Panics
    /// If the set has no feature `index`.
    pub fn get(&self, index: usize) -> Weight {
        self.values[index]
    }

    /// # Panics
    /// If the set has no feature `index`, or `weight` is not finite.
    pub fn put(&mut self, index: usize, weight: Weight) {
        assert!(
            weight.start.is_finite() && weight.end.is_finite(),
            "{weight:?} is not finite"
        );
        self.values[index] = weight;
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Feature, Weight)> {
        self.set.features().iter().zip(self.values.iter().copied())
    }

    pub fn applying_to(&self, game_type: GameType) -> impl Iterator<Item = (&Feature, Weight)> {
        self.iter()
            .filter(move |(feature, _)| feature.applies_to(game_type))
    }

    /// The vector that a strategy evolves: start and end of each feature that applies.
    pub fn genes(&self, game_type: GameType) -> Vec<f64> {
        self.applying_to(game_type)
            .flat_map(|(_, weight)| [weight.start, weight.end])
            .collect()
    }

    /// The inverse of [`Weights::genes`]. Features that do not apply weigh 0.
    pub fn from_genes(set: FeatureSet, game_type: GameType, genes: &[f64]) -> Weights {
        let mut weights = Weights::zero(set.clone());
        let places =
            (0..set.features().len()).filter(|&index| set.features()[index].applies_to(game_type));
        for (index, &[start, end]) in places.zip(genes.as_chunks().0) {
            weights.put(index, Weight { start, end });
        }
        weights
    }
}

/// The serialised form, which leaves out the names.
#[derive(Serialize, Deserialize)]
struct Packed {
    set: FeatureSet,
    values: Vec<[f64; 2]>,
}

impl From<Weights> for Packed {
    fn from(Weights { set, values }: Weights) -> Packed {
        Packed {
            set,
            values: values
                .iter()
                .map(|weight| [weight.start, weight.end])
                .collect(),
        }
    }
}

impl TryFrom<Packed> for Weights {
    type Error = String;

    fn try_from(Packed { set, values }: Packed) -> Result<Weights, String> {
        let mut weights = Weights::zero(set.clone());
        if values.len() > weights.values.len() {
            return Err(format!(
                "{} weights are too many for the {set} set",
                values.len()
            ));
        }
        if !values.as_flattened().iter().all(|value| value.is_finite()) {
            return Err("a weight is not finite".to_owned());
        }
        for (index, [start, end]) in values.into_iter().enumerate() {
            weights.put(index, Weight { start, end });
        }
        Ok(weights)
    }
}
