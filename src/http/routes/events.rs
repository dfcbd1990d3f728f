//! What is happening now, as server-sent events, and what has happened, as a log.

use std::convert::Infallible;

use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response, Sse},
};
use futures_util::StreamExt;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        App,
        error::{ApiError, Result},
        listing::{Listing, Offset, PageSize},
        relay::{MAX_STREAMS, Notice},
    },
    store::{
        LogKind, RunId,
        query::{LogEntry, RunRow},
    },
};

/// Streams the changes of all runs.
#[utoipa::path(get, path = "/api/events", responses((status = OK, body = Notice, content_type = "text/event-stream")))]
pub async fn stream_all_events(State(app): State<App>) -> Result<Response> {
    stream(&app, None)
}

/// Streams the changes of one run.
#[utoipa::path(get, path = "/api/runs/{id}/events", params(("id" = i64, Path)),
    responses((status = OK, body = Notice, content_type = "text/event-stream")))]
pub async fn stream_run_events(State(app): State<App>, run: RunRow) -> Result<Response> {
    stream(&app, Some(run.id))
}

fn stream(app: &App, run: Option<RunId>) -> Result<Response> {
    if app.relay.streams() >= MAX_STREAMS {
        let message = format!("{MAX_STREAMS} event streams are open already, which is the limit");
        return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    let messages = Sse::new(app.relay.listen(run).map(Ok::<_, Infallible>));
    // Without this header, nginx holds the messages back.
    Ok(([("x-accel-buffering", "no")], messages).into_response())
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct LogFilter {
    kind: Option<LogKind>,
}

/// Lists a run's event log, newest first.
#[utoipa::path(get, path = "/api/runs/{id}/log", params(("id" = i64, Path), LogFilter, PageSize, Offset),
    responses((status = OK, body = [LogEntry])))]
pub async fn list_log(
    State(app): State<App>,
    run: RunRow,
    listing: Listing<LogFilter>,
) -> Result<Response> {
    Ok(listing.reply(
        app.reader()
            .log(run.id, listing.filter.kind, listing.page)
            .await?,
    ))
}
