//! Serves the dashboard's files from the binary.

use std::hash::{DefaultHasher, Hash, Hasher};

use axum::{
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use include_dir::{Dir, include_dir};

use super::error::{ApiError, Result};
use crate::formats::text::excerpt;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/app");

/// A file by its path, or the entry page for any URL that the dashboard's own router may know.
pub async fn serve(method: Method, uri: Uri, headers: HeaderMap) -> Result<Response> {
    let path = uri.path().trim_start_matches('/');
    let is_page = path.split('/').next() != Some("api")
        && !path
            .rsplit('/')
            .next()
            .is_some_and(|name| name.contains('.'));
    let file = FILES
        .get_file(path)
        .or_else(|| FILES.get_file("index.html").filter(|_| is_page))
        .filter(|_| method == Method::GET || method == Method::HEAD)
        .ok_or_else(|| ApiError::not_found("route", format!("{method} {}", excerpt(uri.path()))))?;

    let mut hasher = DefaultHasher::new();
    file.contents().hash(&mut hasher);
    let tag = format!("W/\"{:x}\"", hasher.finish());
    if headers
        .get(header::IF_NONE_MATCH)
        .is_some_and(|known| *known == tag)
    {
        return Ok((StatusCode::NOT_MODIFIED, [(header::ETAG, tag)]).into_response());
    }
    let media_type = match file
        .path()
        .extension()
        .and_then(|extension| extension.to_str())
    {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("json") => "application/json",
        _ => "text/plain; charset=utf-8",
    };
    Ok((
        [(header::CONTENT_TYPE, media_type)],
        [(header::ETAG, tag)],
        file.contents(),
    )
        .into_response())
}
