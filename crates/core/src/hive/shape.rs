//! Totals over the empty cells beside the hive, kept up to date move by move.
//!
//! They answer in constant time what would otherwise take a walk around the hive:
//!
//! - **Placements.** How many cells touch one colour only.
//! - **Ants.** A cell is *open* if a piece could slide from it. Slides join open
//!   cells into loops: one around the hive, which turns six sixths in all, and
//!   one inside each pocket, which turns six the other way. So when the turns of
//!   all cells add up to six there is no pocket, and an ant reaches every open cell.
//! - **Holes.** How many cells are surrounded on all six sides.

use std::ops::{Add, Sub};

use super::Color;
use super::cell::table;
use super::dirs::{Dir, Dirs};

/// Five counters in one word. A hive of 28 has at most 60 empty cells beside it,
/// so six bits hold a count; the turns are signed and take the top byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(u32);

const OPEN: u32 = 0;
const SPOTS: [u32; 2] = [6, 12];
const WELLS: u32 = 18;
const TURNS: u32 = 24;

impl Shape {
    pub const NONE: Shape = Shape(0);

    /// What one empty cell adds, given its neighbours and those with White on top.
    pub const fn of_cell(neighbors: Dirs, white: Dirs) -> Shape {
        if neighbors.is_empty() {
            return Shape::NONE;
        }
        // A loop passes once through each arc of two or more empty neighbours.
        // It runs straight through an arc of four.
        let arcs = neighbors.slides().len() as i32 / 2;
        let single_gaps = (neighbors.gates().index() & !neighbors.index()).count_ones() as i32;
        let turns = 6 - neighbors.len() as i32 - single_gaps - 4 * arcs;
        Shape(
            ((arcs > 0) as u32) << OPEN
                | ((white.index() == neighbors.index()) as u32) << SPOTS[0]
                | (white.is_empty() as u32) << SPOTS[1]
                | ((neighbors.len() == 6) as u32) << WELLS
                | (turns as u32) << TURNS,
        )
    }

    /// The part of [`Shape::of_cell`] that ants depend on.
    #[inline]
    pub const fn of_outline(neighbors: Dirs) -> Shape {
        static OUTLINES: [Shape; 64] = table![Shape::NONE; 64, |bits| Shape(
            Shape::of_cell(Dirs::from_bits(bits as u32), Dirs::NONE).0 & (63 << OPEN | 255 << TURNS)
        )];
        OUTLINES[neighbors.index()]
    }

    /// How [`Shape::of_outline`] changes when the neighbour in direction `gone` leaves.
    pub const fn change_of_outline(neighbors: Dirs, gone: Dir) -> Shape {
        let after = Dirs::from_bits((neighbors.index() & !Dirs::one(gone).index()) as u32);
        Shape(
            Shape::of_outline(after)
                .0
                .wrapping_sub(Shape::of_outline(neighbors).0),
        )
    }

    #[inline]
    pub const fn open_cells(self) -> u32 {
        self.0 >> OPEN & 63
    }

    /// The number of cells that touch `color` and not its opponent.
    #[inline]
    pub const fn spots(self, color: Color) -> u32 {
        self.0 >> SPOTS[color.index()] & 63
    }

    /// The number of holes of one cell.
    #[inline]
    pub const fn wells(self) -> u32 {
        self.0 >> WELLS & 63
    }

    #[inline]
    pub const fn has_pocket(self) -> bool {
        self.0 >> TURNS != 6
    }
}

impl Add for Shape {
    type Output = Shape;

    #[inline]
    fn add(self, other: Shape) -> Shape {
        Shape(self.0.wrapping_add(other.0))
    }
}

impl Sub for Shape {
    type Output = Shape;

    #[inline]
    fn sub(self, other: Shape) -> Shape {
        Shape(self.0.wrapping_sub(other.0))
    }
}
