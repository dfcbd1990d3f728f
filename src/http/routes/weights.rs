//! What each weight means, and how much it matters.

use std::collections::HashMap;

use axum::Json;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    eval::{Feature, FeatureSet, Weight, Weights},
    hive::{Board, GameType},
    http::error::Result,
    store::{
        Reader,
        query::{Recent, RunRow},
    },
};

const SAMPLED_GAMES: u32 = 100;
const MOST_POSITIONS: usize = 1000;
/// Odd, so that both colours are to move in the sample.
const PLIES_BETWEEN_SAMPLES: u32 = 7;

#[derive(Serialize, ToSchema)]
#[schema(as = Feature)]
pub struct FeatureInfo {
    name: String,
    meaning: String,
    bug: Option<&'static str>,
    metric: String,
    /// The typical size of its weight.
    scale: f64,
}

impl From<&Feature> for FeatureInfo {
    fn from(feature: &Feature) -> Self {
        Self {
            name: feature.name.clone(),
            meaning: feature.meaning.clone(),
            bug: feature.bug.map(|bug| bug.name()),
            metric: feature.metric.clone(),
            scale: feature.scale,
        }
    }
}

/// Lists the features that a run tunes. An engine run has none.
#[utoipa::path(get, path = "/api/runs/{id}/features", params(("id" = i64, Path)),
    responses((status = OK, body = [FeatureInfo])))]
pub async fn list_features(run: RunRow) -> Result<Json<Vec<FeatureInfo>>> {
    let subject = run.subject()?;
    let sets = subject.features().into_iter();
    let features = sets.flat_map(|set| set.features_of(run.game_type));
    Ok(Json(features.map(Into::into).collect()))
}

/// A weight and its effect: the weight times the standard deviation of what it multiplies, over
/// positions from the run's newest games. The effects are null if there are no such games.
#[derive(Serialize, ToSchema)]
pub struct WeightEffect {
    #[serde(flatten)]
    feature: FeatureInfo,
    start: f64,
    end: f64,
    start_effect: Option<f64>,
    end_effect: Option<f64>,
}

/// Some positions in progress from the run's newest games.
pub async fn sample_positions(reader: &Reader, run: &RunRow) -> Result<Vec<Board>> {
    let recent = Recent {
        run: Some(run.id),
        ..Recent::new(run.game_type, SAMPLED_GAMES)
    };
    let mut positions = Vec::new();
    for game in reader.recent_games(recent).await? {
        let mut board = Board::new(run.game_type);
        // The last move is left out, because a decided position has no terms.
        for &next in &game.moves[..game.moves.len().saturating_sub(1)] {
            board.play_unchecked(next);
            if board.ply().is_multiple_of(PLIES_BETWEEN_SAMPLES) && positions.len() < MOST_POSITIONS
            {
                positions.push(board.clone());
            }
        }
    }
    Ok(positions)
}

/// Each weight with its effect on the positions.
pub fn effects(weights: &Weights, game_type: GameType, positions: &[Board]) -> Vec<WeightEffect> {
    let sample = Sample::of(weights.set(), positions);
    let applying = weights
        .iter()
        .filter(|(feature, _)| feature.applies_to(game_type));
    let effects = applying.map(|(feature, Weight { start, end })| WeightEffect {
        feature: feature.into(),
        start,
        end,
        start_effect: sample
            .deviation(feature, 0)
            .map(|deviation| start * deviation),
        end_effect: sample
            .deviation(feature, 1)
            .map(|deviation| end * deviation),
    });
    effects.collect()
}

#[derive(Default)]
struct Sample {
    positions: usize,
    /// For each feature's start and end weight, the sum of what it multiplies and of the squares.
    sums: HashMap<String, [(f64, f64); 2]>,
}

impl Sample {
    fn of(set: FeatureSet, positions: &[Board]) -> Self {
        // Blended, these weights equal the share that a position gives to the start weights.
        let mut probe = Weights::zero(set.clone());
        for index in 0..set.features().len() {
            probe.put(
                index,
                Weight {
                    start: 1.0,
                    end: 0.0,
                },
            );
        }
        let mut sample = Self::default();
        for board in positions {
            sample.add(&probe, board);
        }
        sample
    }

    fn add(&mut self, probe: &Weights, board: &Board) {
        self.positions += 1;
        for term in probe
            .terms(board)
            .into_iter()
            .filter(|term| term.value != 0)
        {
            let sums = self.sums.entry(term.feature.name.clone()).or_default();
            for ((sum, squares), share) in sums.iter_mut().zip([term.weight, 1.0 - term.weight]) {
                let value = f64::from(term.value) * share;
                *sum += value;
                *squares += value * value;
            }
        }
    }

    fn deviation(&self, feature: &Feature, phase: usize) -> Option<f64> {
        let (sum, squares) = self
            .sums
            .get(feature.name.as_str())
            .map_or((0.0, 0.0), |sums| sums[phase]);
        let count = self.positions as f64;
        (self.positions > 0).then(|| (squares / count - (sum / count).powi(2)).max(0.0).sqrt())
    }
}
