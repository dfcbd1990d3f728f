//! Fits a set with and without each of its groups of features.

use serde::Serialize;
use utoipa::ToSchema;

use super::Explained;
use super::cost::Stopwatch;
use crate::eval::{FeatureSet, Weights};
use crate::fit::{FitError, PartialFit, Study, TrainingGame};

/// The name of the candidate that is all the others. No feature can have it.
const TOGETHER: &str = "all together";

/// One `[[feature]]` of a file, or one metric of a built-in set for all bugs.
#[derive(Serialize, ToSchema)]
pub struct Candidate {
    pub name: String,
    /// How many features it has.
    pub features: usize,
    /// What it adds to the base alone; without a base, to all the others.
    pub gain: Explained,
    /// What it adds to the base and all the other candidates. A look-alike takes this away.
    pub unique_gain: Explained,
    /// How much longer scoring a position takes with it, in percent.
    pub cost_percent: f64,
    /// The two fits that `gain` and `cost_percent` compare.
    #[serde(skip)]
    pub with: Weights,
    #[serde(skip)]
    pub without: Weights,
}

/// The set that `set` adds something to, if there is one.
pub fn default_base(set: FeatureSet) -> Option<FeatureSet> {
    let base = match set.linear() {
        FeatureSet::Rich => FeatureSet::Mzinga,
        FeatureSet::File(_) => set.base()?.linear(),
        _ => return None,
    };
    let is_new = |name| base.find(name).is_none();
    set.features()
        .iter()
        .any(|feature| is_new(&feature.name))
        .then_some(base)
}

/// The groups of the study's features that `base` lacks, the greatest gain first.
pub fn candidates(
    study: &Study,
    base: Option<FeatureSet>,
    games: &[TrainingGame],
) -> Result<Vec<Candidate>, FitError> {
    let all: Vec<_> = (0..study.features.len()).collect();
    let group_of = |feature: usize| {
        let feature = &study.features[feature];
        let is_in_base = base
            .as_ref()
            .is_some_and(|base| base.find(&feature.name).is_some());
        (!is_in_base).then_some(feature.group.as_str())
    };
    let fit_groups = |is_wanted: &dyn Fn(&str) -> bool| {
        let features = all
            .iter()
            .copied()
            .filter(|&feature| group_of(feature).is_none_or(is_wanted));
        study.fit_only(&features.into_iter().collect::<Vec<_>>())
    };
    let mut groups = Vec::new();
    for group in all.iter().filter_map(|&feature| group_of(feature)) {
        if !groups.contains(&group) {
            groups.push(group);
        }
    }

    let (whole, of_base) = (fit_groups(&|_| true)?, fit_groups(&|_| false)?);
    let mut stopwatch = Stopwatch::new(games, study.game_type);
    let mut candidate =
        |name: &str, with: &PartialFit, without: &PartialFit, others: &PartialFit| Candidate {
            name: name.to_owned(),
            features: all
                .iter()
                .filter_map(|&feature| group_of(feature))
                .filter(|&group| group == name || name == TOGETHER)
                .count(),
            gain: with.errors.gain_over(&without.errors).into(),
            unique_gain: whole.errors.gain_over(&others.errors).into(),
            cost_percent: stopwatch.extra_percent(&with.weights, &without.weights),
            with: with.weights.clone(),
            without: without.weights.clone(),
        };
    let mut candidates = Vec::new();
    for &group in &groups {
        let others = fit_groups(&|other| other != group)?;
        candidates.push(match base {
            Some(_) => candidate(
                group,
                &fit_groups(&|other| other == group)?,
                &of_base,
                &others,
            ),
            None => candidate(group, &whole, &others, &others),
        });
    }
    candidates.sort_by(|one, other| other.gain.percent.total_cmp(&one.gain.percent));
    if base.is_some() && groups.len() > 1 {
        candidates.push(candidate(TOGETHER, &whole, &of_base, &of_base));
    }
    Ok(candidates)
}
