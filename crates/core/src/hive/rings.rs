//! The 92 ways in which six cells in a ring can be empty, friendly or hostile, however the
//! ring is turned or mirrored.
//!
//! A ring is six digits in base 3: 0 for empty, 1 for a friend and 2 for an enemy. Its way is
//! the least number that it can be turned or mirrored into, and the ways are numbered upwards.

use super::Color;
use super::cell::table;

pub(super) const WAYS: u8 = 92;

const WAY_OF_RING: [u8; 729] = {
    let mut ways = [0; 729];
    let (mut ring, mut found) = (0, 0);
    while ring < 729 {
        let least = least_turning(ring);
        ways[ring] = if least == ring { found } else { ways[least] };
        found += (least == ring) as u8;
        ring += 1;
    }
    assert!(found == WAYS);
    ways
};

static OF_NEIGHBORS: [[u8; 4096]; 2] = table![[0; 4096]; 2, |color| table![0; 4096, |neighbors| {
    let (mut ring, mut dir) = (0, 0);
    while dir < 6 {
        let is_enemy = neighbors >> (6 + dir) & 1 == color;
        ring = 3 * ring + (neighbors >> dir & 1) * (1 + is_enemy as usize);
        dir += 1;
    }
    WAY_OF_RING[ring]
}]];

/// As `color` sees them. `neighbors` is the occupied ones, plus 64 times the white ones.
#[inline(always)]
pub(super) fn way(color: Color, neighbors: usize) -> usize {
    OF_NEIGHBORS[color.index()][neighbors % 4096].into()
}

const fn least_turning(mut ring: usize) -> usize {
    let (mut mirrored, mut rest, mut digit) = (0, ring, 0);
    while digit < 6 {
        (mirrored, rest, digit) = (3 * mirrored + rest % 3, rest / 3, digit + 1);
    }
    let (mut least, mut turn) = (ring, 0);
    while turn < 6 {
        ring = ring / 3 + ring % 3 * 243;
        mirrored = mirrored / 3 + mirrored % 3 * 243;
        least = if ring < least { ring } else { least };
        least = if mirrored < least { mirrored } else { least };
        turn += 1;
    }
    least
}
