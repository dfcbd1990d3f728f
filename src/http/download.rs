//! Replies that a browser saves as a file.

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::TryStreamExt;

use super::sheets::Sheet;

pub const CSV: &str = "text/csv; charset=utf-8";
pub const TEXT: &str = "text/plain; charset=utf-8";

/// `stem` may be a user's text: only its plain characters reach the header.
pub fn file(
    stem: &str,
    extension: &str,
    media_type: &'static str,
    body: impl Into<Body>,
) -> Response {
    let words: Vec<&str> = stem
        .split(|character: char| !character.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let disposition = format!("attachment; filename=\"{}.{extension}\"", words.join("-"));
    let headers = [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    (headers, body.into()).into_response()
}

/// Sends the sheet as it is read. An error on the way breaks the connection, so that
/// the client does not take a part for the whole.
pub fn sheet(stem: &str, sheet: Sheet) -> Response {
    let chunks = sheet
        .chunks
        .inspect_err(|error| tracing::error!("a download failed: {error:#}"));
    let media_type = if sheet.extension == "csv" { CSV } else { TEXT };
    file(stem, sheet.extension, media_type, Body::from_stream(chunks))
}
