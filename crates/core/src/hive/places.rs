//! Where a cell stands to another, however the hive is turned or mirrored.
//!
//! A place is 0 on the cell itself and 1 beside it. Then comes each distance from 2 to 4, on a
//! straight line and off one, and then anything further.

use wide::i16x8;

use super::cell::{CELLS, Cell, table};
use super::grid::Grid;
use super::lanes::{self, Lanes, by_color, each};

const FAR: u8 = 8;
/// The place from a piece that is not there.
pub const NOWHERE: u8 = 9;
pub const PLACES: usize = NOWHERE as usize + 1;

/// Added to an offset, it makes both coordinates positive.
const TO_CORNER: usize = 32 * 16 + 16;

static OF_OFFSET: [u8; CELLS] = table![0; CELLS, |offset| {
    let from_corner = (offset + TO_CORNER) % CELLS;
    let (q, r) = ((from_corner % 32) as i32 - 16, (from_corner / 32) as i32 - 16);
    let distance = ((q.abs() + r.abs() + (q + r).abs()) / 2) as u8;
    let off_line = (q != 0 && r != 0 && q + r != 0) as u8;
    match distance {
        0 | 1 => distance,
        2..=4 => 2 * distance - 2 + off_line,
        _ => FAR,
    }
}];

#[inline(always)]
pub fn place(from: Option<Cell>, cell: Cell) -> usize {
    from.map_or(NOWHERE, |from| OF_OFFSET[from.offset_to(cell)])
        .into()
}

/// 0 on the cell or beside it, 1 at two steps, and otherwise 2.
#[inline(always)]
pub fn nearness(from: Option<Cell>, cell: Cell) -> usize {
    (place(from, cell) / 2).min(2)
}

impl Grid {
    /// The place of each piece in play: White's from the first cell, and Black's from the second.
    #[inline(always)]
    pub fn places_from(&self, from: [Option<Cell>; 2]) -> Lanes {
        let shifts = from.map(|from| TO_CORNER as i16 - from.map_or(0, Cell::index) as i16);
        let coordinate = |bits: i32| {
            lanes::narrowed(
                self.places(),
                #[inline(always)]
                |color, cells| {
                    ((cells + i16x8::splat(shifts[color.index()])) >> bits) & i16x8::splat(31)
                },
            )
        };
        let (q, r) = (coordinate(0), coordinate(5));
        let size = |lanes: Lanes, zero| lanes.max(each(zero)) - lanes.min(each(zero));
        let [q, r, s] = [size(q, 16), size(r, 16), size(q + r, 32)];
        let (distance, off_line) = (q.max(r).max(s), q.min(r).min(s).min(each(1)));
        let doubled = (distance + distance + off_line).saturating_sub(each(2));
        let absent = by_color(|color| NOWHERE * u8::from(from[color.index()].is_none()));
        distance.max(doubled).min(each(FAR)).max(absent)
    }
}
