//! How long a player may think about a move.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Level, TimeControl};
use crate::search::{Limits, MAX_DEPTH, MAX_QUIESCENCE, SearchKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    Depth(u8),
    Nodes(u64),
    /// For each move.
    Time(Duration),
    /// For the whole game.
    Clock(TimeControl),
    /// Its own number of nodes, and its mistakes.
    Level(Level),
}

impl Limit {
    /// What one position is given outside a game, if this is a time.
    pub fn time_for_a_position(self) -> Option<Duration> {
        match self {
            Self::Time(time) => Some(time),
            Self::Clock(control) => Some(control.first_move()),
            Self::Depth(_) | Self::Nodes(_) | Self::Level(_) => None,
        }
    }

    pub fn is_timed(self) -> bool {
        matches!(self, Self::Time(_) | Self::Clock(_))
    }
}

/// The PGN tags that give the limits of White and Black, as other match runners write them.
pub fn time_control_tags(limits: [Limit; 2]) -> Vec<(String, String)> {
    let [white, black] = limits.map(|limit| match limit {
        Limit::Clock(control) => control.to_string(),
        Limit::Time(time) => format!("{}/move", time.as_secs_f64()),
        Limit::Depth(_) | Limit::Nodes(_) | Limit::Level(_) => "-".to_owned(),
    });
    if white == black {
        return vec![("TimeControl".to_owned(), white)];
    }
    vec![
        ("TimeControl".to_owned(), "?".to_owned()),
        ("WhiteTimeControl".to_owned(), white),
        ("BlackTimeControl".to_owned(), black),
    ]
}

/// The settings that a player has of its own. This is a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnSearch {
    pub limit: Option<Limit>,
    pub quiescence: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<SearchKind>,
}

impl OwnSearch {
    /// Takes from `shared` what it does not set.
    pub fn or(self, shared: Search) -> Search {
        Search {
            limit: self.limit.unwrap_or(shared.limit),
            quiescence: self.quiescence.unwrap_or(shared.quiescence),
            kind: self.kind.or(shared.kind),
        }
    }

    /// Takes from `earlier` what it does not set.
    pub fn over(self, earlier: Self) -> Self {
        Self {
            limit: self.limit.or(earlier.limit),
            quiescence: self.quiescence.or(earlier.quiescence),
            kind: self.kind.or(earlier.kind),
        }
    }
}

/// As it is written after a player, with a space before each setting.
impl fmt::Display for OwnSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit {
            Some(Limit::Depth(depth)) => write!(f, " @depth={depth}")?,
            Some(Limit::Nodes(nodes)) => write!(f, " @nodes={nodes}")?,
            Some(Limit::Time(time)) => write!(f, " @time={}", time.as_secs_f64())?,
            Some(Limit::Clock(control)) => write!(f, " @tc={control}")?,
            Some(Limit::Level(level)) => write!(f, " @level={level}")?,
            None => {}
        }
        if let Some(kind) = self.kind {
            write!(f, " @search={kind}")?;
        }
        match self.quiescence {
            Some(plies) => write!(f, " @quiescence={plies}"),
            None => Ok(()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    pub limit: Limit,
    pub quiescence: u8,
    /// `None` leaves it to the limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<SearchKind>,
}

impl Search {
    /// The default of proofs and matches.
    pub const STANDARD: Self = Self::depth(2, 2);

    pub const fn depth(depth: u8, quiescence: u8) -> Self {
        Self {
            limit: Limit::Depth(depth),
            quiescence,
            kind: None,
        }
    }

    pub const fn selective(nodes: u64) -> Self {
        Self {
            limit: Limit::Nodes(nodes),
            quiescence: Self::STANDARD.quiescence,
            kind: Some(SearchKind::Selective),
        }
    }

    pub fn kind(self) -> SearchKind {
        match self.limit {
            Limit::Level(_) => SearchKind::Selective,
            limit => SearchKind::chosen(self.kind, limit.is_timed()),
        }
    }

    /// The limits for the searcher, which leaves the clock to its caller. `None` if a
    /// figure is out of range.
    pub fn limits(self) -> Option<Limits> {
        let limits = match self.limit {
            _ if self.quiescence > MAX_QUIESCENCE => None,
            Limit::Depth(depth @ 1..=MAX_DEPTH) => Some(Limits::depth(depth, self.quiescence)),
            Limit::Nodes(nodes @ 1..) => Some(Limits::nodes(nodes, self.quiescence)),
            Limit::Time(time) if !time.is_zero() => Some(Limits::depth(MAX_DEPTH, self.quiescence)),
            Limit::Level(level) => Some(Limits::nodes(level.nodes(), self.quiescence)),
            Limit::Clock(_) => Some(Limits::depth(MAX_DEPTH, self.quiescence)),
            _ => None,
        };
        limits.map(|limits| limits.of_kind(self.kind()))
    }
}

/// Reads a time for one move.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.001..=3600.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected seconds, from 0.001 to 3600")
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth(depth) => write!(f, "depth {depth}"),
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Time(time) => write!(f, "{} s a move", time.as_secs_f64()),
            Self::Clock(control) => write!(f, "{control} s a game"),
            Self::Level(level) => write!(f, "level {level}"),
        }
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Limit::Level(_) = self.limit {
            return self.limit.fmt(f);
        }
        write!(f, "{}, quiescence {}", self.limit, self.quiescence)?;
        // An exact search to a limit that is not a time needs no word.
        match self.kind() {
            SearchKind::Exact if !self.limit.is_timed() => Ok(()),
            kind => write!(f, ", {kind}"),
        }
    }
}
