//! A move as UHP spells it, in two bytes: a piece, and its destination as seen from another.

use std::fmt;

use super::cell::Cell;
use super::dirs::Dir;
use super::{Board, Move, ParseMoveError, Piece};

/// For each direction from the reference piece, the marks before and after its name.
pub(super) const MARKS: [(&str, &str); 6] = [
    ("", "-"),
    ("", "\\"),
    ("/", ""),
    ("-", ""),
    ("\\", ""),
    ("", "/"),
];

/// The six directions from a piece, and then the top of it.
pub(super) const SIDES: usize = 7;
const ON_TOP: usize = 6;

/// A move that displays as its move string, such as `wA1 -bQ`. Unlike a [`Move`], it needs no
/// board for that, and means on any board what its text would.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spelling(u16);

/// The parts of a [`Spelling`] that is no pass. The first move of a game is on top of itself.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub piece: Piece,
    pub reference: Piece,
    /// None for the top of the reference piece.
    pub side: Option<Dir>,
}

impl Parts {
    #[inline]
    pub fn side_index(self) -> usize {
        self.side.map_or(ON_TOP, Dir::index)
    }
}

impl Spelling {
    /// The size of an array indexed by [`Spelling::index`].
    pub const SLOTS: usize = Piece::SLOTS * Piece::SLOTS * SIDES + 1;
    pub const PASS: Spelling = Spelling(Spelling::SLOTS as u16 - 1);

    #[inline]
    pub(super) fn new(parts: Parts) -> Spelling {
        let pieces = parts.piece.index() * Piece::SLOTS + parts.reference.index();
        Spelling((pieces * SIDES + parts.side_index()) as u16)
    }

    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The inverse of [`Spelling::index`].
    pub fn from_index(index: usize) -> Option<Spelling> {
        let spelling = Spelling(index.try_into().ok()?);
        let is_move = index < Spelling::SLOTS && spelling.parts().is_some();
        (is_move || spelling == Spelling::PASS).then_some(spelling)
    }

    /// The piece that is placed, moved or thrown; none for a pass.
    pub fn piece(self) -> Option<Piece> {
        self.parts().map(|parts| parts.piece)
    }

    #[inline]
    pub(super) fn parts(self) -> Option<Parts> {
        let pieces = self.index() / SIDES;
        Some(Parts {
            piece: Piece::from_index((pieces / Piece::SLOTS) as u8)?,
            reference: Piece::from_index((pieces % Piece::SLOTS) as u8)?,
            side: Dir::ALL.get(self.index() % SIDES).copied(),
        })
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(Parts {
            piece,
            reference,
            side,
        }) = self.parts()
        else {
            return f.write_str("pass");
        };
        match side {
            Some(dir) => {
                let (before, after) = MARKS[dir.index()];
                write!(f, "{piece} {before}{reference}{after}")
            }
            None if piece == reference => write!(f, "{piece}"),
            None => write!(f, "{piece} {reference}"),
        }
    }
}

impl Board {
    /// Spells a move that is about to be played, never by the moving piece itself.
    #[inline]
    pub fn spell(&self, mv: Move) -> Spelling {
        match mv.piece() {
            Some(piece) => {
                let first = self.references(piece, mv.to()).next();
                Spelling::new(self.parts(piece, mv.to(), first))
            }
            None => Spelling::PASS,
        }
    }

    /// Spells legal moves that follow each other from this position.
    pub fn spell_line(mut self, line: impl IntoIterator<Item = Move>) -> Vec<Spelling> {
        let spell = |mv| {
            let spelling = self.spell(mv);
            self.play_unchecked(mv);
            spelling
        };
        line.into_iter().map(spell).collect()
    }

    /// The move that a spelling names on this board. It does not check that the move is legal.
    #[inline]
    pub fn resolve(&self, spelling: Spelling) -> Result<Move, ParseMoveError> {
        let Some(Parts {
            piece,
            reference,
            side,
        }) = spelling.parts()
        else {
            return Ok(Move::PASS);
        };
        if piece == reference && side.is_none() {
            return match self.ply() {
                0 => Ok(Move::new(piece, Cell::ORIGIN)),
                _ => Err(ParseMoveError::NoDestination(piece)),
            };
        }
        if !self.in_play(reference) {
            return Err(ParseMoveError::ReferenceInHand(reference));
        }
        let cell = self.grid.cell(reference);
        let to = side.map_or(cell, |dir| cell.step(dir));
        if side.is_some() && !self.grid.site(to).is_empty() {
            return Err(ParseMoveError::Occupied(self.grid.top(to)));
        }
        Ok(Move::new(piece, to))
    }

    /// The top pieces around a cell once `piece` is lifted, each with the cell's direction from it.
    #[inline]
    fn references(&self, piece: Piece, to: Cell) -> impl Iterator<Item = (Piece, Dir)> {
        self.grid.site(to).occupied().filter_map(move |dir| {
            let top = self.grid.top(to.step(dir));
            let reference = if top == piece {
                self.grid.below(piece)?
            } else {
                top
            };
            Some((reference, dir.opposite()))
        })
    }

    /// A climb is named by the piece below, and any other move by the piece `beside` it.
    #[inline]
    pub(super) fn parts(&self, piece: Piece, to: Cell, beside: Option<(Piece, Dir)>) -> Parts {
        let (reference, side) = match beside {
            _ if !self.grid.site(to).is_empty() => (self.grid.top(to), None),
            Some((reference, dir)) => (reference, Some(dir)),
            None => (piece, None),
        };
        Parts {
            piece,
            reference,
            side,
        }
    }
}
