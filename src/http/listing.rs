//! Paged lists: a bare JSON array, with the total and the next page in headers.

use axum::{
    Json,
    extract::FromRequestParts,
    http::{HeaderValue, Uri, header, request::Parts},
    response::{IntoResponse, Response},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::{IntoParams, ToSchema};

use super::{
    App,
    error::{ApiError, Result},
    extract::{pairs, parse_query, within},
    sheets::Span,
};
use crate::store::query::{Listed, Page};

const DEFAULT_LIMIT: u32 = 100;
const MAX_LIMIT: u32 = 1000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageSize {
    /// How many rows: 100 by default, or all of them in a download.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
}

impl PageSize {
    /// The size of a JSON page.
    pub fn or_default(&self) -> Result<u32> {
        within("limit", self.limit, DEFAULT_LIMIT, 1..=MAX_LIMIT)
    }

    /// The size of a download, if it has one.
    pub fn given(&self) -> Result<Option<u32>> {
        self.or_default().map(|_| self.limit)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Offset {
    /// How many rows to skip.
    #[param(maximum = 4_294_967_295u32)]
    offset: Option<u32>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ListFormat {
    #[default]
    Json,
    Csv,
}

/// A request for one page of the rows that pass the filter `F`.
pub struct Listing<F> {
    pub filter: F,
    pub page: Page,
    /// The limit of a download, which has no default.
    most: Option<u32>,
    pub uri: Uri,
}

impl<F: DeserializeOwned> FromRequestParts<App> for Listing<F> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        let uri = parts.uri.clone();
        let limit: PageSize = parse_query(&uri, |key| key == "limit")?;
        let Offset { offset } = parse_query(&uri, |key| key == "offset")?;
        Ok(Self {
            filter: parse_query(&uri, |key| key != "limit" && key != "offset")?,
            page: Page {
                limit: limit.or_default()?,
                offset: offset.unwrap_or(0),
            },
            most: limit.given()?,
            uri,
        })
    }
}

impl<F> Listing<F> {
    pub fn span(&self) -> Span {
        Span {
            offset: self.page.offset,
            most: self.most,
        }
    }

    pub fn reply<T: Serialize>(&self, listed: Listed<T>) -> Response {
        let end = u64::from(self.page.offset) + u64::from(self.page.limit);
        let next = (end < listed.total).then(|| next_page(&self.uri, "offset", end));
        page(&listed.rows, Some(listed.total), next)
    }
}

/// The same request with one parameter changed.
pub fn next_page(uri: &Uri, key: &str, value: impl std::fmt::Display) -> String {
    let changed = format!("{key}={value}");
    let mut query = pairs(uri, |other| other != key);
    query.push(&changed);
    format!("{}?{}", uri.path(), query.join("&"))
}

pub fn page<T: Serialize>(rows: &[T], total: Option<u64>, next: Option<String>) -> Response {
    let mut response = Json(rows).into_response();
    if let Some(total) = total {
        response.headers_mut().insert("x-total-count", total.into());
    }
    if let Some(link) =
        next.and_then(|url| HeaderValue::try_from(format!("<{url}>; rel=\"next\"")).ok())
    {
        response.headers_mut().insert(header::LINK, link);
    }
    response
}
