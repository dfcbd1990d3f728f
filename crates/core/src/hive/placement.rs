//! Bringing a piece in from the hand: which pieces may come, and where.
//!
//! Each function takes the ply at which the placement would be made, because the
//! metrics also ask what the waiting player could do.

use super::cell::Cell;
use super::dirs::{Dir, Dirs};
use super::piece::Pieces;
use super::{Board, Color, Piece};

impl Board {
    /// The next piece of each bug in hand; but never the queen on a player's first
    /// turn, and only the queen on the fourth.
    #[inline(always)]
    pub(super) fn placeable(&self, ply: u32) -> Pieces {
        let color = Color::at(ply);
        let hand = (self.pieces & Pieces::of_color(color)) - self.grid.in_play;
        let queen = Piece::queen(color);
        match ply / 2 {
            0 => hand.next_of_each_bug() - Pieces::one(queen),
            3 if hand.has(queen) => Pieces::one(queen),
            _ => hand.next_of_each_bug(),
        }
    }

    /// Whether a piece can be placed on `cell`: after the first turns, an empty
    /// cell that touches its own colour only.
    #[inline(always)]
    pub(super) fn is_spot(&self, ply: u32, cell: Cell) -> bool {
        let site = self.grid.site(cell);
        match ply {
            0 => cell == Cell::ORIGIN,
            1 => !cell.towards(Cell::ORIGIN).is_empty(),
            _ => {
                site.is_empty()
                    & !site.occupied().is_empty()
                    & (site.topped_by(Color::at(ply)) == site.occupied())
            }
        }
    }

    #[inline(always)]
    pub(super) fn count_spots(&self, ply: u32) -> u32 {
        match ply {
            0 => 1,
            1 => 6,
            _ => self.grid.totals.shape.spots(Color::at(ply)),
        }
    }

    #[inline(always)]
    pub(super) fn each_spot(&self, ply: u32, mut visit: impl FnMut(Cell)) {
        match ply {
            0 => visit(Cell::ORIGIN),
            1 => Dir::ALL
                .into_iter()
                .for_each(|dir| visit(Cell::ORIGIN.step(dir))),
            _ => {
                let grid = &self.grid;
                for piece in (Pieces::of_color(Color::at(ply)) & grid.in_play) - grid.covered {
                    let from = grid.cell(piece);
                    for dir in !grid.site(from).occupied() {
                        // Of the pieces beside a spot, only the first reports it.
                        let cell = from.step(dir);
                        let first = grid.site(cell).occupied().next() == Some(dir.opposite());
                        if first & self.is_spot(ply, cell) {
                            visit(cell);
                        }
                    }
                }
            }
        }
    }

    /// The spots beside the enemy queen at `queen`. There are none unless she is covered,
    /// or opened the game.
    #[inline(always)]
    pub(super) fn spots_around(&self, ply: u32, queen: Cell) -> Dirs {
        if self.grid.top(queen).color() != Color::at(ply) && ply != 1 {
            return Dirs::NONE;
        }
        Dirs::ALL
            .filter(|&dir| self.is_spot(ply, queen.step(dir)))
            .fold(Dirs::NONE, Dirs::with)
    }
}
