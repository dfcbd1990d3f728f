//! How a run's book was made, and how each of its lines has fared.

use axum::{Json, extract::State, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::layout::Diagram;
use crate::{
    hive::Board,
    http::{
        App, download,
        error::{ApiError, Result},
        listing::{ListFormat, Listing, Offset, PageSize},
        sheets,
    },
    openings::Report,
    store::query::{Listed, OpeningOrder, OpeningResults, RunRow},
};

#[derive(Default, Serialize, ToSchema)]
pub struct Pipeline {
    /// Empty for a run on random openings.
    stages: Vec<Stage>,
    /// How many openings the book has.
    lines: usize,
    /// How many of them are for tournaments. The rest are kept for challenges and proofs.
    tournament_lines: usize,
}

#[derive(Serialize, ToSchema)]
struct Stage {
    name: String,
    description: String,
    kept: u64,
    samples: Vec<Diagram>,
    dropped: Vec<Dropped>,
}

#[derive(Serialize, ToSchema)]
struct Dropped {
    reason: String,
    count: u64,
    samples: Vec<Diagram>,
}

/// Shows each stage of the pipeline that made a run's book, with sample boards.
#[utoipa::path(get, path = "/api/runs/{id}/book", params(("id" = i64, Path)), responses((status = OK, body = Pipeline)))]
pub async fn get_book(State(app): State<App>, run: RunRow) -> Result<Json<Pipeline>> {
    let Some(book) = app.reader().stored_book(run.id).await? else {
        return Ok(Json(Pipeline::default()));
    };
    let report: Report = serde_json::from_str(&book.report).map_err(ApiError::internal)?;
    let size = app.book_sizes.of(&run, book.book).await?;
    let stages = report.stages.into_iter().map(|stage| Stage {
        name: stage.name,
        description: stage.description,
        kept: stage.kept,
        samples: diagrams(&stage.samples),
        dropped: stage
            .dropped
            .into_iter()
            .map(|dropped| Dropped {
                reason: dropped.reason,
                count: dropped.count,
                samples: diagrams(&dropped.samples),
            })
            .collect(),
    });
    Ok(Json(Pipeline {
        stages: stages.collect(),
        lines: size.lines,
        tournament_lines: size.tournament_lines,
    }))
}

/// A line that was dropped for being illegal has no board to draw.
fn diagrams(games: &[String]) -> Vec<Diagram> {
    games
        .iter()
        .filter_map(|game| game.parse::<Board>().ok())
        .map(|board| Diagram::from(&board))
        .collect()
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Asc,
    Desc,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct OpeningParams {
    /// `pairs` by default.
    sort: Option<OpeningOrder>,
    /// `desc` by default.
    order: Option<Direction>,
    format: Option<ListFormat>,
}

#[derive(Serialize, ToSchema)]
struct Opening {
    #[serde(flatten)]
    results: OpeningResults,
    #[serde(flatten)]
    diagram: Diagram,
}

/// Lists the tournament results of each line of a run's book.
#[utoipa::path(get, path = "/api/runs/{id}/openings", params(("id" = i64, Path), OpeningParams, PageSize, Offset),
    responses((status = OK, content(([Opening] = "application/json"), (String = "text/csv")))))]
pub async fn list_openings(
    State(app): State<App>,
    run: RunRow,
    listing: Listing<OpeningParams>,
) -> Result<Response> {
    let sort = listing.filter.sort.unwrap_or_default();
    let descending = listing.filter.order != Some(Direction::Asc);
    if listing.filter.format == Some(ListFormat::Csv) {
        let sheet = sheets::openings(app.reader(), &run, sort, descending, listing.span());
        let stem = download::stem(&run.name, "openings", &listing.uri);
        return Ok(download::sheet(&stem, sheet));
    }
    let Listed { rows, total } = app
        .reader()
        .opening_results(run.id, sort, descending, listing.page)
        .await?;
    let drawn = |results: OpeningResults| {
        let board =
            Board::from_moves(run.game_type, results.moves()?).map_err(ApiError::internal)?;
        Ok(Opening {
            results,
            diagram: Diagram::from(&board),
        })
    };
    let rows = rows.into_iter().map(drawn).collect::<Result<_>>()?;
    Ok(listing.reply(Listed { rows, total }))
}
