//! A byte for each piece, or for each of up to 16 cells as each colour sees them.
//!
//! White has the first half and Black the second. The lanes are a vector type, because the
//! compiler takes a plain array of bytes apart and is then several times slower.

use wide::bytemuck::cast;
use wide::{i16x8, u8x16, u8x32};

use crate::hive::piece::Pieces;
use crate::hive::{Color, Piece};

pub const LANES: usize = Piece::SLOTS;
pub const HALF: usize = LANES / 2;

/// As a set, it has all bits on in the lanes of its members.
pub type Lanes = u8x32;

/// One value in every lane.
#[inline(always)]
pub const fn each(value: u8) -> Lanes {
    Lanes::splat(value)
}

/// One value in all of a colour's lanes.
#[inline(always)]
pub fn by_color(mut value: impl FnMut(Color) -> u8) -> Lanes {
    cast([
        u8x16::splat(value(Color::White)),
        u8x16::splat(value(Color::Black)),
    ])
}

/// Makes lanes from 16-bit numbers, eight at a time. `change` must leave each below 256.
#[inline(always)]
pub fn narrowed(numbers: &[u16; LANES], change: impl Fn(Color, i16x8) -> i16x8) -> Lanes {
    let [first, second, third, fourth]: [i16x8; 4] = cast(*numbers);
    cast([
        u8x16::narrow_i16x8(change(Color::White, first), change(Color::White, second)),
        u8x16::narrow_i16x8(change(Color::Black, third), change(Color::Black, fourth)),
    ])
}

/// The set of `pieces`.
#[inline(always)]
pub fn set_of(pieces: Pieces) -> Lanes {
    let bits: Lanes = cast([[1_u8, 2, 4, 8, 16, 32, 64, 128]; 4]);
    let eight_times = |byte: u32| u64::from(pieces.bits() >> (8 * byte) & 255) * (u64::MAX / 255);
    let bytes: Lanes = cast([
        eight_times(0),
        eight_times(1),
        eight_times(2),
        eight_times(3),
    ]);
    (bytes & bits).simd_eq(bits)
}

/// The inverse of [`set_of`].
#[inline(always)]
pub fn members(set: Lanes) -> Pieces {
    Pieces::from_bits(set.to_bitmask())
}

/// How many of the lowest six bits are on in each lane.
#[inline(always)]
pub fn sizes(sets: Lanes) -> Lanes {
    let pairs = sets - (sets >> 1_u32 & each(0b01_01_01));
    (pairs & each(3)) + (pairs >> 2_u32 & each(3)) + (pairs >> 4_u32)
}

#[inline(always)]
pub fn total(lanes: Lanes, color: Color) -> u32 {
    let half = &lanes.as_array().as_chunks::<HALF>().0[color.index()];
    half.iter().map(|&value| u32::from(value)).sum()
}

#[inline(always)]
pub fn all_if(holds: bool) -> u8 {
    u8::from(holds).wrapping_neg()
}
