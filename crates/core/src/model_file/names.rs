//! Checks on what a file calls its features and on the values it gives them.

use crate::eval::{self, FeatureSet, LARGEST_WEIGHT, Weight, Weights};
use crate::hive::excerpt;

/// A name that takes more edits than this is no likely slip.
const MOST_EDITS: usize = 8;

/// What is wrong with one weight of a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
    #[error("\"{name}\" is not a feature of the {set} set")]
    Unknown { name: String, set: FeatureSet },
    #[error("\"{name}\" is not a feature of the {set} set; did you mean {nearest}?")]
    Misspelt {
        name: String,
        set: FeatureSet,
        nearest: String,
    },
    #[error(
        "\"{name}\" is not a feature of the {set} set, but of the {other} set, which measures other things"
    )]
    OfOtherSet {
        name: String,
        set: FeatureSet,
        other: FeatureSet,
    },
    #[error("{name} is {value:e}, but a weight must be a number within ±{LARGEST_WEIGHT:e}")]
    OutOfRange { name: String, value: f64 },
    #[error("{name} is given twice")]
    Repeated { name: String },
}

/// The index of the feature `name`.
pub fn find(set: &FeatureSet, name: &str) -> Result<usize, WeightError> {
    set.find(name).ok_or_else(|| {
        let other = FeatureSet::ALL
            .into_iter()
            .find(|set| set.find(name).is_some());
        let (name, set) = (excerpt(name), set.clone());
        if let Some(other) = other {
            return WeightError::OfOtherSet { name, set, other };
        }
        match eval::nearest_name(set.features(), &name) {
            Some((..=MOST_EDITS, nearest)) => WeightError::Misspelt {
                nearest: nearest.to_owned(),
                name,
                set,
            },
            _ => WeightError::Unknown { name, set },
        }
    })
}

pub fn checked(name: &str, value: f64) -> Result<f64, WeightError> {
    if value.abs() <= LARGEST_WEIGHT {
        Ok(value)
    } else {
        let name = excerpt(name);
        Err(WeightError::OutOfRange { name, value })
    }
}

/// For a file that does not name its set: the smallest one that knows the most of `names`.
pub fn infer_set<'a>(names: impl Iterator<Item = &'a str>) -> FeatureSet {
    // No set is this large, so a longer list fails on a repeated or unknown name anyway.
    let names: Vec<&str> = names.take(4096).collect();
    let misses = |set: &FeatureSet| names.iter().filter(|name| set.find(name).is_none()).count();
    FeatureSet::ALL
        .into_iter()
        .min_by_key(|set| {
            (
                misses(set),
                *set != FeatureSet::Mzinga,
                set.features().len(),
            )
        })
        .unwrap_or(FeatureSet::Mzinga)
}

/// Collects weights by name, each at most once.
pub struct Collector {
    pub weights: Weights,
    seen: Vec<bool>,
}

impl Collector {
    pub fn new(set: FeatureSet) -> Self {
        Self {
            seen: vec![false; set.features().len()],
            weights: Weights::zero(set),
        }
    }

    pub fn add(&mut self, name: &str, start: f64, end: f64) -> Result<(), WeightError> {
        let index = find(&self.weights.set(), name)?;
        if std::mem::replace(&mut self.seen[index], true) {
            return Err(WeightError::Repeated {
                name: excerpt(name),
            });
        }
        let (start, end) = (checked(name, start)?, checked(name, end)?);
        self.weights.put(index, Weight { start, end });
        Ok(())
    }
}
