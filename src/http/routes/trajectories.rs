//! How the weights moved over a run's generations.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    eval::{FeatureSet, Weight},
    formats::text::excerpt,
    http::{
        App,
        error::{ApiError, Result},
        extract::{Params, within},
    },
    store::{
        Role,
        query::{IndividualFilter, Page, RunRow, Who},
    },
};

const MOST_TRAJECTORIES: usize = 16;
const MOST_STARTS: u32 = 100;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TrajectoryParams {
    /// Up to 16 feature names, with commas between.
    #[param(example = "QueenBee.EnemyNeighborWeight")]
    features: String,
    /// At most so many generations.
    #[param(minimum = 2, maximum = 2000, default = 500)]
    points: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Trajectories {
    generations: Vec<u32>,
    features: Vec<Trajectory>,
}

#[derive(Serialize, ToSchema)]
struct Trajectory {
    name: String,
    /// The population's mean.
    mean: Series,
    champion: Series,
    starts: Vec<StartingWeight>,
}

/// One value for each of the generations.
#[derive(Serialize, ToSchema)]
struct Series {
    start: Vec<f64>,
    end: Vec<f64>,
}

impl FromIterator<Weight> for Series {
    fn from_iter<I: IntoIterator<Item = Weight>>(weights: I) -> Self {
        let (start, end) = weights
            .into_iter()
            .map(|weight| (weight.start, weight.end))
            .unzip();
        Self { start, end }
    }
}

#[derive(Serialize, ToSchema)]
struct StartingWeight {
    #[serde(flatten)]
    who: Who,
    start: f64,
    end: f64,
}

/// Follows some weights through a run's generations.
#[utoipa::path(get, path = "/api/runs/{id}/trajectories", params(("id" = i64, Path), TrajectoryParams),
    responses((status = OK, body = Trajectories)))]
pub async fn get_trajectories(
    State(app): State<App>,
    run: RunRow,
    Params(params): Params<TrajectoryParams>,
) -> Result<Json<Trajectories>> {
    let points = within("points", params.points, 500, 2..=2000)?;
    let indexes = feature_indexes(&run.features, &params.features)?;
    let reader = app.reader();
    let history = reader.trajectory(&run, points).await?;
    let mut starts = Vec::new();
    let filter = IndividualFilter {
        role: Some(Role::Start),
        ..IndividualFilter::default()
    };
    for start in reader
        .individuals(run.id, filter, Page::first(MOST_STARTS))
        .await?
        .rows
    {
        let who = Who {
            id: start.id,
            name: start.name,
        };
        starts.extend(
            reader
                .model(start.id)
                .await?
                .map(|model| model.weights.clone())
                .map(|weights| (who, weights)),
        );
    }
    let trajectory = |index: usize| Trajectory {
        name: run.features.features()[index].name.clone(),
        mean: history.iter().map(|(_, mean, _)| mean.get(index)).collect(),
        champion: history
            .iter()
            .map(|(_, _, champion)| champion.get(index))
            .collect(),
        starts: starts
            .iter()
            .map(|(who, weights)| {
                let Weight { start, end } = weights.get(index);
                StartingWeight {
                    who: who.clone(),
                    start,
                    end,
                }
            })
            .collect(),
    };
    Ok(Json(Trajectories {
        generations: history.iter().map(|(generation, ..)| *generation).collect(),
        features: indexes.into_iter().map(trajectory).collect(),
    }))
}

fn feature_indexes(set: &FeatureSet, names: &str) -> Result<Vec<usize>> {
    if names.split(',').count() > MOST_TRAJECTORIES {
        return Err(ApiError::parameter(
            "features",
            format!("at most {MOST_TRAJECTORIES} at a time"),
        ));
    }
    let find = |name: &str| {
        set.find(name.trim()).ok_or_else(|| {
            ApiError::parameter(
                "features",
                format!("the {set} set has no feature {}", excerpt(name)),
            )
        })
    };
    names.split(',').map(find).collect()
}
