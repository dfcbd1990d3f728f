//! A run's champions on one ladder, and whether it still gains.

use axum::{Json, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    http::{App, error::Result},
    store::{
        IndividualId, Reader,
        query::{Elo, LeadBasis, MaybeElo, RunRow, Trend as TrendState, Verdict, Who},
    },
};

/// What the run has gained over the last doubling of its CPU time, by its ladder. The Elo is
/// null if that is not known, or if it has had one champion all that time.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Trend {
    pub state: TrendState,
    /// Whether it has more to gain. Null, like `next_doubling`, until a challenge has been decided.
    pub verdict: Option<Verdict>,
    /// What as much CPU time again is likely to gain, in an interval that holds 19 times in 20.
    pub next_doubling: Option<Elo>,
    /// Since the champion that the gain is over was crowned.
    pub generations: u32,
    #[serde(flatten)]
    pub elo: MaybeElo,
    /// The champion when the run had tuned for half of its CPU time.
    pub over: Option<Who>,
    /// Null until a champion other than the start has been measured.
    pub over_start: Option<Lead>,
    /// The fresh games of the whole ladder, and their search.
    pub games: u64,
    pub search: Option<String>,
    /// What to try next, once the run has nothing more to give.
    pub advice: Option<String>,
}

/// The newest measured champion's lead over the run's start, by the best evidence there is.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Lead {
    pub champion: Who,
    #[serde(flatten)]
    pub elo: Elo,
    pub basis: LeadBasis,
    /// Between the two, or for a sum of steps those of the whole ladder.
    pub games: u64,
    pub search: String,
}

impl Trend {
    pub async fn of(reader: &Reader, run: &RunRow) -> Result<Self> {
        let (ladder, gains) = (reader.ladder(run.id).await?, reader.gains(run).await?);
        let gains = gains.as_ref();
        let gain = gains.and_then(|gains| gains.over_last_doubling);
        let prospect = reader.prospect(run, gains).await?;
        Ok(Self {
            verdict: prospect.map(|prospect| prospect.verdict),
            next_doubling: prospect.map(|prospect| prospect.next_doubling.into()),
            state: gains.map_or(TrendState::Early, |gains| gains.trend),
            generations: gains.map_or(0, |gains| gains.generations),
            elo: gain.map(Elo::from).into(),
            over: gains.map(|gains| Who {
                id: gains.earlier,
                name: gains.earlier_name.clone(),
            }),
            over_start: ladder.over_start().map(|(champion, lead)| Lead {
                champion: Who {
                    id: champion.id,
                    name: champion.name.clone(),
                },
                elo: lead.estimate.into(),
                basis: lead.basis,
                games: lead.games,
                search: ladder.search().unwrap_or_default().to_owned(),
            }),
            games: ladder.games(),
            search: ladder.search().map(str::to_owned),
            advice: run.advice.clone(),
        })
    }
}

/// A champion. Its Elo is its lead over the run's start, by the best evidence there is.
#[derive(Serialize, ToSchema)]
pub struct RatedChampion {
    id: IndividualId,
    name: String,
    generation: u32,
    #[serde(flatten)]
    elo: Elo,
    /// Null for the start, which is the zero of the scale.
    basis: Option<LeadBasis>,
    /// The sum of the steps from the start to it. It shows progress where the start loses every
    /// game, but a match need not confirm it.
    steps: Elo,
    /// The run's totals when it was crowned.
    total_games: u64,
    total_cpu_seconds: f64,
}

/// Rates a run's champions on one scale, oldest first.
///
/// The ratings come from fresh games among the champions and against the yardsticks. The list is
/// empty until a champion other than the start has been measured.
#[utoipa::path(get, path = "/api/runs/{id}/ladder", params(("id" = i64, Path)),
    responses((status = OK, description = "The champions that have been rated", body = [RatedChampion])))]
pub async fn get_ladder(State(app): State<App>, run: RunRow) -> Result<Json<Vec<RatedChampion>>> {
    let ladder = app.reader().ladder(run.id).await?;
    let champions = ladder.curve().map(|(reign, steps)| {
        let lead = ladder.lead_over_start(reign.id);
        RatedChampion {
            id: reign.id,
            name: reign.name.clone(),
            generation: reign.generation,
            elo: lead.map_or(steps, |lead| lead.estimate).into(),
            basis: lead.map(|lead| lead.basis),
            steps: steps.into(),
            total_games: reign.total_games,
            total_cpu_seconds: reign.total_cpu_seconds,
        }
    });
    Ok(Json(champions.collect()))
}
