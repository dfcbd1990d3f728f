//! Replies that a browser saves as a file.

use axum::{
    body::Body,
    http::{Uri, header},
    response::{IntoResponse, Response},
};
use futures_util::TryStreamExt;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{extract::pairs, sheets::Sheet};

pub const CSV: &str = "text/csv; charset=utf-8";
pub const BYTES: &str = "application/octet-stream";
pub const TEXT: &str = "text/plain; charset=utf-8";

/// In characters. It leaves room in a file's name for what follows.
const LONGEST_SUBJECT: usize = 60;

/// The name of a run or a match, what the file holds of it, and the filters of the request.
pub fn stem(subject: &str, contents: &str, uri: &Uri) -> String {
    let subject: String = subject.chars().take(LONGEST_SUBJECT).collect();
    let mut filters = pairs(uri, |key| !["format", "with_matches"].contains(&key));
    filters.sort_unstable();
    format!("{subject} {contents} {}", filters.join(" "))
}

/// `stem` may be a user's text: only its letters and digits reach the file's name.
pub fn file(
    stem: &str,
    extension: &str,
    media_type: &'static str,
    body: impl Into<Body>,
) -> Response {
    let words: Vec<&str> = stem
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let name = format!("{}.{extension}", words.join("-"));
    named_file(&name, media_type, body)
}

/// As RFC 6266 has it, a name that is not plain ASCII is given twice: without its other
/// characters, and encoded.
pub fn named_file(name: &str, media_type: &'static str, body: impl Into<Body>) -> Response {
    let plain = name.replace(|character: char| !is_plain(character), "_");
    let mut disposition = format!("attachment; filename=\"{plain}\"");
    if plain != name {
        let encoded = utf8_percent_encode(name, NON_ALPHANUMERIC);
        disposition += &format!("; filename*=UTF-8''{encoded}");
    }
    let headers = [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    (headers, body.into()).into_response()
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_.".contains(character)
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
