//! Fits a user's own features to the results of games, and says how sure each weight is.

use std::error::Error;

use super::games::scale_of;
use super::linear::{Blend, Errors, Regression, RowSource, Split};
use crate::eval::Weight;
use crate::stats::ELO_PER_LOGIT;

/// A score as large as this is a forced result.
pub const FORCED_SCORE: f32 = 1e9;
/// How much of a target is its game's result, if the scores are worth learning from.
const LAMBDA: f64 = 0.5;
/// The prior only keeps a weight finite: a typical value of its column is worth less than about
/// this much, in log-odds.
const PRIOR_DEVIATION: f64 = 10.0;
/// The most rows that the scale of the scores is found from.
const ROWS_FOR_SCALE: u64 = 200_000;

/// Why a table's rows could not be read.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RowError(pub Box<dyn Error + Send + Sync>);

pub struct TableTask<'a> {
    /// Not a type parameter, which would have the fit compiled in the caller's less optimised crate.
    pub rows: &'a dyn RowSource<Error = RowError>,
    pub features: usize,
    pub has_phase: bool,
    /// How much of a target is its game's result; the rest is its score. Left out, scores are
    /// used if they foretell the results better than the features do.
    pub lambda: Option<f64>,
}

pub struct TableFit {
    /// Fitted to all rows. None for a feature that is always 0.
    pub weights: Vec<Option<FittedWeight>>,
    pub rows: u64,
    /// Of a fit to the other rows.
    pub held_out: Errors,
    /// Of that fit in its own rows.
    pub training: Errors,
    /// 1 if no score was used.
    pub lambda: f64,
    /// The Elo that a score of 1 stands for, if scores tell anything of the results.
    pub elo_per_unit: Option<f64>,
}

/// In Elo, each with its standard error.
#[derive(Clone, Copy)]
pub struct FittedWeight {
    pub weight: Weight,
    pub error: Weight,
    pub middle_error: f64,
}

pub fn fit_table(task: &TableTask) -> Result<TableFit, RowError> {
    let survey = Survey::of(task)?;
    let prior = |&(squares, count): &(f64, u64)| match count {
        0 => [1.0; 2],
        _ => [squares / count as f64 / PRIOR_DEVIATION.powi(2); 2],
    };
    let mut regression = Regression {
        rows: task.rows,
        priors: &survey.columns.iter().map(prior).collect::<Vec<_>>(),
        is_tapered: task.has_phase,
        blend: Blend::default(),
    };
    let (mut weights, _) = regression.fit(vec![[0.0; 2]; task.features], Split::Training)?;
    let elo_per_unit = scale_of(&survey.scores);
    if let Some(scale) = elo_per_unit.map(|elo| elo / ELO_PER_LOGIT) {
        let of_scores = regression.errors_of_scores(scale, Split::All)?;
        let gain = of_scores.gain_over(&regression.errors(&weights, Split::All)?);
        let lambda = task
            .lambda
            .unwrap_or(if gain.low > 0.0 { LAMBDA } else { 1.0 });
        regression.blend = Blend {
            share: 1.0 - lambda,
            scale,
        };
        (weights, _) = regression.fit(weights, Split::Training)?;
    }
    let held_out = regression.errors(&weights, Split::HeldOut)?;
    let training = regression.errors(&weights, Split::Training)?;
    let (weights, curvature) = regression.fit(weights, Split::All)?;
    let errors = regression.standard_errors(&weights, &curvature)?;

    let in_elo = |start: f64, end: f64| Weight {
        start: start * ELO_PER_LOGIT,
        end: end * ELO_PER_LOGIT,
    };
    let fitted = |feature: usize| {
        let ([middle, tilt], [at_start, in_middle, at_end]) = (weights[feature], errors[feature]);
        (survey.columns[feature].1 > 0).then(|| FittedWeight {
            weight: in_elo(middle + tilt, middle - tilt),
            error: in_elo(at_start, at_end),
            middle_error: in_middle * ELO_PER_LOGIT,
        })
    };
    Ok(TableFit {
        weights: (0..task.features).map(fitted).collect(),
        rows: survey.rows,
        held_out,
        training,
        lambda: 1.0 - regression.blend.share,
        elo_per_unit,
    })
}

/// What a first look at the rows shows.
struct Survey {
    rows: u64,
    /// For each feature, the sum of its squares and how many of its values are not 0.
    columns: Vec<(f64, u64)>,
    /// Some rows' scores with their results, from all over the table.
    scores: Vec<(f64, f64)>,
}

impl Survey {
    fn of(task: &TableTask) -> Result<Survey, RowError> {
        let mut survey = Survey {
            rows: 0,
            columns: vec![(0.0, 0); task.features],
            scores: Vec::new(),
        };
        for index in 0..task.rows.parts() {
            let part = task.rows.part(index)?;
            let step = (part.iter().count() * task.rows.parts()).div_ceil(ROWS_FOR_SCALE as usize);
            for (label, values) in part.iter() {
                if label.score.abs() < FORCED_SCORE && survey.rows.is_multiple_of(step as u64) {
                    survey
                        .scores
                        .push((label.score.into(), label.result.into()));
                }
                survey.rows += 1;
                for &(feature, value) in values {
                    let (squares, count) = &mut survey.columns[usize::from(feature)];
                    *squares += f64::from(value).powi(2);
                    *count += 1;
                }
            }
        }
        Ok(survey)
    }
}
