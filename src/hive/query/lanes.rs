//! A byte for each piece, or for each of up to 16 cells as each colour sees them.
//!
//! White has the first half and Black the second. Every operation treats all lanes alike and
//! has no branch, so that it compiles to a few vector instructions.

use std::array;

use crate::hive::piece::Pieces;
use crate::hive::{Color, Piece};

pub const LANES: usize = Piece::SLOTS;
pub const HALF: usize = LANES / 2;

/// As a set, it has all bits on in the lanes of its members.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(32))]
pub struct Lanes(pub [u8; LANES]);

impl Lanes {
    pub const NONE: Lanes = Lanes([0; LANES]);
    pub const ALL: Lanes = Lanes([u8::MAX; LANES]);

    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> u8) -> Lanes {
        let mut lanes = Lanes::NONE;
        for lane in 0..LANES {
            lanes.0[lane] = value(lane);
        }
        lanes
    }

    /// One value in all of a colour's lanes.
    #[inline(always)]
    pub fn by_color(mut value: impl FnMut(Color) -> u8) -> Lanes {
        let (white, black) = (value(Color::White), value(Color::Black));
        Lanes::from_fn(|lane| if lane < HALF { white } else { black })
    }

    /// The set of `pieces`.
    #[inline(always)]
    pub fn of(pieces: Pieces) -> Lanes {
        const BITS: u64 = u64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
        let bytes = pieces.bits().to_le_bytes();
        Lanes::from_fn(|lane| all_if(bytes[lane / 8] & BITS.to_le_bytes()[lane % 8] != 0))
    }

    /// The inverse of [`Lanes::of`].
    #[inline(always)]
    pub fn pieces(self) -> Pieces {
        // The product gathers the top bit of each byte in its own top byte.
        let gather = |word: u64| (word & 0x8080_8080_8080_8080).wrapping_mul(0x2_0408_1020_4081);
        let words = self.0.as_chunks::<8>().0;
        let bytes = array::from_fn(|word| (gather(u64::from_le_bytes(words[word])) >> 56) as u8);
        Pieces::from_bits(u32::from_le_bytes(bytes))
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(u8) -> u8) -> Lanes {
        Lanes::from_fn(|lane| change(self.0[lane]))
    }

    #[inline(always)]
    pub fn zip(self, other: Lanes, combine: impl Fn(u8, u8) -> u8) -> Lanes {
        Lanes::from_fn(|lane| combine(self.0[lane], other.0[lane]))
    }

    /// These values in the lanes of `set`, and the `others` elsewhere.
    #[inline(always)]
    pub fn within(self, set: Lanes, others: Lanes) -> Lanes {
        Lanes::from_fn(|lane| self.0[lane] & set.0[lane] | others.0[lane] & !set.0[lane])
    }

    #[inline(always)]
    pub fn total(self, color: Color) -> u32 {
        let half = &self.0.as_chunks::<HALF>().0[color.index()];
        half.iter().map(|&value| u32::from(value)).sum()
    }
}

#[inline(always)]
pub fn all_if(holds: bool) -> u8 {
    u8::from(holds).wrapping_neg()
}
