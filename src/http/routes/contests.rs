//! A run's contests between two individuals.

use axum::{extract::State, response::Response};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::{
    http::{
        App,
        error::Result,
        listing::{Listing, Offset, PageSize},
    },
    store::{
        ContestKind,
        query::{ContestSummary, RunRow},
    },
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ContestFilter {
    kind: Option<ContestKind>,
}

/// Lists a run's challenges, proofs and matches, newest first.
#[utoipa::path(get, path = "/api/runs/{id}/contests", params(("id" = i64, Path), ContestFilter, PageSize, Offset),
    responses((status = OK, body = [ContestSummary])))]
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
