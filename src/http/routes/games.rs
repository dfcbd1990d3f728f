//! The filtered list of a run's games.

use axum::{extract::State, http::Uri, response::Response};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::{
    http::{
        App, download,
        error::{ApiError, Result},
        extract::parse_query,
        listing::{self, PageSize},
        sheets::{self, GamesFormat},
    },
    store::{
        ContestId,
        query::{GameFilter, GameRow, GameSource, RunRow},
    },
};

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum GameFormat {
    Json,
    Csv,
    Pgn,
    /// UHP game strings, one a line.
    Strings,
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct GameParams {
    format: Option<GameFormat>,
}

impl GameParams {
    /// The kind of file asked for, unless it is JSON.
    pub fn download(&self) -> Option<GamesFormat> {
        match self.format? {
            GameFormat::Json => None,
            GameFormat::Csv => Some(GamesFormat::Csv),
            GameFormat::Pgn => Some(GamesFormat::Pgn),
            GameFormat::Strings => Some(GamesFormat::Strings),
        }
    }
}

/// Lists a run's games, newest first.
///
/// There is no offset: follow the `Link` header. `X-Total-Count` is sent unless the filter has
/// `individual`, `outcome`, `ending` or `opening`.
#[utoipa::path(get, path = "/api/runs/{id}/games", params(("id" = i64, Path), GameFilter, GameParams, PageSize),
    responses((status = OK, content(([GameRow] = "application/json"), (String = "text/csv"), (String = "text/plain")))))]
pub async fn list_games(State(app): State<App>, run: RunRow, uri: Uri) -> Result<Response> {
    list(&app, run.into(), None, &uri).await
}

/// With a `contest`, the games are that one's whatever the query says.
pub async fn list(
    app: &App,
    source: GameSource,
    contest: Option<ContestId>,
    uri: &Uri,
) -> Result<Response> {
    let params: GameParams = parse_query(uri, |key| key == "format")?;
    let limit: PageSize = parse_query(uri, |key| key == "limit")?;
    let mut filter: GameFilter = parse_query(uri, |key| key != "format" && key != "limit")?;
    filter.contest = contest.or(filter.contest);
    if filter.result.is_some() && filter.individual.is_none() {
        return Err(ApiError::parameter("result", "it needs an individual too"));
    }
    if let Some(format) = params.download() {
        let stem = download::stem(&source.name, "games", uri);
        return Ok(download::sheet(
            &stem,
            sheets::games(app.reader(), source, filter, limit.given()?, format),
        ));
    }
    let found = app
        .reader()
        .find_games(source.run, &filter, limit.or_default()?)
        .await?;
    let total = app.reader().count_games(source.run, &filter).await?;
    Ok(listing::page(
        &found.games,
        total,
        found
            .next
            .map(|before| listing::next_page(uri, "before", before)),
    ))
}
