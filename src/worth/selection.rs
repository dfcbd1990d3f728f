//! The best few features of a set, as a feature file of their own.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use super::Explained;
use crate::eval::{FeatureFile, FeatureSet};
use crate::fit::Study;
use crate::formats::terminal::{self, Align};

pub const MOST_SELECTED: u32 = 200;

#[derive(Serialize, ToSchema)]
pub struct Selection {
    /// Each is the one that adds most to those before it.
    pub steps: Vec<Step>,
    /// By all the features of the set.
    pub whole: Explained,
    /// It has only these features, and starts from their fitted weights.
    #[serde(skip)]
    pub file: FeatureFile,
}

#[derive(Serialize, ToSchema)]
#[schema(as = SelectedFeature)]
pub struct Step {
    pub name: String,
    pub meaning: String,
    /// What it adds to those before it, and what it explains with them.
    pub gain: Explained,
    pub total: Explained,
    /// Its weight in Elo among all that were selected.
    pub start: f64,
    pub end: f64,
}

impl Selection {
    pub fn of(study: &Study, count: u32) -> anyhow::Result<Self> {
        let chosen = study.select(count as usize);
        let (mut fit, mut gains) = (study.fit_only(&[])?, Vec::new());
        for count in 1..=chosen.len() {
            let before = std::mem::replace(&mut fit, study.fit_only(&chosen[..count])?);
            gains.push((fit.errors.gain_over(&before.errors), fit.errors.explained()));
        }
        let weights: Vec<_> = fit.weights.applying_to(study.game_type).collect();
        let weights: Vec<_> = chosen.iter().map(|&feature| weights[feature]).collect();
        let steps = weights
            .iter()
            .zip(gains)
            .map(|(&(feature, weight), (gain, total))| Step {
                name: feature.name.clone(),
                meaning: feature.meaning.clone(),
                gain: gain.into(),
                total: total.into(),
                start: weight.start,
                end: weight.end,
            });
        let whole = study.fit_only(&(0..study.features.len()).collect::<Vec<_>>())?;
        Ok(Self {
            steps: steps.collect(),
            whole: whole.errors.explained().into(),
            file: FeatureFile::of_some(&fit.weights.set(), &weights)?,
        })
    }

    pub fn set(&self) -> FeatureSet {
        FeatureSet::File(self.file.clone())
    }

    /// The feature file, with the table above it as a comment.
    pub fn to_toml(&self) -> String {
        let table = self.to_string();
        let comment = table
            .lines()
            .map(|line| format!("# {line}").trim_end().to_owned() + "\n");
        format!("{}\n{}", String::from_iter(comment), self.file.to_toml())
    }
}

impl fmt::Display for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = ["Feature", "Added gain", "Total", "Meaning"].map(str::to_owned);
        let rows = self.steps.iter().map(|step| {
            [
                step.name.to_string(),
                step.gain.to_string(),
                format!("{:.2}", step.total.percent),
                step.meaning.to_string(),
            ]
        });
        let alignments = [Align::Left, Align::Right, Align::Right];
        f.write_str(&terminal::table(
            &alignments,
            [heading].into_iter().chain(rows),
        ))?;
        writeln!(
            f,
            "\nGains are in percent of the variance of the targets, in games that were held out."
        )?;
        writeln!(
            f,
            "All the features of the set explain {:.2}.",
            self.whole.percent
        )
    }
}
