//! Why a command was refused.

use crate::{run::ConfigError, store::StoreError};

#[derive(Debug, thiserror::Error)]
pub enum ServiceError {
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    WrongState(String),
    #[error(transparent)]
    Invalid(#[from] ConfigError),
    #[error("{0}")]
    TooMany(String),
    #[error("the server is shutting down")]
    ShuttingDown,
    #[error(transparent)]
    Store(#[from] StoreError),
}
