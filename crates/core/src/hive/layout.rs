//! A position on the open plane, for drawing it and for comparing it with others.

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::dirs::Dir;
use super::{Board, Piece};

/// A cell in axial coordinates: `q` grows to the east and `r` to the south-east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hex {
    pub q: i32,
    pub r: i32,
}

impl Hex {
    /// The number of steps to `other`.
    pub fn distance(self, other: Hex) -> u32 {
        let (q, r) = (self.q - other.q, self.r - other.r);
        (q.unsigned_abs() + r.unsigned_abs() + (q + r).unsigned_abs()) / 2
    }

    /// The six neighbours, clockwise from the east.
    pub fn neighbors(self) -> [Hex; 6] {
        [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)].map(|(q, r)| Hex {
            q: self.q + q,
            r: self.r + r,
        })
    }

    fn of_cell(cell: Cell) -> Hex {
        let (index, origin) = (cell.index() as i32, Cell::ORIGIN.index() as i32);
        Hex {
            q: index % 32 - origin % 32,
            r: index / 32 - origin / 32,
        }
    }
}

/// A piece in play and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub piece: Piece,
    pub hex: Hex,
    /// The number of pieces under it.
    pub level: u8,
}

impl Board {
    /// Every piece in play, White's first.
    ///
    /// The game's first piece was placed at (0, 0). A hive that has drifted more
    /// than 16 cells from there is shifted back as a whole.
    pub fn layout(&self) -> Vec<Placed> {
        let grid = &self.grid;
        let cells = grid.in_play.map(|piece| grid.cell(piece));
        let anchor = cells.min_by_key(|&cell| Hex::of_cell(cell).distance(Hex { q: 0, r: 0 }));
        // The grid wraps, so coordinates spread outwards from one cell.
        let mut found = Vec::from_iter(anchor.map(|cell| (cell, Hex::of_cell(cell))));
        let mut layout = Vec::new();
        let mut explored = 0;
        while let Some(&(cell, hex)) = found.get(explored) {
            explored += 1;
            let stack = std::iter::successors(Some(grid.top(cell)), |&piece| grid.below(piece));
            layout.extend(stack.map(|piece| Placed {
                piece,
                hex,
                level: grid.level(piece),
            }));
            for (dir, hex) in Dir::ALL.into_iter().zip(hex.neighbors()) {
                if grid.site(cell).occupied().has(dir) && !found.contains(&(cell.step(dir), hex)) {
                    found.push((cell.step(dir), hex));
                }
            }
        }
        layout.sort_by_key(|placed| placed.piece);
        layout
    }
}
