//! A position on the open plane, for drawing it and for comparing it with others.

use serde::{Deserialize, Serialize};

use super::cell::Cell;
use super::piece::Pieces;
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
        let Some(anchor) = anchor else {
            return Vec::new();
        };
        // The grid wraps, so coordinates spread outwards from one cell, by the top pieces.
        let mut hexes = [Hex::of_cell(anchor); Piece::SLOTS];
        let mut found = Pieces::one(grid.top(anchor));
        let mut unexplored = found;
        while let Some(top) = unexplored.next() {
            let (cell, neighbors) = (grid.cell(top), hexes[top.index()].neighbors());
            let new = grid.tops_around(cell) - found;
            for other in new {
                for dir in cell.towards(grid.cell(other)) {
                    hexes[other.index()] = neighbors[dir.index()];
                }
            }
            found |= new;
            unexplored |= new;
        }
        let mut layout = Vec::with_capacity(grid.in_play.len() as usize);
        layout.extend(grid.in_play.map(|piece| Placed {
            piece,
            hex: hexes[grid.top(grid.cell(piece)).index()],
            level: grid.level(piece),
        }));
        layout
    }
}
