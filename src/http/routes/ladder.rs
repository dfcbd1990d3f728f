//! A run's champions on one ladder, and whether it still gains.

use axum::{Json, extract::State};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    http::{App, error::Result},
    store::{
        IndividualId,
        query::{Elo, MaybeElo, RunLadder, RunRow, Trend as TrendState, Who},
    },
};

/// What the run has gained over the last doubling of its CPU time, by its ladder.
#[derive(Serialize, ToSchema)]
pub struct Trend {
    state: TrendState,
    /// Since the champion that the gain is over was crowned.
    generations: u32,
    #[serde(flatten)]
    elo: MaybeElo,
    /// The champion when the run had had half of its CPU time.
    over: Option<Who>,
    /// The newest rated champion's lead over the run's start.
    over_start: Option<Elo>,
    /// The fresh games of the whole ladder, and their search.
    games: u64,
    search: Option<String>,
    /// What to try next, once the run has nothing more to give.
    advice: Option<String>,
}

impl Trend {
    pub fn of(run: &RunRow, ladder: &RunLadder) -> Self {
        let gains = ladder.gains(run);
        let gains = gains.as_ref();
        Self {
            state: gains.map_or(TrendState::Early, |it| it.trend()),
            generations: gains.map_or(0, |it| run.generation.saturating_sub(it.earlier.generation)),
            elo: gains.map(|it| Elo::from(it.over_last_doubling)).into(),
            over: gains.map(|it| Who {
                id: it.earlier.id,
                name: it.earlier.name.clone(),
            }),
            over_start: ladder.over_start().map(Elo::from),
            games: ladder.games(),
            search: ladder.search().map(str::to_owned),
            advice: run.advice.clone(),
        }
    }
}

/// A champion. Its Elo is over the run's start.
#[derive(Serialize, ToSchema)]
pub struct RatedChampion {
    id: IndividualId,
    name: String,
    generation: u32,
    #[serde(flatten)]
    elo: Elo,
    /// The run's totals when it was crowned.
    total_games: u64,
    total_cpu_seconds: f64,
}

/// Rates a run's champions on one scale, oldest first.
///
/// The ratings come from fresh games among the champions and against the yardsticks.
#[utoipa::path(get, path = "/api/runs/{id}/ladder", params(("id" = i64, Path)),
    responses((status = OK, description = "The champions that have been rated", body = [RatedChampion])))]
pub async fn get_ladder(State(app): State<App>, run: RunRow) -> Result<Json<Vec<RatedChampion>>> {
    let ladder = app.reader().ladder(run.id).await?;
    let champions = ladder.curve().map(|(reign, elo)| RatedChampion {
        id: reign.id,
        name: reign.name.clone(),
        generation: reign.generation,
        elo: elo.into(),
        total_games: reign.total_games,
        total_cpu_seconds: reign.total_cpu_seconds,
    });
    Ok(Json(champions.collect()))
}
