//! What every writer of weights is given, and how it can fail.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Value, json};

use super::Problem;
use super::convert::ConvertError;
use crate::eval::{Feature, Weight, Weights};
use crate::formats::atomic::WriteError;
use crate::formats::text::ReadError;
use crate::hive::GameType;
use crate::stats::Estimate;

pub struct Export<'a, T = Weights> {
    pub name: &'a str,
    pub values: &'a T,
    pub game_type: GameType,
    pub provenance: &'a Provenance,
}

/// Where weights came from, and how strong they were found to be.
#[derive(Debug, Default, Clone, Serialize)]
pub struct Provenance {
    pub run: Option<String>,
    pub run_id: Option<i64>,
    pub seed: Option<u64>,
    pub generation: Option<u32>,
    pub individual: Option<i64>,
    /// The search limit of the games behind `elo`.
    pub search: Option<String>,
    pub opponent: Option<String>,
    pub games: Option<u64>,
    pub elo: Option<f64>,
    pub elo_low: Option<f64>,
    pub elo_high: Option<f64>,
    /// Its place on the ladder of its run's champions.
    pub ladder: Option<LadderPlace>,
    /// The player that the weights were converted from, or the games that they were fitted to.
    pub source: Option<String>,
}

/// Each figure is in Elo, with its 95% interval.
#[derive(Debug, Clone, Serialize)]
pub struct LadderPlace {
    pub over_start: Estimate,
    /// `games` against the start, or else a sum of `steps`.
    pub over_start_basis: &'static str,
    pub over_start_games: u64,
    /// Over the champion that reigned when the run had had half of the CPU time.
    pub over_last_doubling: Estimate,
    /// The fresh games of the whole ladder.
    pub games: u64,
    pub search: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("Mzinga cannot hold these weights: {0}")]
    NotForMzinga(ConvertError),
    #[error("these weights could not be read back: {0}")]
    Unreadable(super::names::WeightError),
    #[error("the {format} format cannot hold {what}; use {fitting}")]
    CannotHold {
        format: &'static str,
        what: &'static str,
        fitting: String,
    },
    #[error("{} is left as it is, because it is not a Mzinga engine config: {problem}", path.display())]
    NotAConfig { path: PathBuf, problem: Problem },
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Export<'_> {
    /// Holds the weights to the limit that their readers have.
    pub(super) fn check(&self) -> Result<(), ExportError> {
        for (feature, weight) in self.entries() {
            for value in [weight.start, weight.end] {
                super::names::checked(&feature.name, value).map_err(ExportError::Unreadable)?;
            }
        }
        Ok(())
    }

    /// The weights that apply to the game type.
    pub(super) fn entries(&self) -> impl Iterator<Item = (&Feature, Weight)> {
        let all = self.values.iter();
        all.filter(|(feature, _)| feature.applies_to(self.game_type))
    }
}

impl Provenance {
    /// The known fields, and the version of this program.
    pub(super) fn to_json(&self) -> Value {
        let mut object = json!(self);
        if let Some(fields) = object.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
            fields.insert("version".into(), env!("CARGO_PKG_VERSION").into());
        }
        object
    }
}
