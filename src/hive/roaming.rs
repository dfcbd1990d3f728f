//! Following the slides around the hive, for when an ant's cells must be visited.

use arrayvec::ArrayVec;

use super::cell::{Cell, Cells};
use super::dirs::Dirs;
use super::grid::Grid;

/// A piece on its way around one loop of slides.
pub struct Walker {
    pub cell: Cell,
    /// The slides from `cell`, but for the way back. It takes the first.
    onward: Dirs,
}

impl Walker {
    #[inline(always)]
    pub const fn new(cell: Cell, onward: Dirs) -> Walker {
        Walker { cell, onward }
    }

    /// Slides once, with the piece at `gone` lifted, and returns the new cell.
    #[inline(always)]
    pub fn advance(&mut self, grid: &Grid, gone: Cell) -> Cell {
        let (next, back) = self.cell.step_first(self.onward);
        *self = Walker {
            cell: next,
            onward: grid.slides_without(next, gone) - back,
        };
        next
    }
}

impl Grid {
    /// Every cell that the piece at `from`, which has a slide, reaches by sliding.
    #[inline(always)]
    pub fn roam(&self, from: Cell) -> Cells {
        // Most loops have no fork. Two walkers cover one in half the time, since
        // neither waits for the other's loads.
        let slides = self.site(from).occupied().slides();
        let mut walkers = [
            Walker::new(from, slides),
            Walker::new(from, slides.after_first()),
        ];
        let mut cells = Cells::default();
        while walkers[1].onward.after_first().is_empty() {
            if !cells.insert(walkers[0].advance(self, from)) {
                return cells;
            }
            if !walkers[0].onward.after_first().is_empty() {
                break;
            }
            if !cells.insert(walkers[1].advance(self, from)) {
                return cells;
            }
        }
        self.roam_forks(from)
    }

    #[inline(never)]
    fn roam_forks(&self, from: Cell) -> Cells {
        // No hive has more than 60 empty cells beside it.
        let mut pending = ArrayVec::<Cell, 64>::from_iter([from]);
        let mut cells = Cells::default();
        while let Some(cell) = pending.pop() {
            for dir in self.slides_without(cell, from) - cell.towards(from) {
                if cells.insert(cell.step(dir)) {
                    pending.push(cell.step(dir));
                }
            }
        }
        cells
    }
}
