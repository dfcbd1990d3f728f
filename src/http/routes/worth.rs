//! What a run's features are worth, from linear fits to its newest games.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use utoipa::{IntoParams, ToSchema};

use crate::{
    eval::{FeatureSet, Weights},
    fit::{FitError, Study, TrainingGame},
    hive::GameType,
    http::{
        App,
        error::{ApiError, Result},
        extract::{Params, within},
    },
    store::query::{Recent, RunRow},
    worth::{self, Candidate, MOST_SELECTED, Selection},
};

const GAMES: u32 = 3000;
const DEFAULT_SELECTED: u32 = 15;

/// The fits take seconds on every core, so requests take turns.
static TURN: Semaphore = Semaphore::const_new(1);

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct WorthQuery {
    /// How many features to select: from 1 to 200, and 15 unless given.
    select: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Worth {
    /// How many games the figures are from.
    games: usize,
    /// The set that each candidate is added to. If it is null, each is added to all the others.
    base: Option<String>,
    /// The run's linear set, as the `features` of a weights file.
    #[schema(value_type = Value)]
    feature_set: FeatureSet,
    /// The features that `with` and `without` have weights for, in their order.
    feature_names: Vec<String>,
    /// The greatest gain first.
    candidates: Vec<CandidateWithFits>,
    selection: Selection,
    /// The selection as a feature file.
    selection_file: String,
}

/// A match between the two fits gives the candidate's Elo.
#[derive(Serialize, ToSchema)]
struct CandidateWithFits {
    #[serde(flatten)]
    candidate: Candidate,
    /// The start and the end of each weight.
    with: Vec<[f64; 2]>,
    without: Vec<[f64; 2]>,
}

/// Measures each feature's gain in fit and cost in time, and selects the best few.
#[utoipa::path(get, path = "/api/runs/{id}/worth", params(("id" = i64, Path), WorthQuery),
    responses((status = OK, body = Worth)))]
pub async fn get_worth(
    State(app): State<App>,
    run: RunRow,
    Params(query): Params<WorthQuery>,
) -> Result<Json<Worth>> {
    let count = within("select", query.select, DEFAULT_SELECTED, 1..=MOST_SELECTED)?;
    let turn = TURN.acquire().await.map_err(ApiError::internal)?;
    let recent = Recent {
        run: Some(run.id),
        ..Recent::new(run.game_type, GAMES)
    };
    let games = app.reader().recent_games(recent).await?;
    let stop = CancellationToken::new();
    // A client that leaves ends the fits.
    let _stop_when_dropped = stop.clone().drop_guard();
    let measuring = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        measure(&games, run.features.linear(), run.game_type, count, &stop)
    });
    match measuring.await? {
        Ok(worth) => Ok(Json(worth)),
        Err(error) if error.is::<FitError>() => Err(ApiError::conflict(error)),
        Err(error) => Err(ApiError::internal(error)),
    }
}

fn measure(
    games: &[TrainingGame],
    set: FeatureSet,
    game_type: GameType,
    count: u32,
    stop: &CancellationToken,
) -> anyhow::Result<Worth> {
    let is_stopped = || stop.is_cancelled();
    let study = Study::new(games, set.clone(), game_type, &is_stopped)?;
    let numbers = |weights: &Weights| {
        let applying = weights.applying_to(game_type);
        applying
            .map(|(_, weight)| [weight.start, weight.end])
            .collect::<Vec<_>>()
    };
    let with_fits = |candidate: Candidate| CandidateWithFits {
        with: numbers(&candidate.with),
        without: numbers(&candidate.without),
        candidate,
    };
    let base = worth::default_base(set.clone());
    let candidates = worth::candidates(&study, base.clone(), games)?;
    let selection = Selection::of(&study, count)?;
    Ok(Worth {
        games: games.len(),
        base: base.map(|base| base.to_string()),
        feature_set: set,
        feature_names: study
            .features
            .iter()
            .map(|feature| feature.name.clone())
            .collect(),
        candidates: candidates.into_iter().map(with_fits).collect(),
        selection_file: selection.to_toml(),
        selection,
    })
}
