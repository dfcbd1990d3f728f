//! The cell of a queen under attack, with what all her attackers need to know of it.

use super::cell::{CELLS, Cell, table};
use super::dirs::{Dir, Dirs};
use super::grid::Grid;

/// 1 in the byte of each direction.
const ONES: u64 = 0x0101_0101_0101;

/// By a piece's offset from the queen: its part of [`Target::ring`].
static PARTS: [u64; CELLS] = table![0; CELLS, |offset| {
    let (mut part, mut pair) = (0, 0);
    while pair < 6 * 6 {
        let (first, second) = (pair / 6, pair % 6);
        let end = Cell::from_index(0).step(Dir::ALL[first]).step(Dir::ALL[second]);
        part |= ((end.index() == offset) as u64) << (8 * first + second);
        pair += 1;
    }
    part
}];

#[derive(Clone, Copy)]
pub struct Target {
    pub cell: Cell,
    /// A byte for each direction: the occupied neighbours of the cell that lies there.
    ring: u64,
    occupied: Dirs,
}

impl Target {
    #[inline(always)]
    pub fn new(grid: &Grid, cell: Cell) -> Target {
        let mut ring = 0;
        for dir in Dir::ALL {
            ring |= (grid.site(cell.step(dir)).occupied().index() as u64) << (8 * dir.index());
        }
        Target {
            cell,
            ring,
            occupied: grid.site(cell).occupied(),
        }
    }

    /// The empty neighbours that a piece from afar can slide into.
    #[inline(always)]
    pub fn open(self) -> Dirs {
        with_a_slide(self.ring) - self.occupied
    }

    /// The same, once the piece at `gone` is lifted.
    #[inline(always)]
    pub fn open_without(self, gone: Cell) -> Dirs {
        with_a_slide(self.ring & !PARTS[self.cell.offset_to(gone)]) - self.occupied
    }
}

/// Works out [`Dirs::slides`] for six bytes at once, and returns those that have any.
#[inline(always)]
fn with_a_slide(ring: u64) -> Dirs {
    let clockwise = (ring << 1) & (62 * ONES) | (ring >> 5) & ONES;
    let anticlockwise = (ring >> 1) & (31 * ONES) | (ring << 5) & (32 * ONES);
    let slides = (clockwise ^ anticlockwise) & !ring;
    let has_any = ((slides + 63 * ONES) >> 6) & ONES;
    // The product has the lowest bit of byte `i` at bit `56 + i`.
    Dirs::from_bits((has_any.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32)
}
