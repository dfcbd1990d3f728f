//! A run's history, and one generation's tournament.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::summary::{self, Champion};
use crate::{
    http::{
        App, download,
        error::{ApiError, Result},
        extract::{Params, within},
        listing::{ListFormat, Listing, Offset, PageSize},
        sheets,
    },
    store::query::{Generation, Individual, Meeting, RunRow},
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct GenerationParams {
    format: Option<ListFormat>,
}

/// Lists a run's generations, oldest first.
#[utoipa::path(get, path = "/api/runs/{id}/generations", params(("id" = i64, Path), GenerationParams, PageSize, Offset),
    responses((status = OK, content(([Generation] = "application/json"), (String = "text/csv")))))]
pub async fn list_generations(
    State(app): State<App>,
    run: RunRow,
    listing: Listing<GenerationParams>,
) -> Result<Response> {
    if listing.filter.format == Some(ListFormat::Csv) {
        let stem = download::stem(&run.name, "generations", &listing.uri);
        return Ok(download::sheet(
            &stem,
            sheets::generations(app.reader(), run, listing.span()),
        ));
    }
    Ok(listing.reply(app.reader().generations(&run, listing.page).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CurveParams {
    /// At most so many generations, and so many of the newest champions.
    #[param(minimum = 2, maximum = 2000, default = 1000)]
    points: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct Curves {
    /// Evenly spaced, with the first and the last.
    generations: Vec<Generation>,
    /// Oldest first.
    champions: Vec<Champion>,
}

/// Gives a run's whole history, thinned for a chart.
#[utoipa::path(get, path = "/api/runs/{id}/curves", params(("id" = i64, Path), CurveParams),
    responses((status = OK, body = Curves)))]
pub async fn get_curves(
    State(app): State<App>,
    run: RunRow,
    Params(params): Params<CurveParams>,
) -> Result<Json<Curves>> {
    let points = within("points", params.points, 1000, 2..=2000)?;
    let (generations, champions) = tokio::join!(
        app.reader().thinned_generations(&run, points),
        summary::champions(app.reader(), run.id, points),
    );
    Ok(Json(Curves {
        generations: generations?,
        champions: champions?,
    }))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct StandingsParams {
    /// The latest by default.
    generation: Option<u32>,
    format: Option<ListFormat>,
}

/// Lists a generation's members by rank, then its anchors.
#[utoipa::path(get, path = "/api/runs/{id}/standings", params(("id" = i64, Path), StandingsParams, PageSize, Offset),
    responses((status = OK, content(([Individual] = "application/json"), (String = "text/csv")))))]
pub async fn list_standings(
    State(app): State<App>,
    run: RunRow,
    listing: Listing<StandingsParams>,
) -> Result<Response> {
    let generation = rated(&run, listing.filter.generation)?;
    if listing.filter.format == Some(ListFormat::Csv) {
        let contents = match listing.filter.generation {
            Some(_) => "standings".to_owned(),
            None => format!("standings generation {generation}"),
        };
        let stem = download::stem(&run.name, &contents, &listing.uri);
        return Ok(download::sheet(
            &stem,
            sheets::standings(app.reader(), run.id, generation, listing.span()),
        ));
    }
    Ok(listing.reply(
        app.reader()
            .standings(run.id, generation, listing.page)
            .await?,
    ))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct CrossTableParams {
    /// The latest by default.
    generation: Option<u32>,
    /// How many of the best members.
    #[param(minimum = 1, maximum = 100, default = 20)]
    top: Option<u32>,
}

#[derive(Serialize, ToSchema)]
pub struct CrossTable {
    generation: u32,
    /// The best members by rank, then the anchors.
    players: Vec<Individual>,
    /// Each two players who met, once from either side.
    cells: Vec<Meeting>,
}

/// Shows who beat whom in a generation's tournament.
#[utoipa::path(get, path = "/api/runs/{id}/cross-table", params(("id" = i64, Path), CrossTableParams),
    responses((status = OK, body = CrossTable)))]
pub async fn get_cross_table(
    State(app): State<App>,
    run: RunRow,
    Params(params): Params<CrossTableParams>,
) -> Result<Json<CrossTable>> {
    let generation = rated(&run, params.generation)?;
    let top = within("top", params.top, 20, 1..=100)?;
    let (players, cells) = app.reader().cross_table(run.id, generation, top).await?;
    Ok(Json(CrossTable {
        generation,
        players,
        cells,
    }))
}

fn rated(run: &RunRow, generation: Option<u32>) -> Result<u32> {
    match generation {
        Some(generation) if generation > run.generation => {
            Err(ApiError::not_found("rated generation", generation))
        }
        generation => Ok(generation.unwrap_or(run.generation)),
    }
}
