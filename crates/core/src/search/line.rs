//! The moves that a search expects.

use super::{MAX_DEPTH, MAX_QUIESCENCE};
use crate::hive::Move;

/// No search goes further from its root.
pub const MOST_PLIES: usize = MAX_DEPTH as usize + MAX_QUIESCENCE as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// Passes from `len` on, so that equal lines compare equal.
    moves: [Move; MOST_PLIES],
    len: u8,
}

impl Line {
    pub fn of(line: &[Move]) -> Line {
        let mut moves = [Move::PASS; MOST_PLIES];
        moves[..line.len()].copy_from_slice(line);
        Line {
            moves,
            len: line.len() as u8,
        }
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves[..self.len.into()]
    }
}

/// The best line so far from each position between the root and the one being searched.
pub struct Lines([Line; MOST_PLIES + 1]);

impl Lines {
    pub fn new() -> Lines {
        Lines([Line::of(&[]); MOST_PLIES + 1])
    }

    #[inline]
    pub fn clear(&mut self, ply: usize) {
        self.0[ply].len = 0;
    }

    /// Makes the line at `ply` that of the position after `mv`, with `mv` before it.
    #[inline]
    pub fn extend(&mut self, ply: usize, mv: Move) {
        let rest = self.0[ply + 1];
        let line = &mut self.0[ply];
        line.moves[0] = mv;
        line.moves[1..].copy_from_slice(&rest.moves[..MOST_PLIES - 1]);
        line.len = rest.len + 1;
    }

    pub fn of_root(&self) -> Line {
        Line::of(self.0[0].moves())
    }
}
