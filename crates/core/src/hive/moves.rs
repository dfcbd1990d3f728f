//! A move, and a list of them that needs no allocation.

use std::ops::{Deref, DerefMut};

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};

use super::Piece;
use super::cell::{CELLS, Cell};

/// A piece and where it goes, or a pass. A throw is a move of the thrown piece.
///
/// A move means something only on the board that it came from, or on another
/// that has had the same moves played from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u16", try_from = "u16")]
pub struct Move(u16);

impl Move {
    pub const PASS: Move = Move(u16::MAX);

    #[inline]
    pub(super) const fn new(piece: Piece, to: Cell) -> Move {
        Move((piece.index() * CELLS + to.index()) as u16)
    }

    /// The piece that is placed, moved or thrown; none for a pass.
    #[inline]
    pub const fn piece(self) -> Option<Piece> {
        Piece::from_index((self.0 as usize / CELLS) as u8)
    }

    #[inline]
    pub(super) const fn to(self) -> Cell {
        Cell::from_index(self.0 as usize)
    }

    /// A form for storage, which later versions read the same way.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The inverse of [`Move::to_bits`].
    pub const fn from_bits(bits: u16) -> Option<Move> {
        if bits == Move::PASS.0 || Move(bits).piece().is_some() {
            Some(Move(bits))
        } else {
            None
        }
    }
}

impl From<Move> for u16 {
    fn from(mv: Move) -> u16 {
        mv.0
    }
}

impl TryFrom<u16> for Move {
    type Error = String;

    fn try_from(bits: u16) -> Result<Move, String> {
        Move::from_bits(bits).ok_or_else(|| format!("{bits} is not a move"))
    }
}

/// A hive of n cells has at most 2n + 4 empty cells beside it. Placements of 8
/// bugs, 3 ants, a mosquito, the short movers and 12 throws stay below this.
const CAPACITY: usize = 768;

/// The moves of one position. It dereferences to a slice.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MoveList(ArrayVec<Move, CAPACITY>);

impl MoveList {
    pub(crate) const CAPACITY: usize = CAPACITY;

    #[inline]
    pub(crate) fn push(&mut self, mv: Move) {
        self.0.push(mv);
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

impl IntoIterator for MoveList {
    type Item = Move;
    type IntoIter = std::vec::IntoIter<Move>;

    /// Allocates; iterate over a reference where speed matters.
    fn into_iter(self) -> Self::IntoIter {
        Vec::from(&*self).into_iter()
    }
}

impl<'a> IntoIterator for &'a MoveList {
    type Item = &'a Move;
    type IntoIter = std::slice::Iter<'a, Move>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}
