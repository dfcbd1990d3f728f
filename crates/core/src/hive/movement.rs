//! How each bug moves, given that it may be lifted.

use super::Bug;
use super::cell::Cell;
use super::dirs::{Dir, Dirs};
use super::grid::Grid;
use super::nearby::Nearby;
use super::piece::Pieces;
use super::reach::Reach;

impl Grid {
    /// Where the `bug` on top of `from` can go under its own power.
    #[inline(always)]
    pub fn reach(&self, bug: Bug, from: Cell) -> Reach {
        let mut reach = Reach::nowhere(from);
        match bug {
            Bug::QueenBee | Bug::Pillbug => reach.near = self.queen_bee(from),
            Bug::Spider => reach.near = self.spider(from),
            Bug::Beetle => reach.near = self.beetle(from),
            Bug::Grasshopper => reach.hops = self.grasshopper(from),
            Bug::SoldierAnt => reach.roams = self.soldier_ant(from),
            Bug::Ladybug => reach.near = self.ladybug(from),
            Bug::Mosquito => reach = self.mosquito(from),
        }
        reach
    }

    /// One slide. The pillbug walks the same way.
    #[inline(always)]
    fn queen_bee(&self, from: Cell) -> Nearby {
        Nearby::neighbors(self.site(from).occupied().slides())
    }

    /// Exactly three slides, never to a cell already visited.
    #[inline(always)]
    fn spider(&self, from: Cell) -> Nearby {
        let mut ends = Nearby::NONE;
        for first in self.site(from).occupied().slides() {
            let one = from.step(first);
            for second in self.slides_without(one, from) - one.towards(from) {
                let two = one.step(second);
                let third = self.slides_without(two, from) - two.towards(one) - two.towards(from);
                ends |= Nearby::neighbors(third).step(first).step(second);
            }
        }
        ends
    }

    /// One step, onto, along or off the top of the hive, or one slide.
    #[inline(always)]
    fn beetle(&self, from: Cell) -> Nearby {
        let site = self.site(from);
        let level = site.height() - 1;
        let around = site.occupied();
        let steps = if level == 0 {
            around | around.slides()
        } else {
            Dirs::ALL
        };
        Nearby::neighbors(steps - self.high_gates(from, level))
    }

    /// A straight jump over one or more pieces.
    #[inline(always)]
    fn grasshopper(&self, from: Cell) -> Dirs {
        self.site(from).occupied()
    }

    /// Any number of slides, if it can make the first.
    #[inline(always)]
    fn soldier_ant(&self, from: Cell) -> bool {
        !self.site(from).occupied().slides().is_empty()
    }

    /// Two steps on top of the hive and one down.
    #[inline(always)]
    fn ladybug(&self, from: Cell) -> Nearby {
        if self.climbers.has_several() {
            return self.ladybug_among_stacks(from);
        }
        let filled = self.filled_near(from);
        let first = Nearby::neighbors(self.site(from).occupied());
        let second = (first.spread() & filled) - Nearby::CENTRE;
        second.spread() - filled
    }

    /// The same where two stacks may bar a step.
    #[inline(never)]
    fn ladybug_among_stacks(&self, from: Cell) -> Nearby {
        let steps = |cell: Cell, level: u32| !self.high_gates(cell, level);
        let mut second = Nearby::NONE;
        for first in self.site(from).occupied() & steps(from, 0) {
            let cell = from.step(first);
            let site = self.site(cell);
            second |= Nearby::neighbors(site.occupied() & steps(cell, site.height())).step(first);
        }
        // The ladybug's own cell still counts as occupied, so it cannot end there.
        let mut ends = Nearby::NONE;
        for (member, cell) in (second - Nearby::CENTRE).members(from) {
            let site = self.site(cell);
            ends |= member.beside(steps(cell, site.height()) - site.occupied());
        }
        ends
    }

    /// As any bug that it touches, and as a beetle while it is on top of the hive.
    #[inline(always)]
    fn mosquito(&self, from: Cell) -> Reach {
        let mut reach = Reach::nowhere(from);
        let site = self.site(from);
        let copied = match site.height() {
            1 => self.tops_around(from),
            _ => Pieces::of_bug(Bug::Beetle),
        };
        let copies = |bug: Bug| !(copied & Pieces::of_bug(bug)).is_empty();
        if copies(Bug::SoldierAnt) {
            // An ant goes wherever the other sliders do.
            reach.roams = self.soldier_ant(from);
        } else {
            if copies(Bug::QueenBee) || copies(Bug::Pillbug) {
                reach.near |= self.queen_bee(from);
            }
            if copies(Bug::Spider) {
                reach.near |= self.spider(from);
            }
        }
        if copies(Bug::Beetle) {
            reach.near |= self.beetle(from);
        }
        if copies(Bug::Ladybug) {
            reach.near |= self.ladybug(from);
        }
        if copies(Bug::Grasshopper) {
            reach.hops = self.grasshopper(from);
        }
        reach
    }

    /// The slides from the empty cell `cell` once the piece at `gone` is lifted.
    #[inline(always)]
    pub fn slides_without(&self, cell: Cell, gone: Cell) -> Dirs {
        (self.site(cell).occupied() - cell.towards(gone)).slides()
    }

    /// Where a jump from `from` in direction `dir` lands.
    #[inline(always)]
    pub fn landing(&self, from: Cell, dir: Dir) -> Cell {
        let mut cell = from.step(dir).step(dir);
        while !self.site(cell).is_empty() {
            cell = cell.step(dir);
        }
        cell
    }

    /// The directions in which two stacks bar a climber with `level` pieces under
    /// it: both are taller than what it leaves and than what it steps onto.
    #[inline(always)]
    pub fn high_gates(&self, from: Cell, level: u32) -> Dirs {
        let mut barred = Dirs::NONE;
        if !(self.tops_around(from) & self.climbers).has_several() {
            return barred;
        }
        for dir in self.stacked(from).gates() {
            let height = |sixths| self.site(from.step(dir.turned(sixths))).height();
            if height(1).min(height(5)) > level.max(height(0)) {
                barred = barred.with(dir);
            }
        }
        barred
    }
}
