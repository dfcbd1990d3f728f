//! The ways in which a run file names a player.

use std::path::Path;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    formats::{self, text::excerpt},
    store::{IndividualId, RunId},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a player's name or path, or a table with `name` and `content`")]
pub enum PlayerSource {
    /// `hand`, `champion`, `individual:ID`, `run:ID` or a weights file. A start may also be
    /// a folder of weights files, and a yardstick `random` or `uhp:COMMAND`.
    Name(String),
    /// A weights file's name and its text, in any format that hivetune reads.
    Upload { name: String, content: String },
}

impl PlayerSource {
    pub fn hand() -> Self {
        Self::Name("hand".to_owned())
    }

    pub fn is_hand(&self) -> bool {
        matches!(self, Self::Name(name) if name.eq_ignore_ascii_case("hand"))
    }
}

/// What a [`PlayerSource::Name`] stands for.
pub enum Named<'a> {
    BuiltIn,
    Engine(&'a str),
    File(&'a Path),
    Individual(IndividualId),
    Run(RunId),
}

impl<'a> Named<'a> {
    pub fn of(name: &'a str) -> Result<Self, String> {
        if name.trim().is_empty() {
            return Err("a player's name is empty".to_owned());
        }
        if formats::is_built_in(name) || name.eq_ignore_ascii_case("random") {
            return Ok(Self::BuiltIn);
        }
        let (prefix, rest) = name.split_once(':').unwrap_or_default();
        let id = || {
            let no_id = |_| format!("`{}` needs a number after the colon", excerpt(name));
            rest.trim().parse().map_err(no_id)
        };
        Ok(match prefix.to_ascii_lowercase().as_str() {
            "uhp" => Self::Engine(rest.trim()),
            "individual" => Self::Individual(IndividualId(id()?)),
            "run" => Self::Run(RunId(id()?)),
            _ => Self::File(Path::new(name)),
        })
    }
}
