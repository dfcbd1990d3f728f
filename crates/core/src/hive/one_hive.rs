//! The One Hive rule: which pieces can be lifted without splitting the hive.
//!
//! A lone piece holds the hive together exactly when two of the gaps between its
//! neighbours belong to the same empty region. With no holes there is only one
//! region, so the neighbours alone decide.

use super::Piece;
use super::dirs::Dirs;
use super::grid::Grid;
use super::piece::Pieces;

impl Grid {
    /// Those of `pieces` that are in play, on top, and not holding the hive together.
    #[inline(always)]
    pub fn liftable(&self, pieces: Pieces) -> Pieces {
        let mut bridges = Pieces::NONE;
        for piece in pieces & self.in_play {
            let groups = self.site(self.cell(piece)).occupied().groups();
            bridges |= Pieces::one_if(groups > 1, piece);
        }
        self.liftable_given(pieces, bridges)
    }

    /// As [`Grid::liftable`], given the pieces whose neighbours form several groups.
    #[inline(always)]
    pub fn liftable_given(&self, pieces: Pieces, bridges: Pieces) -> Pieces {
        let on_top = (pieces & self.in_play) - self.covered;
        let bridges = (bridges & on_top) - self.climbers;
        if self.totals.holes() == 0 || bridges.is_empty() {
            on_top - bridges
        } else if self.totals.holes() == self.totals.shape.wells() {
            on_top - self.cut_among_wells(bridges)
        } else {
            on_top - (bridges & self.cut_by_search())
        }
    }

    /// When every hole is a single cell, each is a region of its own and counts as filled.
    #[inline(always)]
    fn cut_among_wells(&self, bridges: Pieces) -> Pieces {
        let mut cut = Pieces::NONE;
        for piece in bridges {
            let cell = self.cell(piece);
            let mut around = self.site(cell).occupied();
            for gap in around.gates() - around {
                if self.site(cell.step(gap)).occupied() == Dirs::ALL {
                    around = around.with(gap);
                }
            }
            cut |= Pieces::one_if(around.groups() > 1, piece);
        }
        cut
    }

    /// The top pieces of all cut cells, by a depth-first search.
    fn cut_by_search(&self) -> Pieces {
        let mut search = Search {
            grid: self,
            visited: Pieces::NONE,
            cut: Pieces::NONE,
        };
        if let Some(root) = (self.in_play - self.covered).next() {
            search.visit(root);
        }
        search.cut
    }
}

struct Search<'a> {
    grid: &'a Grid,
    visited: Pieces,
    cut: Pieces,
}

impl Search<'_> {
    /// Visits all that hangs from `piece`, and returns every piece that it touches.
    fn visit(&mut self, piece: Piece) -> Pieces {
        let earlier = self.visited;
        self.visited |= Pieces::one(piece);
        let neighbors = self.grid.tops_around(self.grid.cell(piece));
        let mut touched = neighbors;
        // The root's first branch has nothing before it to be cut from.
        let mut can_cut = !earlier.is_empty();
        while let Some(next) = (neighbors - self.visited).next() {
            let branch = self.visit(next);
            self.cut |= Pieces::one_if(can_cut && (branch & earlier).is_empty(), piece);
            touched |= branch;
            can_cut = true;
        }
        touched
    }
}
