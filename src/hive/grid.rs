//! Where the pieces are, and what each cell knows of its six neighbours.

use super::cell::{CELLS, Cell, table};
use super::dirs::{Dir, Dirs};
use super::piece::Pieces;
use super::shape::Shape;
use super::{Color, Piece};

/// A cell's height, and four sets of directions that describe its neighbours.
#[derive(Clone, Copy, Default)]
pub struct Site(u32);

const OCCUPIED: u32 = 0;
const WHITE_ON_TOP: u32 = 6;
const HEIGHT: u32 = 12;
const WHITE_ON_GROUND: u32 = 16;
const STACKED: u32 = 24;

/// Indexed by the low bits of an empty site. The last entry serves occupied ones.
static SHAPES: [Shape; 4097] = table![Shape::NONE; 4097, |bits| Shape::of_cell(
    Dirs::from_bits(bits as u32),
    Dirs::from_bits(bits as u32 >> WHITE_ON_TOP)
)];

impl Site {
    #[inline]
    pub const fn height(self) -> u32 {
        self.0 >> HEIGHT & 7
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.height() == 0
    }

    /// The neighbours that hold a piece.
    #[inline]
    pub const fn occupied(self) -> Dirs {
        Dirs::from_bits(self.0 >> OCCUPIED)
    }

    /// The neighbours that hold two pieces or more.
    #[inline]
    pub const fn stacked(self) -> Dirs {
        Dirs::from_bits(self.0 >> STACKED)
    }

    /// The neighbours with `color` on top.
    #[inline]
    pub fn topped_by(self, color: Color) -> Dirs {
        let white = Dirs::from_bits(self.0 >> WHITE_ON_TOP);
        if color == Color::White {
            white
        } else {
            self.occupied() - white
        }
    }

    /// The neighbours with White at the bottom.
    #[inline]
    pub const fn white_on_ground(self) -> Dirs {
        Dirs::from_bits(self.0 >> WHITE_ON_GROUND)
    }

    #[inline]
    fn shape(self) -> Shape {
        SHAPES[(self.0 as usize & 0x7fff).min(4096)]
    }
}

/// The running totals of a grid. Undoing a move puts back a copy of them.
#[derive(Clone, Copy)]
pub struct Totals {
    pub shape: Shape,
    /// Cells − touching pairs + touching triples, which is 1 − holes for one hive.
    euler: i32,
}

impl Totals {
    #[inline]
    pub const fn holes(self) -> u32 {
        (1 - self.euler) as u32
    }
}

#[derive(Clone)]
pub struct Grid {
    sites: [Site; CELLS],
    /// Meaningful only where the site is not empty.
    top: [Piece; CELLS],
    // These three are meaningful only for pieces in play, `below` only for climbers.
    cell: [Cell; Piece::SLOTS],
    level: [u8; Piece::SLOTS],
    below: [Piece; Piece::SLOTS],
    pub in_play: Pieces,
    /// Pieces under another.
    pub covered: Pieces,
    /// Pieces on top of another.
    pub climbers: Pieces,
    pub totals: Totals,
}

impl Grid {
    pub fn new() -> Grid {
        let any = Piece::queen(Color::White);
        Grid {
            sites: [Site(0); CELLS],
            top: [any; CELLS],
            cell: [Cell::ORIGIN; Piece::SLOTS],
            level: [0; Piece::SLOTS],
            below: [any; Piece::SLOTS],
            in_play: Pieces::NONE,
            covered: Pieces::NONE,
            climbers: Pieces::NONE,
            totals: Totals {
                shape: Shape::NONE,
                euler: 0,
            },
        }
    }

    #[inline]
    pub fn site(&self, cell: Cell) -> Site {
        self.sites[cell.index()]
    }

    /// The piece on top of an occupied cell.
    #[inline]
    pub fn top(&self, cell: Cell) -> Piece {
        self.top[cell.index()]
    }

    /// The cell of a piece in play.
    #[inline]
    pub fn cell(&self, piece: Piece) -> Cell {
        self.cell[piece.index()]
    }

    /// The number of pieces under a piece in play.
    #[inline]
    pub fn level(&self, piece: Piece) -> u8 {
        self.level[piece.index()]
    }

    /// The piece right under `piece`.
    pub fn below(&self, piece: Piece) -> Option<Piece> {
        self.climbers.has(piece).then(|| self.below[piece.index()])
    }

    /// Puts a piece that is off the grid on top of `cell`.
    /// Without `TOTALS`, the caller must put the totals right.
    #[inline(always)]
    pub fn put<const TOTALS: bool>(&mut self, piece: Piece, cell: Cell) {
        let site = self.site(cell);
        self.cell[piece.index()] = cell;
        self.level[piece.index()] = site.height() as u8;
        self.below[piece.index()] = self.top(cell);
        self.top[cell.index()] = piece;
        self.sites[cell.index()].0 += 1 << HEIGHT;
        if TOTALS && site.is_empty() {
            self.totals.shape = self.totals.shape - site.shape();
            self.totals.euler += 1 - i32::from(site.occupied().groups());
        }
        self.toggle::<TOTALS>(piece, cell, site.height());
    }

    /// Takes an uncovered piece off the grid. `TOTALS` is as for [`Grid::put`].
    #[inline(always)]
    pub fn lift<const TOTALS: bool>(&mut self, piece: Piece) {
        let cell = self.cell(piece);
        self.top[cell.index()] = self.below[piece.index()];
        self.sites[cell.index()].0 -= 1 << HEIGHT;
        let site = self.site(cell);
        if TOTALS && site.is_empty() {
            self.totals.shape = self.totals.shape + site.shape();
            self.totals.euler -= 1 - i32::from(site.occupied().groups());
        }
        self.toggle::<TOTALS>(piece, cell, site.height());
    }

    /// The part of putting and lifting that is its own inverse.
    #[inline(always)]
    fn toggle<const TOTALS: bool>(&mut self, piece: Piece, cell: Cell, level: u32) {
        self.in_play ^= Pieces::one(piece);
        let change = if level == 0 {
            let white = u32::from(piece.color() == Color::White);
            1 << OCCUPIED | white << WHITE_ON_TOP | white << WHITE_ON_GROUND
        } else {
            let below = self.below[piece.index()];
            self.covered ^= Pieces::one(below);
            self.climbers ^= Pieces::one(piece);
            u32::from(below.color() != piece.color()) << WHITE_ON_TOP
                | u32::from(level == 1) << STACKED
        };
        let mut shape = self.totals.shape;
        for dir in Dir::ALL {
            let site = &mut self.sites[cell.step(dir).index()];
            let before = *site;
            site.0 ^= change << dir.opposite().index();
            if TOTALS {
                shape = shape + site.shape() - before.shape();
            }
        }
        self.totals.shape = shape;
    }

    /// The shape with the open cells and pockets that there would be without the
    /// lone piece at `cell`.
    #[inline(always)]
    pub fn shape_without(&self, cell: Cell) -> Shape {
        /// By direction and by a neighbour's own neighbours: its change when `cell` empties.
        static CHANGES: [[Shape; 64]; 6] = table![[Shape::NONE; 64]; 6, |dir| table![
            Shape::NONE; 64, |bits| Shape::change_of_outline(
                Dirs::from_bits(bits as u32),
                Dir::ALL[dir].opposite()
            )
        ]];
        let around = self.site(cell).occupied();
        let mut shape = self.totals.shape + Shape::of_outline(around);
        for dir in Dir::ALL {
            // An occupied neighbour reads entry 0, which is no change.
            let keep = if around.has(dir) {
                Dirs::NONE
            } else {
                Dirs::ALL
            };
            shape =
                shape + CHANGES[dir.index()][(self.site(cell.step(dir)).occupied() & keep).index()];
        }
        shape
    }
}
