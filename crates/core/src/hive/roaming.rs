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
    /// `from`, which has a slide, and every cell that slides lead to from there.
    /// A piece at `from` counts as lifted.
    #[inline(never)]
    pub fn roam(&self, from: Cell) -> Cells {
        let slides = self.site(from).occupied().slides();
        let mut flood = Flood {
            grid: self,
            from,
            cells: Cells::default(),
            forks: ArrayVec::new(),
        };
        flood.cells.insert(from);
        // Two walkers take half the time, since neither waits for the other's loads.
        let mut other = Walker::new(from, slides.after_first());
        let mut one = Walker::new(from, slides - other.onward);
        loop {
            if !flood.advance(&mut one) {
                match flood.forks.pop() {
                    Some(fork) => one = fork,
                    None => break,
                }
            }
            std::mem::swap(&mut one, &mut other);
        }
        loop {
            while flood.advance(&mut other) {}
            match flood.forks.pop() {
                Some(fork) => other = fork,
                None => return flood.cells,
            }
        }
    }
}

struct Flood<'a> {
    grid: &'a Grid,
    from: Cell,
    cells: Cells,
    /// Ways not yet taken. Each is from another cell, and at most 60 are beside a hive.
    forks: ArrayVec<Walker, 64>,
}

impl Flood<'_> {
    /// Returns whether the walker has come to a new cell.
    #[inline(always)]
    fn advance(&mut self, walker: &mut Walker) -> bool {
        let others = walker.onward.after_first();
        if !others.is_empty() {
            self.forks.push(Walker::new(walker.cell, others));
        }
        self.cells.insert(walker.advance(self.grid, self.from))
    }
}
