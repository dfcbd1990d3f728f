//! One piece's destinations, in a form that can be counted without being listed.

use super::cell::{Cell, Cells};
use super::dirs::{Dir, Dirs};
use super::grid::Grid;
use super::nearby::Nearby;
use super::roaming::Walker;
use super::shape::Shape;
use super::target::Target;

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
                return self.flood(grid).each(visit);
            }
            let mut walker = Walker::new(self.from, grid.site(self.from).occupied().slides());
            while walker.advance(grid, self.from) != self.from {
                visit(walker.cell);
            }
        }
        self.each_off_loop(grid, visit);
    }

    /// The number of destinations, and of those that are empty cells beside `target`.
    /// `shore` is shared by all the pieces of one position, and starts as `None`.
    #[inline(always)]
    pub fn count(
        self,
        grid: &Grid,
        target: Option<Target>,
        shore: &mut Option<Cells>,
    ) -> (u32, u32) {
        let mut all = 0;
        if self.roams {
            let shape = grid.shape_without(self.from);
            if shape.has_pocket() {
                return self.count_among_pockets(grid, target, shape, shore);
            }
            all = shape.open_cells() - 1;
            self.each_off_loop(grid, |_| all += 1);
        } else {
            all += self.near.len() + self.hops.len();
            if !self.near.is_empty() {
                for dir in self.hops {
                    all -= u32::from(self.is_near(grid.landing(self.from, dir)));
                }
            }
        }
        let Some(target) = target else {
            return (all, 0);
        };
        let near = self.near_beside(grid, target.cell);
        let far = self.far_around(grid, target);
        if near.is_empty() | far.is_empty() {
            return (all, near.len() + far.len());
        }
        (all, (far | self.as_seen_from(target.cell, near)).len())
    }

    /// The directions from `target` of the empty cells beside it that are destinations.
    #[inline(always)]
    pub fn around(self, grid: &Grid, target: Target) -> Dirs {
        if self.roams && grid.shape_without(self.from).has_pocket() {
            return flooded_around(grid, &self.flood(grid), target);
        }
        self.far_around(grid, target)
            | self.as_seen_from(target.cell, self.near_beside(grid, target.cell))
    }

    /// Whether `cell` is a destination.
    #[inline(always)]
    pub fn has(self, grid: &Grid, cell: Cell) -> bool {
        self.is_near(cell)
            || { self.hops }.any(|dir| grid.landing(self.from, dir) == cell)
            || self.roams
                && self.is_open(grid, cell)
                && (!grid.shape_without(self.from).has_pocket() || self.flood(grid).has(cell))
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

    #[inline(always)]
    fn as_seen_from(self, target: Cell, near: Nearby) -> Dirs {
        near.members(self.from)
            .fold(Dirs::NONE, |dirs, (_, cell)| dirs | target.towards(cell))
    }

    /// The part of [`Reach::around`] that jumps reach, and roaming around a hive with no pocket.
    #[inline(always)]
    fn far_around(self, grid: &Grid, target: Target) -> Dirs {
        let mut found = Dirs::NONE;
        if self.roams {
            found = target.open_without(self.from);
        }
        if !self.hops.is_empty() {
            for dir in self.hops & self.from.lines_beside(target.cell) {
                found = found | target.cell.towards(grid.landing(self.from, dir));
            }
        }
        found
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

    /// [`Reach::count`] for a piece that roams, if the hive has a pocket without it.
    ///
    /// Lifting the piece joins its cell and the cells that it can slide past to whatever
    /// those led to already. For most pieces that is one and the same stretch of open
    /// cells, the `shore`, so it is walked only once.
    #[inline(never)]
    fn count_among_pockets(
        self,
        grid: &Grid,
        target: Option<Target>,
        lifted: Shape,
        shore: &mut Option<Cells>,
    ) -> (u32, u32) {
        let around = grid.site(self.from).occupied();
        let passable = !around - around.gates();
        let beside = passable.map(|dir| self.from.step(dir));
        let mut open = beside.filter(|&cell| !grid.site(cell).occupied().slides().is_empty());
        let shore = open
            .clone()
            .next()
            .map(|cell| &*shore.get_or_insert_with(|| grid.roam(cell)));
        let Some(shore) = shore.filter(|shore| open.all(|cell| shore.has(cell))) else {
            let cells = self.flood(grid);
            return (
                cells.len(),
                target.map_or(0, |target| flooded_around(grid, &cells, target).len()),
            );
        };
        let roamed = |cell| {
            self.is_open(grid, cell)
                && (shore.has(cell) || !(self.from.towards(cell) & passable).is_empty())
        };
        let mut all = shore.len() + lifted.open_cells() - grid.totals.shape.open_cells() - 1;
        let mut others = Dirs::NONE;
        Reach {
            roams: false,
            ..self
        }
        .each_off_loop(grid, |cell| {
            all += u32::from(!roamed(cell));
            others = others | target.map_or(Dirs::NONE, |target| target.cell.towards(cell));
        });
        let beside = target.map_or(0, |Target { cell, .. }| {
            let empty = !grid.site(cell).occupied();
            empty
                .filter(|&dir| others.has(dir) || roamed(cell.step(dir)))
                .count()
        });
        (all, beside as u32)
    }

    /// All destinations of a piece that roams, on a hive of any shape.
    #[inline(never)]
    fn flood(self, grid: &Grid) -> Cells {
        let mut cells = grid.roam(self.from);
        cells.remove(self.from);
        Reach {
            roams: false,
            ..self
        }
        .each_off_loop(grid, |cell| _ = cells.insert(cell));
        cells
    }
}

fn flooded_around(grid: &Grid, cells: &Cells, target: Target) -> Dirs {
    let reached = Dir::ALL.map(|dir| Dirs::one_if(cells.has(target.cell.step(dir)), dir));
    reached.into_iter().fold(Dirs::NONE, |all, one| all | one) - grid.site(target.cell).occupied()
}
