//! Serves the dashboard's files from the binary.

use axum::{
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use rust_embed::Embed;

use super::error::{ApiError, Result};
use crate::formats::text::excerpt;

#[derive(Embed)]
#[folder = "web/app"]
struct Files;

/// A file by its path, or the entry page for any URL that the dashboard's own router may know.
pub async fn serve(method: Method, uri: Uri, headers: HeaderMap) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    let is_for_api = path.split('/').next() == Some("api");
    let last_part = path.rsplit('/').next().unwrap_or_default();
    let is_page = !is_for_api && !last_part.contains('.');
    let file = Files::get(if is_page { "index.html" } else { path })
        .filter(|_| method == Method::GET || method == Method::HEAD)
        .ok_or_else(|| ApiError::not_found("route", format!("{method} {}", excerpt(uri.path()))))?;

    let tag = format!("W/\"{}\"", hex::encode(file.metadata.sha256_hash()));
    let known_tag = headers.get(header::IF_NONE_MATCH);
    if known_tag.is_some_and(|known| *known == tag) {
        return Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response());
    }
    let media_type = format!("{}; charset=utf-8", file.metadata.mimetype());
    let headers = [(header::CONTENT_TYPE, media_type), (header::ETAG, tag)];
    Ok((headers, file.data).into_response())
}
