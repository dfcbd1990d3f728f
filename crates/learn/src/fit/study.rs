//! What the features of a set are worth, from linear fits of parts of the set to the same games.

use std::borrow::Cow;

use rayon::prelude::*;

use super::descent::linear_priors;
use super::linear::{self, Blend, Curvature, Errors, GROUPS, Label, Regression, RowSource};
use super::linear::{Rows, Split, Tapered};
use super::samples::{Sampler, Samples};
use super::{FitError, LAMBDA_WITH_SCORES, TrainingGame};
use crate::eval::{Feature, FeatureSet, Meter, Weights};
use crate::hive::GameType;
use crate::stats::ELO_PER_LOGIT;

/// With fewer, too few would be held out to judge anything by.
pub const LEAST_GAMES: usize = 50;
/// Beyond this, only every so many positions of a game are taken. Neighbours say much the same.
const MOST_ROWS: usize = 300_000;
const GAMES_AT_A_TIME: usize = 256;
/// Each fit to all the features takes its priors from the weights of the one before.
const FITS_FOR_PRIORS: usize = 3;

pub struct Study<'a> {
    set: FeatureSet,
    pub game_type: GameType,
    /// Those that apply to the game type. A feature is known by its place here.
    pub features: Vec<Feature>,
    rows: RowsInMemory<'a>,
    priors: Vec<Tapered>,
    whole: Vec<Tapered>,
    curvature: Curvature,
}

/// Some of the features, fitted to four games in five.
pub struct PartialFit {
    /// In Elo, and 0 for the other features.
    pub weights: Weights,
    /// In the games that were held out.
    pub errors: Errors,
}

struct RowsInMemory<'a> {
    parts: Vec<Rows>,
    stop: &'a (dyn Fn() -> bool + Sync),
}

impl RowSource for RowsInMemory<'_> {
    type Error = FitError;

    fn parts(&self) -> usize {
        self.parts.len()
    }

    fn part(&self, index: usize) -> Result<Cow<'_, Rows>, FitError> {
        if (self.stop)() {
            Err(FitError::Stopped)
        } else {
            Ok(Cow::Borrowed(&self.parts[index]))
        }
    }
}

impl<'a> Study<'a> {
    /// Only a network's search scores go into the targets. Those of linear weights would
    /// favour the features that these weights happen to use.
    pub fn new(
        games: &[TrainingGame],
        set: FeatureSet,
        game_type: GameType,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Study<'a>, FitError> {
        let with_positions = games.iter().filter(|game| !game.plies().is_empty()).count();
        if with_positions < LEAST_GAMES {
            return Err(FitError::TooFewGames(with_positions));
        }
        let games = super::usable(games, game_type, stop)?;
        let features: Vec<_> = set.features_of(game_type).cloned().collect();
        let mut study = Study {
            set: set.linear(),
            game_type,
            priors: Vec::new(),
            whole: vec![[0.0; 2]; features.len()],
            curvature: Curvature::default(),
            features,
            rows: RowsInMemory {
                parts: rows_of(&games, set, game_type),
                stop,
            },
        };
        for _ in 0..FITS_FOR_PRIORS {
            let known = study.features.iter().zip(&study.whole);
            study.priors = known
                .map(|(feature, &weight)| prior(feature, weight))
                .collect();
            (study.whole, study.curvature) = study
                .regression()
                .fit(study.whole.clone(), Split::Training)?;
        }
        Ok(study)
    }

    fn regression(&self) -> Regression<'_, RowsInMemory<'a>> {
        Regression {
            rows: &self.rows,
            priors: &self.priors,
            is_tapered: true,
            blend: Blend::default(),
        }
    }

    pub fn fit_only(&self, features: &[usize]) -> Result<PartialFit, FitError> {
        let regression = self.regression();
        let weights = regression.fit_only(features, (&self.whole, &self.curvature))?;
        let ends = weights
            .iter()
            .flat_map(|[middle, tilt]| [middle + tilt, middle - tilt]);
        // Hundredths of an Elo are finer than any fit can tell, and easier to read.
        let genes: Vec<_> = ends
            .map(|logits| (logits * ELO_PER_LOGIT * 100.0).round() / 100.0 + 0.0)
            .collect();
        Ok(PartialFit {
            weights: Weights::from_genes(self.set.clone(), self.game_type, &genes),
            errors: regression.errors(&weights, Split::HeldOut)?,
        })
    }

    /// The `count` features that fit best together, each the one that adds most to those before it.
    pub fn select(&self, count: usize) -> Vec<usize> {
        linear::select(&self.regression(), (&self.whole, &self.curvature), count)
    }
}

/// It gives way where a weight proves larger than its feature's scale. A prior that held such a
/// weight back would leave room for a copy of the feature to gain.
fn prior(feature: &Feature, [middle, tilt]: Tapered) -> Tapered {
    let scale = f64::max(
        feature.scale / ELO_PER_LOGIT,
        2.0 * (middle.abs() + tilt.abs()),
    );
    linear_priors(scale as f32).map(f64::from)
}

fn rows_of(games: &[&TrainingGame], set: FeatureSet, game_type: GameType) -> Vec<Rows> {
    let sampler = Sampler {
        own_share: 0.0,
        meter: Meter::new(set, game_type),
        game_type,
        with_inputs: false,
        elo_per_unit: None,
        lambda: LAMBDA_WITH_SCORES,
    };
    let positions: usize = games.iter().map(|game| game.positions()).sum();
    // An odd step has both colours to move.
    let step = positions.div_ceil(MOST_ROWS) | 1;
    let sample = |game: &&TrainingGame| {
        sampler.with_targets(sampler.measure(game), game, |next| next.target)
    };
    let (mut parts, mut part, mut number) = (Vec::new(), Rows::default(), 0);
    for games in games.chunks(GAMES_AT_A_TIME) {
        for samples in games.par_iter().map(sample).collect::<Vec<Samples>>() {
            for sample in samples.iter().skip(number % step).step_by(step) {
                let label = Label {
                    result: sample.target,
                    score: f32::NAN,
                    phase: sample.phase,
                    // The two games of a pair share an opening.
                    group: (number / 2 % GROUPS) as u16,
                };
                part.push(label, sample.values.iter().map(|&value| value.into()));
            }
            number += 1;
            if part.is_full() {
                parts.push(std::mem::take(&mut part));
            }
        }
    }
    parts.push(part);
    parts
}
