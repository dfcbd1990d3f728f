//! Where the pieces are, and what each cell knows of its six neighbours.

use std::hint::select_unpredictable;

use super::cell::{CELLS, Cell, table};
use super::dirs::{Dir, Dirs};
use super::nearby::Nearby;
use super::piece::Pieces;
use super::shape::Shape;
use super::{Color, Piece};

/// A cell's height, sets of directions that describe its neighbours, and the pieces on top of
/// those. Each of the two lowest quarters indexes a table, so the occupied neighbours are in both.
#[derive(Clone, Copy, Default)]
pub struct Site(u64);

const OCCUPIED: u32 = 0;
const WHITE_ON_TOP: u32 = 6;
const FILLED: u32 = 12;
const HEIGHT: u32 = 13;
const OCCUPIED_AGAIN: u32 = 16;
const WHITE_ON_GROUND: u32 = 22;
const TOPS: u32 = 32;

/// What a site adds to the shape of the hive: nothing if it is filled.
static SHAPES: [Shape; 2 << FILLED] = table![Shape::NONE; 2 << FILLED, |bits| match bits >> FILLED {
    0 => Shape::of_cell(Dirs::from_bits(bits as u32), Dirs::from_bits(bits as u32 >> WHITE_ON_TOP)),
    _ => Shape::NONE,
}];

/// Two sites beyond the grid, where pieces are when they are in hand or no part of
/// the game type. With them, [`Grid::footing`] needs no branch.
const HAND: u16 = CELLS as u16;
const BOX: u16 = HAND + 1;

/// Values of [`Grid::footing`]. Lower ones are the occupied neighbours, plus 64
/// times those with White at the bottom.
pub const IN_HAND: usize = 1 << 12;
pub const IN_BOX: usize = IN_HAND + 1;

impl Site {
    #[inline]
    pub const fn height(self) -> u32 {
        self.0 as u32 >> HEIGHT & 7
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 >> FILLED & 1 == 0
    }

    /// The neighbours that hold a piece.
    #[inline]
    pub const fn occupied(self) -> Dirs {
        Dirs::from_bits(self.0 as u32 >> OCCUPIED)
    }

    /// The occupied neighbours, plus 64 times those with White on top.
    #[inline]
    pub const fn tops(self) -> usize {
        self.0 as usize % (1 << FILLED)
    }

    /// The neighbours with `color` on top.
    #[inline]
    pub fn topped_by(self, color: Color) -> Dirs {
        let white = Dirs::from_bits(self.0 as u32 >> WHITE_ON_TOP);
        if color == Color::White {
            white
        } else {
            self.occupied() - white
        }
    }

    #[inline]
    fn shape(self) -> Shape {
        SHAPES[self.0 as usize % SHAPES.len()]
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
    sites: [Site; 2 * CELLS],
    /// A bit for each cell that is not empty.
    rows: [u32; CELLS / 32],
    /// Meaningful only where the site is not empty.
    top: [Piece; CELLS],
    /// The index of each piece's site.
    place: [u16; Piece::SLOTS],
    // Meaningful only for pieces in play, and `below` only for climbers.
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
    /// The empty grid, with `pieces` in hand.
    pub fn new(pieces: Pieces) -> Grid {
        let mut sites = [Site(0); 2 * CELLS];
        sites[usize::from(HAND)] = Site((IN_HAND as u64) << OCCUPIED_AGAIN);
        sites[usize::from(BOX)] = Site((IN_BOX as u64) << OCCUPIED_AGAIN);
        let mut place = [BOX; Piece::SLOTS];
        pieces.for_each(|piece| place[piece.index()] = HAND);
        let any = Piece::queen(Color::White);
        Grid {
            sites,
            rows: [0; CELLS / 32],
            top: [any; CELLS],
            place,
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
        Cell::from_index(self.place[piece.index()].into())
    }

    /// The index of each piece's cell, which is meaningful only for pieces in play.
    #[inline]
    pub fn places(&self) -> &[u16; Piece::SLOTS] {
        &self.place
    }

    /// The ground around any piece, as one number: see [`IN_HAND`].
    #[inline]
    pub fn footing(&self, piece: Piece) -> usize {
        let site = self.sites[usize::from(self.place[piece.index()]) % self.sites.len()];
        (site.0 as u32 >> OCCUPIED_AGAIN) as usize
    }

    #[inline]
    pub fn is_surrounded(&self, piece: Piece) -> bool {
        Dirs::from_bits(self.footing(piece) as u32) == Dirs::ALL
    }

    /// The neighbours of `cell` that hold two pieces or more.
    #[inline]
    pub fn stacked(&self, cell: Cell) -> Dirs {
        (self.tops_around(cell) & self.climbers).fold(Dirs::NONE, |stacked, climber| {
            stacked | cell.towards(self.cell(climber))
        })
    }

    /// The number of pieces under a piece in play.
    #[inline]
    pub fn level(&self, piece: Piece) -> u8 {
        self.level[piece.index()]
    }

    /// The piece on top of each occupied neighbour of `cell`.
    #[inline(always)]
    pub fn tops_around(&self, cell: Cell) -> Pieces {
        Pieces::from_bits((self.site(cell).0 >> TOPS) as u32)
    }

    /// The cells within three steps of `centre` that are not empty, and a few further ones.
    #[inline(always)]
    pub fn filled_near(&self, centre: Cell) -> Nearby {
        Nearby::of_rows(&self.rows, centre)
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
        self.place[piece.index()] = cell.index() as u16;
        self.level[piece.index()] = site.height() as u8;
        self.below[piece.index()] = self.top(cell);
        self.top[cell.index()] = piece;
        self.sites[cell.index()].0 = (site.0 + (1 << HEIGHT)) | 1 << FILLED;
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
        self.place[piece.index()] = HAND;
        self.top[cell.index()] = self.below[piece.index()];
        self.sites[cell.index()].0 -= 1 << HEIGHT | u64::from(self.level(piece) == 0) << FILLED;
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
        let mut tops = Pieces::one(piece);
        let change = if level == 0 {
            self.rows[cell.index() / 32] ^= 1 << (cell.index() % 32);
            let white = u64::from(piece.color() == Color::White);
            1 << OCCUPIED | 1 << OCCUPIED_AGAIN | white << WHITE_ON_TOP | white << WHITE_ON_GROUND
        } else {
            let below = self.below[piece.index()];
            self.covered ^= Pieces::one(below);
            self.climbers ^= Pieces::one(piece);
            tops |= Pieces::one(below);
            u64::from(below.color() != piece.color()) << WHITE_ON_TOP
        };
        let mut shape = self.totals.shape;
        for dir in Dir::ALL {
            let site = &mut self.sites[cell.step(dir).index()];
            let before = *site;
            site.0 ^= change << dir.opposite().index() | u64::from(tops.bits()) << TOPS;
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
        let mut shape = self.totals.shape + Shape::of_outline(self.site(cell).occupied());
        for dir in Dir::ALL {
            let site = self.site(cell.step(dir));
            let change = CHANGES[dir.index()][site.occupied().index()];
            shape = shape + select_unpredictable(site.is_empty(), change, Shape::NONE);
        }
        shape
    }
}
