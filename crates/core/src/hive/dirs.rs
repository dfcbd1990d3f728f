//! The six directions, and sets of them that describe a cell's surroundings.

use std::ops::{BitAnd, BitOr, Not, Sub};

use super::cell::table;

/// A direction, clockwise from east.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dir {
    East,
    SouthEast,
    SouthWest,
    West,
    NorthWest,
    NorthEast,
}

impl Dir {
    pub const ALL: [Dir; 6] = [
        Dir::East,
        Dir::SouthEast,
        Dir::SouthWest,
        Dir::West,
        Dir::NorthWest,
        Dir::NorthEast,
    ];

    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The direction `sixths` of a turn clockwise from this one.
    #[inline]
    pub const fn turned(self, sixths: usize) -> Dir {
        Dir::ALL[(self.index() + sixths) % 6]
    }

    #[inline]
    pub const fn opposite(self) -> Dir {
        self.turned(3)
    }
}

/// A set of directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dirs(u8);

static SLIDES: [Dirs; 64] = table![Dirs::NONE; 64, |bits| Dirs(bits as u8).compute_slides()];
static GROUPS: [u8; 64] =
    table![0; 64, |bits| (bits as u8 & !Dirs(bits as u8).clockwise().0).count_ones() as u8];

impl Dirs {
    pub const NONE: Dirs = Dirs(0);
    pub const ALL: Dirs = Dirs(63);

    /// The set in the low six bits of `bits`.
    #[inline]
    pub const fn from_bits(bits: u32) -> Dirs {
        Dirs(bits as u8 & 63)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % 64
    }

    #[inline]
    pub const fn one(dir: Dir) -> Dirs {
        Dirs(1 << dir.index())
    }

    /// `dir` alone if `wanted`, without a branch.
    #[inline]
    pub const fn one_if(wanted: bool, dir: Dir) -> Dirs {
        Dirs((wanted as u8) << dir.index())
    }

    /// The set without the direction that iterates first.
    #[inline]
    pub const fn after_first(self) -> Dirs {
        Dirs(self.0 & self.0.wrapping_sub(1))
    }

    #[inline]
    pub const fn with(self, dir: Dir) -> Dirs {
        Dirs(self.0 | 1 << dir.index())
    }

    #[inline]
    pub const fn has(self, dir: Dir) -> bool {
        self.0 >> dir.index() & 1 != 0
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    const fn clockwise(self) -> Dirs {
        Dirs((self.0 << 1 | self.0 >> 5) & 63)
    }

    #[inline]
    const fn anticlockwise(self) -> Dirs {
        Dirs((self.0 >> 1 | self.0 << 5) & 63)
    }

    /// The directions that have a member of the set on both sides.
    #[inline]
    pub const fn gates(self) -> Dirs {
        Dirs(self.clockwise().0 & self.anticlockwise().0)
    }

    const fn compute_slides(self) -> Dirs {
        Dirs((self.clockwise().0 ^ self.anticlockwise().0) & !self.0)
    }

    /// Where a piece with these neighbours can slide: to an empty cell, along
    /// one neighbour and not between two.
    #[inline]
    pub const fn slides(self) -> Dirs {
        SLIDES[self.index()]
    }

    /// The number of unbroken arcs in the set. The full ring has none.
    #[inline]
    pub const fn groups(self) -> u8 {
        GROUPS[self.index()]
    }
}

impl Iterator for Dirs {
    type Item = Dir;

    #[inline]
    fn next(&mut self) -> Option<Dir> {
        let dir = match self.0.trailing_zeros() {
            0 => Dir::East,
            1 => Dir::SouthEast,
            2 => Dir::SouthWest,
            3 => Dir::West,
            4 => Dir::NorthWest,
            5 => Dir::NorthEast,
            _ => return None,
        };
        self.0 &= self.0 - 1;
        Some(dir)
    }
}

impl BitAnd for Dirs {
    type Output = Dirs;

    #[inline]
    fn bitand(self, other: Dirs) -> Dirs {
        Dirs(self.0 & other.0)
    }
}

impl BitOr for Dirs {
    type Output = Dirs;

    #[inline]
    fn bitor(self, other: Dirs) -> Dirs {
        Dirs(self.0 | other.0)
    }
}

impl Sub for Dirs {
    type Output = Dirs;

    #[inline]
    fn sub(self, other: Dirs) -> Dirs {
        Dirs(self.0 & !other.0)
    }
}

impl Not for Dirs {
    type Output = Dirs;

    #[inline]
    fn not(self) -> Dirs {
        Dirs::ALL - self
    }
}
