//! A table that says how far players search.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ConfigError, within};
use crate::{
    arena::{Limit, Search},
    search::{self, MAX_QUIESCENCE, SearchKind},
};

/// How far players search: to a depth, a number of nodes or a time. The maximums are a run's.
/// A match may have a depth of up to 32, any number of nodes and up to 3,600 seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SearchConfig {
    /// Plies to look ahead. Each one more takes about ten times as long.
    // A run plays thousands of games, and at a greater depth a single one would take hours.
    #[schema(minimum = 1, maximum = 8)]
    pub depth: Option<u32>,
    /// Positions to search for each move, instead of a depth.
    #[schema(minimum = 1, maximum = 1_000_000_000)]
    pub nodes: Option<u64>,
    /// Seconds for each move, instead of a depth. Such games cannot be reproduced.
    #[schema(minimum = 0.001, maximum = 600)]
    pub time: Option<f64>,
    /// Further plies in which moves next to the enemy queen are followed up.
    #[schema(maximum = 12)]
    pub quiescence: Option<u32>,
    /// `exact` tries every move. `selective` skips unpromising ones, and is stronger in the same
    /// time. Left out, it is selective for a time and otherwise exact.
    pub kind: Option<SearchKind>,
}

impl From<Search> for SearchConfig {
    fn from(search: Search) -> Self {
        let mut config = Self {
            quiescence: Some(search.quiescence.into()),
            kind: search.kind,
            ..Self::default()
        };
        match search.limit {
            Limit::Depth(depth) => config.depth = Some(depth.into()),
            Limit::Nodes(nodes) => config.nodes = Some(nodes),
            Limit::Level(level) => config.nodes = Some(level.nodes()),
            Limit::Time(time) => config.time = Some(time.as_secs_f64()),
            Limit::Clock(control) => config.time = Some(control.first_move().as_secs_f64()),
        }
        config
    }
}

impl SearchConfig {
    pub fn has_limit(self) -> bool {
        self.depth.is_some() || self.nodes.is_some() || self.time.is_some()
    }

    /// Takes the limit, the quiescence and the kind from `fallback` where this table has none.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            quiescence: self.quiescence.or(fallback.quiescence),
            kind: self.kind.or(fallback.kind),
            ..if self.has_limit() { self } else { fallback }
        }
    }

    /// `table` is this table's name, for errors. These are the wider ranges of a match.
    pub fn check(self, table: &str) -> Result<Search, ConfigError> {
        let key = |key| format!("{table}.{key}");
        let limit = match (self.depth, self.nodes, self.time) {
            (Some(depth), None, None) => {
                Limit::Depth(within(&key("depth"), depth, 1..=search::MAX_DEPTH.into())? as u8)
            }
            (None, Some(nodes), None) => Limit::Nodes(within(&key("nodes"), nodes, 1..=u64::MAX)?),
            (None, None, Some(time)) => {
                let seconds = within(&key("time"), time, 0.001..=3600.0)?;
                Limit::Time(Duration::from_micros((seconds * 1e6).round() as u64))
            }
            _ => {
                return Err(ConfigError::new(
                    table,
                    "give only one of depth, nodes and time",
                ));
            }
        };
        let quiescence = self.quiescence.unwrap_or(0);
        let quiescence = within(&key("quiescence"), quiescence, 0..=MAX_QUIESCENCE.into())? as u8;
        Ok(Search {
            limit,
            quiescence,
            kind: self.kind,
        })
    }
}
