//! Creating, steering and reading runs.

use axum::{
    Json,
    extract::State,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{settings::with_all_faults, summary::Run};
use crate::{
    arena::without_secrets,
    http::{
        App, download,
        error::{ApiError, Result},
        extract::Body,
        listing::{Listing, Offset, PageSize},
    },
    run::{Change, Duplicate, Extension, Form, RunConfig},
    store::{
        RunId, RunState,
        query::{Listed, RunRow},
    },
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct RunFilter {
    state: Option<RunState>,
}

/// Lists the runs, newest first.
#[utoipa::path(get, path = "/api/runs", params(RunFilter, PageSize, Offset), responses((status = OK, body = [Run])))]
pub async fn list_runs(State(app): State<App>, listing: Listing<RunFilter>) -> Result<Response> {
    let Listed { rows, total } = app
        .reader()
        .run_rows(listing.filter.state, listing.page)
        .await?;
    let mut runs = Vec::new();
    for row in rows {
        runs.push(Run::of(&app, row).await?);
    }
    Ok(listing.reply(Listed { rows: runs, total }))
}

/// Starts a run.
///
/// The body is a run file, as JSON or, with `Content-Type: application/toml`, as TOML.
/// It may name only the engines and files that the server's operator has listed.
#[utoipa::path(post, path = "/api/runs", request_body = RunConfig, responses((status = CREATED, body = Run)))]
pub async fn create_run(State(app): State<App>, body: Body) -> Result<Response> {
    if body.text.trim().is_empty() {
        let cause = "the body is empty; send a run file, or {} for the defaults";
        return Err(ApiError::new(StatusCode::BAD_REQUEST, cause));
    }
    let create = async {
        let config = if body.is_toml {
            RunConfig::from_toml(&body.text)?
        } else {
            RunConfig::from_json(body.json()?.as_bytes())?
        };
        Ok(app.service.create(config).await?)
    };
    let id = with_all_faults(&app, Form::Run, &body, create.await).await?;
    created(&app, id).await
}

/// Shows a run.
#[utoipa::path(get, path = "/api/runs/{id}", params(("id" = i64, Path)), responses((status = OK, body = Run)))]
pub async fn get_run(State(app): State<App>, run: RunRow) -> Result<Json<Run>> {
    Run::of(&app, run).await.map(Json)
}

/// Changes a run's name, share or limits.
#[utoipa::path(patch, path = "/api/runs/{id}", params(("id" = i64, Path)), request_body = Change,
    responses((status = OK, body = Run)))]
pub async fn change_run(State(app): State<App>, run: RunRow, body: Body) -> Result<Json<Run>> {
    app.service.change(run.id, body.parse()?).await?;
    reread(&app, run.id).await
}

/// Deletes a run with its games and weights.
#[utoipa::path(delete, path = "/api/runs/{id}", params(("id" = i64, Path)), responses((status = NO_CONTENT)))]
pub async fn delete_run(State(app): State<App>, run: RunRow) -> Result<StatusCode> {
    app.service.delete(run.id.into()).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Pauses a run.
#[utoipa::path(post, path = "/api/runs/{id}/pause", params(("id" = i64, Path)), responses((status = OK, body = Run)))]
pub async fn pause_run(State(app): State<App>, run: RunRow) -> Result<Json<Run>> {
    app.service.pause(run.id).await?;
    reread(&app, run.id).await
}

/// Resumes a paused, stopped or failed run.
#[utoipa::path(post, path = "/api/runs/{id}/resume", params(("id" = i64, Path)), responses((status = OK, body = Run)))]
pub async fn resume_run(State(app): State<App>, run: RunRow) -> Result<Json<Run>> {
    app.service.resume(run.id).await?;
    reread(&app, run.id).await
}

/// Stops a run and keeps its results.
#[utoipa::path(post, path = "/api/runs/{id}/stop", params(("id" = i64, Path)), responses((status = OK, body = Run)))]
pub async fn stop_run(State(app): State<App>, run: RunRow) -> Result<Json<Run>> {
    app.service.stop(run.id).await?;
    reread(&app, run.id).await
}

/// Measures the champion of a paused or stopped run, as that of a finished run is measured.
///
/// The games are played in the background, and the run's `activity` shows them.
#[utoipa::path(post, path = "/api/runs/{id}/measure", params(("id" = i64, Path)),
    responses((status = OK, description = "The run, whose champion is now being measured", body = Run)))]
pub async fn measure_run(State(app): State<App>, run: RunRow) -> Result<Json<Run>> {
    app.service.measure(run.id).await?;
    reread(&app, run.id).await
}

/// Gives a run more generations, games or minutes. A finished run goes on.
#[utoipa::path(post, path = "/api/runs/{id}/extend", params(("id" = i64, Path)), request_body = Extension,
    responses((status = OK, body = Run)))]
pub async fn extend_run(State(app): State<App>, run: RunRow, body: Body) -> Result<Json<Run>> {
    app.service.extend(run.id, body.parse()?).await?;
    reread(&app, run.id).await
}

/// Starts a new run with the same settings, starts, yardsticks and book.
#[utoipa::path(post, path = "/api/runs/{id}/clone", params(("id" = i64, Path)), request_body = Duplicate,
    responses((status = CREATED, body = Run)))]
pub async fn clone_run(State(app): State<App>, run: RunRow, body: Body) -> Result<Response> {
    created(&app, app.service.duplicate(run.id, body.parse()?).await?).await
}

/// Gives a run's settings as a run file that repeats it on any machine.
///
/// Players and a book that came from files or from other runs are written into it.
#[utoipa::path(get, path = "/api/runs/{id}/config", params(("id" = i64, Path)),
    responses((status = OK, body = String, content_type = "text/plain")))]
pub async fn get_run_file(State(app): State<App>, run: RunRow) -> Result<Response> {
    let settings = app.service.portable_settings(&run).await?;
    let text = toml::to_string(&without_secrets(&settings))
        .map_err(|error| ApiError::conflict(format!("TOML cannot hold these settings: {error}")))?;
    Ok(download::file(
        &format!("{} run", run.name),
        "toml",
        download::TEXT,
        text,
    ))
}

async fn reread(app: &App, id: RunId) -> Result<Json<Run>> {
    Run::of(app, app.run(id).await?).await.map(Json)
}

async fn created(app: &App, id: RunId) -> Result<Response> {
    let location = [(header::LOCATION, format!("/api/runs/{id}"))];
    Ok((StatusCode::CREATED, location, reread(app, id).await?).into_response())
}
