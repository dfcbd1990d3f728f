//! How far a search goes, and whether it tries every move.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The most plies that a search goes to, quiescence aside.
pub const MAX_DEPTH: u8 = 32;
/// The most plies of noisy moves that it adds.
pub const MAX_QUIESCENCE: u8 = 12;
const SLOTS_FOR_A_NODE: usize = 4;

/// When a search is done. Values out of range count as the nearest in range.
///
/// For a time limit, search to [`MAX_DEPTH`] with a stop check that reads the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Plies in which every move is tried, unless the search is selective.
    pub depth: u8,
    /// Positions to visit at most.
    pub nodes: Option<u64>,
    /// Further plies in which only noisy moves are tried.
    pub quiescence: u8,
    pub(super) kind: SearchKind,
}

impl Limits {
    pub const fn depth(depth: u8, quiescence: u8) -> Limits {
        Limits {
            depth,
            nodes: None,
            quiescence,
            kind: SearchKind::Exact,
        }
    }

    pub const fn nodes(nodes: u64, quiescence: u8) -> Limits {
        Limits {
            nodes: Some(nodes),
            ..Limits::depth(MAX_DEPTH, quiescence)
        }
    }

    /// The same limits for the selective search, which skips unpromising moves. It is much
    /// stronger in the same time, and weaker at the same depth.
    pub const fn selective(self) -> Limits {
        self.of_kind(SearchKind::Selective)
    }

    pub const fn of_kind(self, kind: SearchKind) -> Limits {
        Limits { kind, ..self }
    }

    /// How many of a table's `slots` to use, both powers of two. A short selective search that
    /// spread over them all would drive its network out of the processor's cache.
    pub(super) fn slots_of(self, slots: usize) -> usize {
        match (self.kind, self.nodes) {
            (SearchKind::Selective, Some(nodes)) if nodes < slots as u64 => {
                slots.min((SLOTS_FOR_A_NODE * nodes as usize).next_power_of_two())
            }
            _ => slots,
        }
    }
}

/// `exact` tries every move, and `selective` skips unpromising ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SearchKind {
    Exact,
    Selective,
}

impl SearchKind {
    /// Unless one is asked for, a search is selective on a clock and otherwise exact.
    pub fn chosen(asked: Option<SearchKind>, is_timed: bool) -> SearchKind {
        match asked {
            Some(kind) => kind,
            None if is_timed => SearchKind::Selective,
            None => SearchKind::Exact,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("expected exact or selective")]
pub struct ParseSearchKindError;

impl FromStr for SearchKind {
    type Err = ParseSearchKindError;

    fn from_str(text: &str) -> Result<SearchKind, ParseSearchKindError> {
        let mut kinds = [SearchKind::Exact, SearchKind::Selective].into_iter();
        let kind = kinds.find(|kind| kind.to_string().eq_ignore_ascii_case(text));
        kind.ok_or(ParseSearchKindError)
    }
}

impl fmt::Display for SearchKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            SearchKind::Exact => "exact",
            SearchKind::Selective => "selective",
        })
    }
}
