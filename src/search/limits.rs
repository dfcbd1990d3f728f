//! How far a search goes.

/// The most full-width plies that a search goes to.
pub const MAX_DEPTH: u8 = 32;
/// The most plies of noisy moves that it adds.
pub const MAX_QUIESCENCE: u8 = 12;

/// When a search is done. Values out of range count as the nearest in range.
///
/// For a time limit, search to [`MAX_DEPTH`] with a stop check that reads the clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Plies in which every move is tried.
    pub depth: u8,
    /// Positions to visit at most.
    pub nodes: Option<u64>,
    /// Further plies in which only noisy moves are tried.
    pub quiescence: u8,
}

impl Limits {
    pub const fn depth(depth: u8, quiescence: u8) -> Limits {
        Limits {
            depth,
            nodes: None,
            quiescence,
        }
    }

    pub const fn nodes(nodes: u64, quiescence: u8) -> Limits {
        Limits {
            depth: MAX_DEPTH,
            nodes: Some(nodes),
            quiescence,
        }
    }
}
