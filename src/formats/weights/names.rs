//! Checks on what a file calls its features and on the values it gives them.

use super::Problem;
use crate::eval::LARGEST_WEIGHT;
use crate::eval::{self, FeatureSet, Weight, Weights};
use crate::formats::text::excerpt;

/// The index of the feature `name`, or a message that suggests what was meant.
pub(super) fn find(set: FeatureSet, name: &str) -> Result<usize, Problem> {
    set.find(name).ok_or_else(|| {
        let shown = excerpt(name);
        let unknown = format!("\"{shown}\" is not a feature of the {set} set");
        if let Some(other) = FeatureSet::ALL.iter().find(|set| set.find(name).is_some()) {
            return format!("{unknown}, but of the {other} set, which measures other things");
        }
        match eval::nearest_name(set.features(), &shown) {
            Some((..=8, name)) => format!("{unknown}; did you mean {name}?"),
            _ => unknown,
        }
    })
}

pub(super) fn checked(name: &str, value: f64) -> Result<f64, Problem> {
    if value.abs() <= LARGEST_WEIGHT {
        Ok(value)
    } else {
        let name = excerpt(name);
        Err(format!(
            "{name} is {value:e}, but a weight must be a number within ±{LARGEST_WEIGHT:e}"
        ))
    }
}

/// For a file that does not name its set: the smallest one that knows the most of `names`.
pub(super) fn infer_set<'a>(names: impl Iterator<Item = &'a str>) -> FeatureSet {
    // No set is this large, so a longer list fails on a repeated or unknown name anyway.
    let names: Vec<&str> = names.take(4096).collect();
    let misses = |set: FeatureSet| names.iter().filter(|name| set.find(name).is_none()).count();
    (FeatureSet::ALL.into_iter())
        .min_by_key(|&set| (misses(set), set != FeatureSet::Mzinga, set.features().len()))
        .unwrap_or(FeatureSet::Mzinga)
}

/// Collects weights by name, each at most once.
pub(super) struct Collector {
    pub weights: Weights,
    seen: Vec<bool>,
}

impl Collector {
    pub fn new(set: FeatureSet) -> Self {
        Self {
            weights: Weights::zero(set),
            seen: vec![false; set.features().len()],
        }
    }

    pub fn add(&mut self, name: &str, start: f64, end: f64) -> Result<(), Problem> {
        let index = find(self.weights.set(), name)?;
        if std::mem::replace(&mut self.seen[index], true) {
            return Err(format!("{} is given twice", excerpt(name)));
        }
        let (start, end) = (checked(name, start)?, checked(name, end)?);
        self.weights.put(index, Weight { start, end });
        Ok(())
    }
}
