//! Contests between two individuals: those that a run plays, and those that a user starts.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    http::{
        App,
        error::{ApiError, Result},
        extract::{Body, Id},
        listing::{Limit, Listing, Offset, Unfiltered},
    },
    run::MatchConfig,
    store::{
        ContestId, ContestKind,
        query::{Contest, Narrowing, RunRow},
    },
};

const HISTORY_POINTS: u64 = 100;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ContestFilter {
    kind: Option<ContestKind>,
}

/// Lists a run's challenges, proofs and matches, newest first.
#[utoipa::path(get, path = "/api/runs/{id}/contests", params(("id" = i64, Path), ContestFilter, Limit, Offset),
    responses((status = OK, body = [Contest])))]
pub async fn list_contests(
    State(app): State<App>,
    run: RunRow,
    listing: Listing<ContestFilter>,
) -> Result<Response> {
    Ok(listing.reply(
        app.reader()
            .contests(run.id, listing.filter.kind, listing.page)
            .await?,
    ))
}

/// Lists the ad-hoc matches, newest first.
#[utoipa::path(get, path = "/api/matches", params(Limit, Offset), responses((status = OK, body = [Contest])))]
pub async fn list_matches(
    State(app): State<App>,
    listing: Listing<Unfiltered>,
) -> Result<Response> {
    Ok(listing.reply(app.reader().ad_hoc_matches(listing.page).await?))
}

/// Starts a match between any two individuals.
#[utoipa::path(post, path = "/api/matches", request_body = MatchConfig, responses((status = CREATED, body = Contest)))]
pub async fn start_match(State(app): State<App>, body: Body) -> Result<Response> {
    let id = app.service.start_match(body.parse()?).await?;
    let location = [(header::LOCATION, format!("/api/matches/{id}"))];
    Ok((StatusCode::CREATED, location, Json(find(&app, id).await?)).into_response())
}

#[derive(Serialize, ToSchema)]
pub struct Match {
    #[serde(flatten)]
    contest: Contest,
    history: Vec<Narrowing>,
}

/// Shows a match, and how its interval has narrowed.
#[utoipa::path(get, path = "/api/matches/{id}", params(("id" = i64, Path)), responses((status = OK, body = Match)))]
pub async fn get_match(State(app): State<App>, Id(id): Id) -> Result<Json<Match>> {
    let contest = find(&app, ContestId(id)).await?;
    Ok(Json(Match {
        history: app.reader().narrowing(&contest, HISTORY_POINTS).await?,
        contest,
    }))
}

/// Stops a match and keeps its games.
#[utoipa::path(post, path = "/api/matches/{id}/stop", params(("id" = i64, Path)), responses((status = OK, body = Contest)))]
pub async fn stop_match(State(app): State<App>, Id(id): Id) -> Result<Json<Contest>> {
    let id = find(&app, ContestId(id)).await?.id;
    app.service.stop_match(id).await?;
    find(&app, id).await.map(Json)
}

async fn find(app: &App, id: ContestId) -> Result<Contest> {
    app.reader()
        .ad_hoc_match(id)
        .await?
        .ok_or_else(|| ApiError::not_found("match", id))
}
