//! The state of the server and its workers.

use axum::{Json, extract::State, http::StatusCode, response::Response};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    http::{
        App, download,
        error::{ApiError, Result},
    },
    store::query::Time,
    worker::{WorkerState, WorkerStatus},
};

/// Answers `ok` if the database is in its place and can be read.
#[utoipa::path(get, path = "/healthz", responses((status = OK, body = String, content_type = "text/plain")))]
pub async fn get_health(State(app): State<App>) -> Result<&'static str> {
    match app.service.check_health().await {
        Ok(()) => Ok("ok\n"),
        Err(error) => Err(ApiError::new(
            StatusCode::SERVICE_UNAVAILABLE,
            error.to_string(),
        )),
    }
}

#[derive(Serialize, ToSchema)]
pub struct Status {
    version: &'static str,
    /// Whether writes need `Authorization: Bearer`.
    token_required: bool,
    uptime_seconds: f64,
    /// The server's own worker threads.
    threads: u32,
    queued_pairs: u64,
    playing_pairs: u64,
    /// The state of the connection to NATS, if there is one.
    broker: Option<String>,
}

/// Shows the server's version and load.
#[utoipa::path(get, path = "/api/status", responses((status = OK, body = Status)))]
pub async fn get_status(State(app): State<App>) -> Json<Status> {
    let stats = app.service.stats();
    Json(Status {
        version: env!("CARGO_PKG_VERSION"),
        token_required: app.token_required,
        uptime_seconds: stats.uptime_seconds,
        threads: stats.threads,
        queued_pairs: stats.queued_pairs,
        playing_pairs: stats.playing_pairs,
        broker: stats.broker,
    })
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Worker {
    pub name: String,
    pub host: String,
    pub remote: bool,
    pub threads: u32,
    pub state: WorkerState,
    /// Why it was refused or set aside, or why an engine that it lists is not used.
    pub message: Option<String>,
    /// The outside engines that a remote worker's operator has listed.
    pub engines: Vec<String>,
    pub games: u64,
    pub games_per_second: f64,
    pub faults: u64,
    pub last_contact: Time,
    /// The share of its time that it spends playing; null for a remote worker.
    pub load: Option<f64>,
}

impl From<WorkerStatus> for Worker {
    fn from(status: WorkerStatus) -> Self {
        let WorkerStatus {
            name,
            host,
            remote,
            threads,
            state,
            message,
            engines,
            games,
            games_per_second,
            faults,
            last_contact,
            load,
        } = status;
        Self {
            name,
            host,
            remote,
            threads,
            state,
            message,
            engines,
            games,
            games_per_second,
            faults,
            last_contact: Time(last_contact),
            load,
        }
    }
}

/// Lists the local and remote workers.
#[utoipa::path(get, path = "/api/workers", responses((status = OK, body = [Worker])))]
pub async fn list_workers(State(app): State<App>) -> Json<Vec<Worker>> {
    Json(
        app.service
            .workers()
            .into_iter()
            .map(Worker::from)
            .collect(),
    )
}

/// Gives the scheduler's latest turns: who ran, with what credit and lag.
#[utoipa::path(get, path = "/api/scheduler/trace", responses((status = OK, body = String, content_type = "text/csv")))]
pub async fn get_scheduler_trace(State(app): State<App>) -> Response {
    download::file(
        "scheduler trace",
        "csv",
        download::CSV,
        app.service.trace_csv(),
    )
}
