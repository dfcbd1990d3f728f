//! One piece's destinations, in a form that can be counted without being listed.

use arrayvec::ArrayVec;

use super::cell::{Cell, Cells};
use super::dirs::Dirs;
use super::grid::Grid;
use super::nearby::Nearby;

/// The destinations of the piece at `from`: the union of three parts, which may overlap.
#[derive(Clone, Copy)]
pub struct Reach {
    pub from: Cell,
    pub near: Nearby,
    /// The directions in which it can jump.
    pub hops: Dirs,
    /// Whether it can slide as far as it likes.
    pub roams: bool,
}

/// The 60 empty cells beside the longest hive, and 6 to climb onto.
type Destinations = ArrayVec<Cell, 66>;

impl Reach {
    #[inline(always)]
    pub const fn nowhere(from: Cell) -> Reach {
        Reach {
            from,
            near: Nearby::NONE,
            hops: Dirs::NONE,
            roams: false,
        }
    }

    /// Calls `visit` once for each destination.
    #[inline(always)]
    pub fn each(self, grid: &Grid, mut visit: impl FnMut(Cell)) {
        if self.roams {
            if grid.shape_without(self.from).has_pocket() {
                return self.flood(grid).into_iter().for_each(visit);
            }
            self.each_on_loop(grid, &mut visit);
        }
        self.each_off_loop(grid, visit);
    }

    /// The number of destinations, and of those that are empty cells beside `target`.
    #[inline(always)]
    pub fn count(self, grid: &Grid, target: Option<Cell>) -> (u32, u32) {
        let (mut all, mut beside) = (0, 0);
        if self.roams {
            let shape = grid.shape_without(self.from);
            let is_beside = |cell: Cell| target.is_some_and(|target| is_beside(grid, cell, target));
            if shape.has_pocket() {
                let cells = self.flood(grid);
                let beside = cells.iter().filter(|&&cell| is_beside(cell)).count();
                return (cells.len() as u32, beside as u32);
            }
            all = shape.open_cells() - 1;
            if let Some(target) = target {
                for dir in !grid.site(target).occupied() {
                    beside += u32::from(self.is_open(grid, target.step(dir)));
                }
            }
            self.each_off_loop(grid, |cell| {
                all += 1;
                beside += u32::from(is_beside(cell));
            });
            return (all, beside);
        }
        let mut hops = self.hops;
        if !self.near.is_empty() {
            for dir in self.hops {
                if self.is_near(grid.landing(self.from, dir)) {
                    hops = hops - Dirs::one(dir);
                }
            }
        }
        all = self.near.len() + hops.len();
        if let Some(target) = target {
            beside = self.near_beside(grid, target).len();
            for dir in hops & self.from.lines_beside(target) {
                beside += u32::from(!grid.landing(self.from, dir).towards(target).is_empty());
            }
        }
        (all, beside)
    }

    /// The directions from `target` of the empty cells beside it that are destinations.
    #[inline(always)]
    pub fn around(self, grid: &Grid, target: Cell) -> Dirs {
        let empty = !grid.site(target).occupied();
        let mut found = Dirs::NONE;
        if self.roams {
            if grid.shape_without(self.from).has_pocket() {
                let cells = self.flood(grid).into_iter();
                return empty & cells.fold(found, |found, cell| found | target.towards(cell));
            }
            for dir in empty {
                if self.is_open(grid, target.step(dir)) {
                    found = found.with(dir);
                }
            }
        }
        for (_, cell) in self.near_beside(grid, target).members(self.from) {
            found = found | target.towards(cell);
        }
        for dir in self.hops & self.from.lines_beside(target) {
            found = found | target.towards(grid.landing(self.from, dir));
        }
        found
    }

    /// Whether `cell` is a destination.
    #[inline(always)]
    pub fn has(self, grid: &Grid, cell: Cell) -> bool {
        self.is_near(cell)
            || { self.hops }.any(|dir| grid.landing(self.from, dir) == cell)
            || self.roams
                && self.is_open(grid, cell)
                && (!grid.shape_without(self.from).has_pocket() || self.flood(grid).contains(&cell))
    }

    #[inline(always)]
    fn is_near(self, cell: Cell) -> bool {
        !(self.near & Nearby::one(self.from, cell)).is_empty()
    }

    /// Whether `cell` is empty and could be slid into once the piece is lifted.
    #[inline(always)]
    fn is_open(self, grid: &Grid, cell: Cell) -> bool {
        grid.site(cell).is_empty() & !grid.slides_without(cell, self.from).is_empty()
    }

    #[inline(always)]
    fn near_beside(self, grid: &Grid, target: Cell) -> Nearby {
        let climbs = Nearby::neighbors(grid.site(self.from).occupied());
        (self.near & Nearby::ring(self.from, target)) - climbs
    }

    /// Walks once around a hive with no pocket, where no path forks.
    #[inline(always)]
    fn each_on_loop(self, grid: &Grid, visit: &mut impl FnMut(Cell)) {
        let mut onward = grid.site(self.from).occupied().slides();
        let mut cell = self.from;
        while let Some(dir) = onward.next() {
            let next = cell.step(dir);
            if next == self.from {
                break;
            }
            visit(next);
            onward = grid.slides_without(next, self.from) - next.towards(cell);
            cell = next;
        }
    }

    /// The destinations that roaming around a hive with no pocket does not reach.
    #[inline(always)]
    fn each_off_loop(self, grid: &Grid, mut visit: impl FnMut(Cell)) {
        for (_, cell) in self.near.members(self.from) {
            if !(self.roams && self.is_open(grid, cell)) {
                visit(cell);
            }
        }
        for dir in self.hops {
            let cell = grid.landing(self.from, dir);
            if !(self.is_near(cell) || self.roams && self.is_open(grid, cell)) {
                visit(cell);
            }
        }
    }

    /// All destinations of a piece that roams, on a hive of any shape.
    #[inline(never)]
    fn flood(self, grid: &Grid) -> Destinations {
        let mut found = Destinations::new();
        let mut known = Cells::default();
        known.insert(self.from);
        let mut explored = 0;
        let mut frontier = Some(self.from);
        while let Some(cell) = frontier {
            for dir in grid.slides_without(cell, self.from) {
                if known.insert(cell.step(dir)) {
                    found.push(cell.step(dir));
                }
            }
            frontier = found.get(explored).copied();
            explored += 1;
        }
        Reach {
            roams: false,
            ..self
        }
        .each_off_loop(grid, |cell| {
            if known.insert(cell) {
                found.push(cell);
            }
        });
        found
    }
}

#[inline(always)]
fn is_beside(grid: &Grid, cell: Cell, target: Cell) -> bool {
    grid.site(cell).is_empty() & !cell.towards(target).is_empty()
}
