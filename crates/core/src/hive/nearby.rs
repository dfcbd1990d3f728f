//! A bitboard of the cells within three steps of a piece.
//!
//! That is as far as any bug goes but the ant and the grasshopper, so one word
//! holds a piece's destinations, with no duplicates however they were reached.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use super::cell::{CELLS, Cell, table};
use super::dirs::{Dir, Dirs};

/// Bit `8 * (r + 3) + (q + 3)` is the cell at (q, r) from the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nearby(u64);

const CENTRE_BIT: u32 = 8 * 3 + 3;
/// The offset on the grid from bit 0 to the centre.
const CORNER: usize = 32 * 3 + 3;
const STEP: [u32; 6] = [1, 8, 7, 64 - 1, 64 - 8, 64 - 7];

const fn at_offset(offset: usize) -> u64 {
    let from_corner = (offset + CORNER) % CELLS;
    let (row, column) = (from_corner / 32, from_corner % 32);
    if row < 7 && column < 7 {
        1 << (8 * row + column)
    } else {
        0
    }
}

const fn neighbors_at_offset(offset: usize, dirs: Dirs) -> Nearby {
    let (mut bits, mut dir) = (0, 0);
    while dir < 6 {
        if dirs.has(Dir::ALL[dir]) {
            bits |= at_offset(Cell::from_index(offset).step(Dir::ALL[dir]).index());
        }
        dir += 1;
    }
    Nearby(bits)
}

static NEIGHBORS: [Nearby; 64] =
    table![Nearby(0); 64, |bits| neighbors_at_offset(0, Dirs::from_bits(bits as u32))];
static RINGS: [Nearby; CELLS] =
    table![Nearby(0); CELLS, |offset| neighbors_at_offset(offset, Dirs::ALL)];

impl Nearby {
    pub const NONE: Nearby = Nearby(0);
    pub const CENTRE: Nearby = Nearby(1 << CENTRE_BIT);

    /// `cell` as seen from `centre`; empty if it is too far away.
    #[inline]
    pub const fn one(centre: Cell, cell: Cell) -> Nearby {
        Nearby(at_offset(centre.offset_to(cell)))
    }

    /// The part around `centre` of a set that has a bit for each cell of the grid.
    #[inline(always)]
    pub fn of_rows(rows: &[u32; CELLS / 32], centre: Cell) -> Nearby {
        let corner = centre.index() + CELLS - CORNER;
        let row = |place: usize| u64::from(rows[(corner / 32 + place) % rows.len()]);
        let mut bits = 0;
        for place in 0..7 {
            let cells = (row(place) | row(place + 1) << 32) >> (corner % 32);
            bits |= (cells & 0xff) << (8 * place);
        }
        Nearby(bits)
    }

    /// Every neighbour of every member. The members must be within two steps of the centre.
    #[inline(always)]
    pub fn spread(self) -> Nearby {
        let steps = Dir::ALL.into_iter().map(|dir| self.step(dir));
        steps.fold(Nearby::NONE, Nearby::bitor)
    }

    /// The centre's neighbours in `dirs`.
    #[inline]
    pub fn neighbors(dirs: Dirs) -> Nearby {
        NEIGHBORS[dirs.index()]
    }

    /// The six neighbours of `cell` as seen from `centre`.
    #[inline]
    pub fn ring(centre: Cell, cell: Cell) -> Nearby {
        RINGS[centre.offset_to(cell)]
    }

    /// The set moved one step. It must stay within three steps of the centre.
    #[inline]
    pub const fn step(self, dir: Dir) -> Nearby {
        Nearby(self.0.rotate_left(STEP[dir.index()]))
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Each member, as a set of its own and as a cell of the grid.
    #[inline]
    pub fn members(mut self, centre: Cell) -> impl Iterator<Item = (Nearby, Cell)> {
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let bit = self.0.trailing_zeros() as usize;
            self.0 &= self.0 - 1;
            let index = centre.index() + CELLS - CORNER + 32 * (bit / 8) + bit % 8;
            Some((Nearby(1 << bit), Cell::from_index(index)))
        })
    }

    /// The neighbours in `dirs` of this set's one member, which is within two steps.
    #[inline]
    pub fn beside(self, dirs: Dirs) -> Nearby {
        let shift = self.0.trailing_zeros().wrapping_sub(CENTRE_BIT);
        Nearby(Nearby::neighbors(dirs).0.rotate_left(shift))
    }
}

impl BitAnd for Nearby {
    type Output = Nearby;

    #[inline]
    fn bitand(self, other: Nearby) -> Nearby {
        Nearby(self.0 & other.0)
    }
}

impl BitOr for Nearby {
    type Output = Nearby;

    #[inline]
    fn bitor(self, other: Nearby) -> Nearby {
        Nearby(self.0 | other.0)
    }
}

impl BitOrAssign for Nearby {
    #[inline]
    fn bitor_assign(&mut self, other: Nearby) {
        self.0 |= other.0;
    }
}

impl Sub for Nearby {
    type Output = Nearby;

    #[inline]
    fn sub(self, other: Nearby) -> Nearby {
        Nearby(self.0 & !other.0)
    }
}
