//! Every way that a request can fail, as one JSON shape.

use std::fmt::Display;

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use tokio::task::JoinError;
use utoipa::ToSchema;

use crate::{
    formats::text::abridged,
    run::{ConfigError, ServiceError},
    store::StoreError,
};

const LONGEST_MESSAGE: usize = 1000;
const LONGEST_FIELD: usize = 200;

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

/// Why a request failed.
#[derive(Debug, Serialize, ToSchema, thiserror::Error)]
#[error("{error}")]
#[schema(as = Error)]
pub struct ApiError {
    #[serde(skip)]
    status: StatusCode,
    /// The cause, in a sentence.
    error: String,
    /// The setting or parameter at fault, such as `search.depth` or `start[1]`.
    field: Option<String>,
    /// What else is wrong with the settings of a new run or match.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(no_recursion, required = false)]
    others: Vec<ApiError>,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self {
            status,
            error: abridged(&message.into(), LONGEST_MESSAGE),
            field: None,
            others: Vec::new(),
        }
    }

    pub fn not_found(what: &str, id: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no {what} {id}"))
    }

    /// The thing exists, but is not in a state to give what was asked.
    pub fn conflict(message: impl Display) -> Self {
        Self::new(StatusCode::CONFLICT, message.to_string())
    }

    pub fn parameter(name: &str, cause: impl Display) -> Self {
        Self::about(StatusCode::BAD_REQUEST, name, cause)
    }

    pub fn setting(name: &str, cause: impl Display) -> Self {
        Self::about(StatusCode::UNPROCESSABLE_ENTITY, name, cause)
    }

    pub fn names_a_field(&self) -> bool {
        self.field.is_some()
    }

    /// Adds those of `faults` that are about other settings than this one.
    pub fn with_others(mut self, faults: Vec<ConfigError>) -> Self {
        self.others = faults.into_iter().map(Self::from).collect();
        self.others.retain(|other| other.field != self.field);
        self
    }

    pub fn internal(cause: impl Display) -> Self {
        tracing::error!("a request failed: {cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }

    fn about(status: StatusCode, field: &str, cause: impl Display) -> Self {
        let field = abridged(field, LONGEST_FIELD);
        match field.as_str() {
            "" | "." | "?" => Self::new(status, cause.to_string()),
            _ => Self {
                field: Some(field.clone()),
                ..Self::new(status, format!("{field}: {cause}"))
            },
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        if error.is_out_of_room() {
            let cause = format!("the server's disk is full or cannot be written ({error})");
            Self::new(StatusCode::INSUFFICIENT_STORAGE, cause)
        } else if error.may_pass() {
            Self::new(StatusCode::SERVICE_UNAVAILABLE, error.to_string())
        } else {
            Self::internal(error)
        }
    }
}

impl From<ConfigError> for ApiError {
    fn from(error: ConfigError) -> Self {
        Self::setting(&error.field, error.message)
    }
}

impl From<ServiceError> for ApiError {
    fn from(error: ServiceError) -> Self {
        let status = match error {
            ServiceError::Invalid(error) => return error.into(),
            ServiceError::Store(error) => return error.into(),
            ServiceError::NotFound(_) => StatusCode::NOT_FOUND,
            ServiceError::WrongState(_) => StatusCode::CONFLICT,
            ServiceError::TooMany(_) => StatusCode::TOO_MANY_REQUESTS,
            ServiceError::ShuttingDown => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, error.to_string())
    }
}

impl From<JoinError> for ApiError {
    fn from(error: JoinError) -> Self {
        Self::internal(error)
    }
}
