//! The run file's `[openings]` table.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Conditions, Rules};

/// The size of the book that a run builds when it needs one and names none.
const DEFAULT_BUILD: u32 = 2_000;

/// Where games start. Without any key, from six plies of seeded random play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = OpeningsConfig)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The path of a book, or of a plain list of game strings or of moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<BookSource>,
    /// The size of a book to build at the start of the run; 0 means random play.
    /// A run waits for its book, so make a larger one ahead with `hivetune book build`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(maximum = 20_000)]
    pub build: Option<u32>,
    /// Conditions that an opening must all meet, such as `{"plies": ">= 6"}`.
    #[schema(value_type = Object)]
    pub require: Conditions,
    /// Conditions of which any one excludes an opening, such as `{"queen_distance": 1}`.
    #[schema(value_type = Object)]
    pub avoid: Conditions,
    /// Whether openings that have told players apart are chosen more often.
    pub adaptive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a book's path, or a table with `name` and `content`")]
pub enum BookSource {
    /// A server reads only the paths that its operator allows.
    Path(String),
    Upload {
        name: String,
        content: String,
    },
}

impl BookSource {
    pub fn name(&self) -> &str {
        match self {
            Self::Path(name) | Self::Upload { name, .. } => name,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{field}: {message}")]
pub struct SettingsError {
    pub field: &'static str,
    pub message: String,
}

impl Settings {
    pub fn validate(&self) -> Result<(), SettingsError> {
        let message = match self.build {
            Some(_) if self.book.is_some() => "give either `book` or `build`, not both".to_owned(),
            Some(0) if self.needs_book() => {
                "0 means no book, but `require`, `avoid` and `adaptive` choose from one".to_owned()
            }
            _ => return Ok(()),
        };
        Err(SettingsError {
            field: "build",
            message,
        })
    }

    pub fn rules(&self) -> Rules {
        Rules {
            require: self.require.clone(),
            avoid: self.avoid.clone(),
        }
    }

    /// The size of the book to build if there is no file, or `None` for random play.
    pub fn size_to_build(&self) -> Option<u32> {
        let size = self.build.or(self.needs_book().then_some(DEFAULT_BUILD));
        size.filter(|&size| size > 0)
    }

    fn needs_book(&self) -> bool {
        self.adaptive || !self.require.is_empty() || !self.avoid.is_empty()
    }
}
