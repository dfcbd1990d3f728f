//! Reads paths, queries and bodies, and refuses bad ones in the API's own error shape.

use std::{fmt::Display, ops::RangeInclusive, time::Duration};

use axum::{
    body::Bytes,
    extract::{FromRequest, FromRequestParts, Path, Request},
    http::{StatusCode, Uri, header, request::Parts},
};
use serde::de::DeserializeOwned;

use super::{
    App,
    error::{ApiError, Result},
};
use crate::{
    formats::text,
    run::config::parse_json,
    store::{
        ContestId, IndividualId, MatchRow, RunId,
        query::{GameRow, GameSource, Individual, RunRow},
    },
};

pub const MAX_BODY_BYTES: usize = 4 << 20;
const BODY_DEADLINE: Duration = Duration::from_secs(60);

/// The `{id}` of the path.
pub struct Id(pub i64);

impl FromRequestParts<App> for Id {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        match Path::from_request_parts(parts, app).await {
            Ok(Path(id)) => Ok(Self(id)),
            Err(_) => Err(ApiError::parameter("id", "expected a whole number")),
        }
    }
}

impl App {
    pub async fn run(&self, id: RunId) -> Result<RunRow> {
        self.reader()
            .run_row(id)
            .await?
            .ok_or_else(|| ApiError::not_found("run", id))
    }
}

/// The run that the path names.
impl FromRequestParts<App> for RunRow {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Id(id) = Id::from_request_parts(parts, app).await?;
        app.run(RunId(id)).await
    }
}

impl App {
    pub async fn match_row(&self, id: ContestId) -> Result<MatchRow> {
        let row = self.reader().match_row(id).await?;
        row.ok_or_else(|| ApiError::not_found("match", id))
    }
}

/// The match that the path names.
impl FromRequestParts<App> for MatchRow {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Id(id) = Id::from_request_parts(parts, app).await?;
        app.match_row(ContestId(id)).await
    }
}

/// The individual that the path names, and its run.
/// A deleted run's rows linger for a while, and count as gone.
pub struct InRun(pub Individual, pub RunRow);

impl FromRequestParts<App> for InRun {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Id(id) = Id::from_request_parts(parts, app).await?;
        if let Some(individual) = app.reader().individual(IndividualId(id)).await?
            && let Some(run) = app.reader().run_row(individual.run).await?
        {
            return Ok(Self(individual, run));
        }
        Err(ApiError::not_found("individual", id))
    }
}

/// The game that the path names, and its run or match.
pub struct FoundGame(pub GameRow, pub GameSource);

impl FromRequestParts<App> for FoundGame {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Id(id) = Id::from_request_parts(parts, app).await?;
        if let Some(game) = app.reader().game(id).await?
            && let Some(source) = app.reader().source_of(&game).await?
        {
            return Ok(Self(game, source));
        }
        Err(ApiError::not_found("game", id))
    }
}

/// The query string. As in an HTML form, a key with an empty value is absent.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        parse_query(&parts.uri, |_| true).map(Self)
    }
}

/// The `key=value` pairs of the query whose keys are wanted, still percent-encoded.
pub fn pairs(uri: &Uri, wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let pairs = uri.query().unwrap_or_default().split('&');
    pairs
        .filter(|pair| {
            pair.split_once('=')
                .is_some_and(|(key, value)| !value.is_empty() && wanted(key))
        })
        .collect()
}

pub fn parse_query<T: DeserializeOwned>(uri: &Uri, wanted: impl Fn(&str) -> bool) -> Result<T> {
    let query = pairs(uri, wanted).join("&");
    let pairs = form_urlencoded::parse(query.as_bytes());
    serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs))
        .map_err(|error| ApiError::parameter(&error.path().to_string(), error.inner()))
}

/// A parameter's value or its default, refused if it is out of range.
pub fn within<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    default: T,
    range: RangeInclusive<T>,
) -> Result<T> {
    match value {
        Some(value) if !range.contains(&value) => Err(ApiError::parameter(
            name,
            format!(
                "{value} is not between {} and {}",
                range.start(),
                range.end()
            ),
        )),
        value => Ok(value.unwrap_or(default)),
    }
}

/// A request's body as text, decoded as a file is.
pub struct Body {
    pub text: String,
    pub is_toml: bool,
}

impl FromRequest<App> for Body {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> Result<Self> {
        let media_type = request.headers().get(header::CONTENT_TYPE);
        let is_toml = media_type
            .and_then(|value| value.to_str().ok())
            .is_some_and(|value| value.contains("toml"));
        let read = tokio::time::timeout(BODY_DEADLINE, Bytes::from_request(request, app)).await;
        match read {
            Ok(Ok(bytes)) => {
                let text = text::decode_and_warn("a request's body", &bytes);
                Ok(Self { text, is_toml })
            }
            Ok(Err(rejection)) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
                Err(ApiError::new(
                    rejection.status(),
                    format!(
                        "the body is larger than the limit of {} MB",
                        MAX_BODY_BYTES >> 20
                    ),
                ))
            }
            Ok(Err(rejection)) => Err(ApiError::new(rejection.status(), rejection.body_text())),
            Err(_) => Err(ApiError::new(
                StatusCode::REQUEST_TIMEOUT,
                "the body took too long to arrive",
            )),
        }
    }
}

impl Body {
    /// The body as the text of a JSON object. No body stands for an empty one.
    pub fn json(&self) -> Result<&str> {
        let text = Some(self.text.trim())
            .filter(|text| !text.is_empty())
            .unwrap_or("{}");
        let cause = match serde_json::from_str::<serde::de::IgnoredAny>(text) {
            Ok(_) if text.starts_with('{') => return Ok(text),
            Ok(_) => "the body is not a JSON object".to_owned(),
            Err(error) => format!("the body is not JSON: {error}"),
        };
        Err(ApiError::new(StatusCode::BAD_REQUEST, cause))
    }

    pub fn parse<T: DeserializeOwned + utoipa::ToSchema>(&self) -> Result<T> {
        Ok(parse_json(self.json()?.as_bytes())?)
    }
}
