//! The parameters of an engine run.

use axum::{Json, extract::State};

use crate::{
    http::{App, error::Result},
    run::{ParameterReport, ServiceError},
    store::query::RunRow,
};

/// Says for each parameter of an engine run how far it has moved, how sure that is, whether it
/// matters, and whether it sits on a bound.
#[utoipa::path(get, path = "/api/runs/{id}/parameters", params(("id" = i64, Path)),
    responses((status = OK, body = ParameterReport)))]
pub async fn get_parameters(State(app): State<App>, run: RunRow) -> Result<Json<ParameterReport>> {
    let report = ParameterReport::of(app.reader(), &run).await?;
    let missing = || ServiceError::NotFound(format!("run {} is not an engine run", run.id));
    Ok(Json(report.ok_or_else(missing)?))
}
