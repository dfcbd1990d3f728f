//! The pillbug's special ability, which a mosquito beside a pillbug shares.

use super::cell::Cell;
use super::dirs::Dirs;
use super::grid::Grid;
use super::nearby::Nearby;
use super::piece::Pieces;
use super::reach::Reach;
use super::{Board, Bug, Color, Piece};

/// The throws open to one player: the pillbug's and the mosquito's.
#[derive(Clone, Copy)]
pub struct Throws([Thrower; 2]);

#[derive(Clone, Copy)]
struct Thrower {
    cell: Cell,
    victims: Pieces,
    landings: Dirs,
}

const NO_THROWER: Thrower = Thrower {
    cell: Cell::ORIGIN,
    victims: Pieces::NONE,
    landings: Dirs::NONE,
};

impl Throws {
    /// The throws that `color`, whose queen is in play, can make, the One Hive rule
    /// and the victim's being frozen aside.
    #[inline(always)]
    pub fn new(board: &Board, color: Color) -> Throws {
        Throws::with_frozen(board, color, board.frozen)
    }

    /// As [`Throws::new`], if `frozen` were the piece moved last.
    #[inline(always)]
    pub fn with_frozen(board: &Board, color: Color, frozen: Pieces) -> Throws {
        let grid = &board.grid;
        let able = grid.in_play - grid.covered - grid.climbers - frozen;
        let mut throws = Throws([NO_THROWER; 2]);
        let pillbug = Piece::first(color, Bug::Pillbug);
        if able.has(pillbug) {
            throws.0[0] = Thrower::new(board, grid.cell(pillbug));
        }
        let mosquito = Piece::first(color, Bug::Mosquito);
        let cell = grid.cell(mosquito);
        let pillbugs = grid.tops_around(cell) & Pieces::of_bug(Bug::Pillbug);
        if able.has(mosquito) & !pillbugs.is_empty() {
            throws.0[1] = Thrower::new(board, cell);
        }
        throws
    }

    /// The pieces that can be thrown.
    #[inline(always)]
    pub fn victims(&self) -> Pieces {
        self.0[0].victims | self.0[1].victims
    }

    /// Where a liftable piece can be thrown, or go by itself if it is a `mover`.
    #[inline(always)]
    pub fn reach(&self, grid: &Grid, piece: Piece, mover: bool) -> Reach {
        let from = grid.cell(piece);
        let mut reach = if mover {
            grid.reach(piece.bug(), from)
        } else {
            Reach::nowhere(from)
        };
        for thrower in &self.0 {
            if thrower.victims.has(piece) {
                reach.near |= Nearby::one(from, thrower.cell).beside(thrower.landings);
            }
        }
        reach
    }
}

impl Thrower {
    /// The victim climbs onto the thrower and down again, so two stacks bar either step.
    #[inline(always)]
    fn new(board: &Board, cell: Cell) -> Thrower {
        let grid = &board.grid;
        let (occupied, tops) = (grid.site(cell).occupied(), grid.tops_around(cell));
        let (mut landings, mut victims) = (!occupied, tops - grid.climbers);
        if (tops & grid.climbers).has_several() {
            let barred = grid.stacked(cell).gates();
            landings = landings - barred;
            for dir in barred & occupied {
                victims = victims - Pieces::one(grid.top(cell.step(dir)));
            }
        }
        if landings.is_empty() {
            victims = Pieces::NONE;
        }
        Thrower {
            cell,
            victims,
            landings,
        }
    }
}
