//! The keys whose exclusive or is a position's hash.
//!
//! Pieces of one colour and bug share their keys, so a position with two ants
//! swapped is the same position.

use super::Piece;
use super::cell::{CELLS, Cell, table};

pub const BLACK_TO_MOVE: u64 = scatter(0x4000);

static OF_CELL: [u64; CELLS] = table![0; CELLS, |cell| scatter(cell as u64)];
static OF_KIND_AND_LEVEL: [u64; 128] = table![0; 128, |index| scatter(0x2000 + index as u64) | 1];

/// The output function of SplitMix64.
const fn scatter(index: u64) -> u64 {
    let mut bits = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A folded product of two small tables, which stay in the cache as one large table would not.
#[inline]
pub fn piece(piece: Piece, cell: Cell, level: u8) -> u64 {
    let kind = OF_KIND_AND_LEVEL[piece.kind() * 8 + usize::from(level) % 8];
    let product = u128::from(OF_CELL[cell.index()]) * u128::from(kind);
    product as u64 ^ (product >> 64) as u64
}

/// The key for the piece on top of `cell` being the one moved last.
#[inline]
pub fn frozen(cell: Cell) -> u64 {
    OF_CELL[cell.index()]
}
