//! A table that says how far players search.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{ConfigError, within};
use crate::{
    arena::{Limit, Search},
    search::MAX_QUIESCENCE,
};

/// A single game at a greater depth would take hours.
const MAX_DEPTH: u32 = 8;

/// How far players search: to a depth, a number of nodes or a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SearchConfig {
    /// Plies to look ahead. Each one more takes about ten times as long.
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
}

impl From<Search> for SearchConfig {
    fn from(search: Search) -> Self {
        let mut config = Self {
            quiescence: Some(search.quiescence.into()),
            ..Self::default()
        };
        match search.limit {
            Limit::Depth(depth) => config.depth = Some(depth.into()),
            Limit::Nodes(nodes) => config.nodes = Some(nodes),
            Limit::Time(time) => config.time = Some(time.as_secs_f64()),
        }
        config
    }
}

impl SearchConfig {
    /// Takes the limit and the quiescence from `fallback` where this table has none.
    pub fn or(self, fallback: Self) -> Self {
        let has_limit = self.depth.is_some() || self.nodes.is_some() || self.time.is_some();
        Self {
            quiescence: self.quiescence.or(fallback.quiescence),
            ..if has_limit { self } else { fallback }
        }
    }

    /// `table` is this table's name, for errors.
    pub fn check(self, table: &str) -> Result<Search, ConfigError> {
        let key = |key| format!("{table}.{key}");
        let limit = match (self.depth, self.nodes, self.time) {
            (Some(depth), None, None) => {
                Limit::Depth(within(&key("depth"), depth, 1..=MAX_DEPTH)? as u8)
            }
            (None, Some(nodes), None) => {
                Limit::Nodes(within(&key("nodes"), nodes, 1..=1_000_000_000)?)
            }
            (None, None, Some(time)) => {
                let seconds = within(&key("time"), time, 0.001..=600.0)?;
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
        Ok(Search { limit, quiescence })
    }
}
