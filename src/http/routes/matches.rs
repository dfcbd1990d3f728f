//! Starting, steering and reading matches.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{
    games::{self, GameParams},
    settings::with_all_faults,
};
use crate::{
    contest::Report,
    http::{
        App,
        error::{ApiError, Result},
        extract::Body,
        listing::{Listing, Offset, PageSize},
    },
    run::{Form, MatchChange, MatchConfig},
    store::{
        ContestId, JobId, MatchRow, RunState,
        query::{GameFilter, GameRow, MatchSummary, Narrowing},
    },
};

const HISTORY_POINTS: u64 = 100;

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MatchFilter {
    state: Option<RunState>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct MatchExtension {
    /// How many more pairs for each two players that meet.
    #[schema(minimum = 1)]
    pairs: u32,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Match {
    #[serde(flatten)]
    pub summary: MatchSummary,
    /// Empty if there are more than two players.
    history: Vec<Narrowing>,
    pub report: Report,
}

/// Lists the matches, newest first.
#[utoipa::path(get, path = "/api/matches", params(MatchFilter, PageSize, Offset),
    responses((status = OK, description = "A page of matches", body = [MatchSummary])))]
pub async fn list_matches(
    State(app): State<App>,
    listing: Listing<MatchFilter>,
) -> Result<Response> {
    let mut matches = app
        .reader()
        .matches(listing.filter.state, listing.page)
        .await?;
    matches.rows = matches
        .rows
        .into_iter()
        .map(|summary| as_shown(&app, summary))
        .collect();
    Ok(listing.reply(matches))
}

/// Starts a match.
///
/// It may name only the engines and files that the server's operator has listed.
#[utoipa::path(post, path = "/api/matches", request_body = MatchConfig,
    responses((status = CREATED, description = "The new match", body = MatchSummary)))]
pub async fn start_match(State(app): State<App>, body: Body) -> Result<Response> {
    let create = async { Ok(app.service.create_match(body.parse()?).await?) };
    let id = with_all_faults(&app, Form::Match, &body, create.await).await?;
    let location = [(header::LOCATION, format!("/api/matches/{id}"))];
    Ok((StatusCode::CREATED, location, reread(&app, id).await?).into_response())
}

/// Shows a match with its table, and how its interval has narrowed.
#[utoipa::path(get, path = "/api/matches/{id}", params(("id" = i64, Path)),
    responses((status = OK, description = "The match", body = Match)))]
pub async fn get_match(State(app): State<App>, row: MatchRow) -> Result<Json<Match>> {
    let reader = app.reader();
    let summary = as_shown(&app, reader.match_summary(&row).await?);
    let history = match row.settings.players {
        2 => {
            reader
                .narrowing(&summary.contest, row.settings.sprt, HISTORY_POINTS)
                .await?
        }
        _ => Vec::new(),
    };
    let mut report = reader.match_report(&row).await?;
    if row.state == RunState::Running {
        report.warnings.extend(app.service.lack_of_workers());
    }
    report.warnings.extend(row.settings.warnings);
    Ok(Json(Match {
        summary,
        history,
        report,
    }))
}

/// Changes a match's name, share or number of pairs.
#[utoipa::path(patch, path = "/api/matches/{id}", params(("id" = i64, Path)), request_body = MatchChange,
    responses((status = OK, description = "The match as it now is", body = MatchSummary)))]
pub async fn change_match(
    State(app): State<App>,
    row: MatchRow,
    body: Body,
) -> Result<Json<MatchSummary>> {
    app.service.change_match(row.id, body.parse()?).await?;
    reread(&app, row.id).await
}

/// Deletes a match with its games.
#[utoipa::path(delete, path = "/api/matches/{id}", params(("id" = i64, Path)),
    responses((status = NO_CONTENT, description = "The match is gone")))]
pub async fn delete_match(State(app): State<App>, row: MatchRow) -> Result<StatusCode> {
    app.service.delete(JobId::Match(row.id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Pauses a match.
#[utoipa::path(post, path = "/api/matches/{id}/pause", params(("id" = i64, Path)),
    responses((status = OK, description = "The match as it now is", body = MatchSummary)))]
pub async fn pause_match(State(app): State<App>, row: MatchRow) -> Result<Json<MatchSummary>> {
    app.service.pause(JobId::Match(row.id)).await?;
    reread(&app, row.id).await
}

/// Resumes a paused, stopped or failed match.
#[utoipa::path(post, path = "/api/matches/{id}/resume", params(("id" = i64, Path)),
    responses((status = OK, description = "The match as it now is", body = MatchSummary)))]
pub async fn resume_match(State(app): State<App>, row: MatchRow) -> Result<Json<MatchSummary>> {
    app.service.resume(JobId::Match(row.id)).await?;
    reread(&app, row.id).await
}

/// Stops a match and keeps its games.
#[utoipa::path(post, path = "/api/matches/{id}/stop", params(("id" = i64, Path)),
    responses((status = OK, description = "The match as it now is", body = MatchSummary)))]
pub async fn stop_match(State(app): State<App>, row: MatchRow) -> Result<Json<MatchSummary>> {
    app.service.stop(JobId::Match(row.id)).await?;
    reread(&app, row.id).await
}

/// Gives a match more pairs. A finished match goes on.
#[utoipa::path(post, path = "/api/matches/{id}/extend", params(("id" = i64, Path)), request_body = MatchExtension,
    responses((status = OK, description = "The match as it now is", body = MatchSummary)))]
pub async fn extend_match(
    State(app): State<App>,
    row: MatchRow,
    body: Body,
) -> Result<Json<MatchSummary>> {
    let MatchExtension { pairs: more } = body.parse()?;
    if more == 0 {
        return Err(ApiError::setting("pairs", "must be at least 1"));
    }
    let change = MatchChange {
        pairs: Some(row.settings.pairs.saturating_add(more)),
        ..MatchChange::default()
    };
    app.service.change_match(row.id, change).await?;
    reread(&app, row.id).await
}

/// Lists a match's games, newest first, as a run's are listed.
#[utoipa::path(get, path = "/api/matches/{id}/games", params(("id" = i64, Path), GameFilter, GameParams, PageSize),
    responses((status = OK, description = "A page of games, or a file of all of them",
        content(([GameRow] = "application/json"), (String = "text/csv"), (String = "text/plain")))))]
pub async fn list_match_games(State(app): State<App>, row: MatchRow, uri: Uri) -> Result<Response> {
    let contest = Some(row.id);
    games::list(&app, row.into(), contest, &uri).await
}

async fn reread(app: &App, id: ContestId) -> Result<Json<MatchSummary>> {
    let row = app.match_row(id).await?;
    Ok(Json(as_shown(app, app.reader().match_summary(&row).await?)))
}

/// A full disk pauses a match, and also keeps that from being written down.
fn as_shown(app: &App, mut summary: MatchSummary) -> MatchSummary {
    let contest = &mut summary.contest;
    if let Some(cause) = app.service.live(JobId::Match(contest.id)).stalled {
        (contest.state, contest.verdict) = (RunState::Paused, Some(cause));
    }
    summary
}
