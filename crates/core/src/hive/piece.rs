//! The 28 pieces, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXorAssign, Sub};
use std::{fmt, str::FromStr};

use super::cell::table;
use super::{Bug, Color};

/// One piece, such as `wA1`.
// White's pieces are 0 to 13 and Black's 16 to 29, in the order of `Bug::ALL`.
// Stored moves hold these numbers, so they never change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece(u8);

/// Text that names no piece.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a piece such as wQ or bA1")]
pub struct ParsePieceError(String);

const FIRST_OF_BUG: [u8; 8] = [0, 1, 3, 5, 8, 11, 12, 13];

const BUG_OF_PIECE: [Bug; 16] = {
    let mut bugs = [Bug::Pillbug; 16];
    let (mut piece, mut bug) = (0, 0);
    while piece < 13 {
        if piece == FIRST_OF_BUG[bug + 1] as usize {
            bug += 1;
        }
        bugs[piece] = Bug::ALL[bug];
        piece += 1;
    }
    bugs
};

impl Piece {
    /// The size of an array indexed by [`Piece::index`].
    pub(super) const SLOTS: usize = 32;

    /// The piece of this bug that is placed first.
    #[inline]
    pub(super) const fn first(color: Color, bug: Bug) -> Piece {
        Piece(color as u8 * 16 + FIRST_OF_BUG[bug.index()])
    }

    /// The piece of this bug that is placed after `earlier` others.
    #[inline]
    pub(super) const fn nth(color: Color, bug: Bug, earlier: u8) -> Piece {
        Piece(Piece::first(color, bug).0 + earlier)
    }

    #[inline]
    pub(super) const fn queen(color: Color) -> Piece {
        Piece::first(color, Bug::QueenBee)
    }

    #[inline]
    pub(super) const fn from_index(index: u8) -> Option<Piece> {
        if index < 32 && index % 16 < 14 {
            Some(Piece(index))
        } else {
            None
        }
    }

    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0 as usize % Piece::SLOTS
    }

    #[inline]
    pub const fn color(self) -> Color {
        Color::ALL[self.index() / 16]
    }

    #[inline]
    pub const fn bug(self) -> Bug {
        BUG_OF_PIECE[self.index() % 16]
    }

    /// A number below 16 that is the same for pieces of one colour and bug.
    #[inline]
    pub(super) const fn kind(self) -> usize {
        const KINDS: [u8; Piece::SLOTS] = table![0; Piece::SLOTS, |piece| (piece / 16 * 8 + BUG_OF_PIECE[piece % 16].index()) as u8];
        KINDS[self.index()] as usize % 16
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            ['w', 'b'][self.color().index()],
            self.bug().letter()
        )?;
        if self.bug().copies() > 1 {
            write!(
                f,
                "{}",
                self.0 - Piece::first(self.color(), self.bug()).0 + 1
            )?;
        }
        Ok(())
    }
}

impl fmt::Debug for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Piece {
    type Err = ParsePieceError;

    /// Reads a name in any letter case. A bug with one copy may have the number 1.
    fn from_str(text: &str) -> Result<Piece, ParsePieceError> {
        read(text.as_bytes()).ok_or_else(|| ParsePieceError(super::excerpt(text)))
    }
}

fn read(name: &[u8]) -> Option<Piece> {
    let [color, letter, number @ ..] = name else {
        return None;
    };
    let color = match color {
        b'w' | b'W' => Color::White,
        b'b' | b'B' => Color::Black,
        _ => return None,
    };
    let letter = char::from(letter.to_ascii_uppercase());
    let bug = Bug::ALL.into_iter().find(|bug| bug.letter() == letter)?;
    let copy = match number {
        [] if bug.copies() == 1 => 0,
        [digit] => digit
            .checked_sub(b'1')
            .filter(|&copy| copy < bug.copies())?,
        _ => return None,
    };
    Some(Piece::nth(color, bug, copy))
}

/// A set of pieces, which iterates in the order of their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pieces(u32);

impl Pieces {
    pub const NONE: Pieces = Pieces(0);

    /// The pieces whose number is 2 or 3.
    const LATER_COPIES: u32 = 0b110_1101_0100 * 0x1_0001;

    /// Bit `i` stands for the piece whose index is `i`.
    #[inline]
    pub const fn from_bits(bits: u32) -> Pieces {
        Pieces(bits)
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn one(piece: Piece) -> Pieces {
        Pieces(1 << piece.index())
    }

    /// `piece` alone if `wanted`, without a branch.
    #[inline]
    pub const fn one_if(wanted: bool, piece: Piece) -> Pieces {
        Pieces((wanted as u32) << piece.index())
    }

    #[inline]
    pub const fn of_color(color: Color) -> Pieces {
        Pieces(0x3fff << (16 * color.index()))
    }

    #[inline]
    pub const fn of_bug(bug: Bug) -> Pieces {
        Pieces((((1 << bug.copies()) - 1) * 0x1_0001) << FIRST_OF_BUG[bug.index()])
    }

    /// The lowest-numbered piece of each colour and bug, given that the set is a hand.
    #[inline]
    pub const fn next_of_each_bug(self) -> Pieces {
        Pieces(self.0 & !(self.0 << 1 & Pieces::LATER_COPIES))
    }

    /// The set with every piece of the same colour and bug as a member.
    #[inline]
    pub const fn with_their_copies(self) -> Pieces {
        self.with_adjacent_copies().with_adjacent_copies()
    }

    #[inline]
    const fn with_adjacent_copies(self) -> Pieces {
        Pieces(self.0 | self.0 << 1 & Pieces::LATER_COPIES | (self.0 & Pieces::LATER_COPIES) >> 1)
    }

    #[inline]
    pub const fn has(self, piece: Piece) -> bool {
        self.0 >> piece.index() & 1 != 0
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }
}

impl Iterator for Pieces {
    type Item = Piece;

    #[inline]
    fn next(&mut self) -> Option<Piece> {
        if self.0 == 0 {
            return None;
        }
        let piece = Piece(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(piece)
    }
}

impl BitAnd for Pieces {
    type Output = Pieces;

    #[inline]
    fn bitand(self, other: Pieces) -> Pieces {
        Pieces(self.0 & other.0)
    }
}

impl BitOr for Pieces {
    type Output = Pieces;

    #[inline]
    fn bitor(self, other: Pieces) -> Pieces {
        Pieces(self.0 | other.0)
    }
}

impl Sub for Pieces {
    type Output = Pieces;

    #[inline]
    fn sub(self, other: Pieces) -> Pieces {
        Pieces(self.0 & !other.0)
    }
}

impl BitOrAssign for Pieces {
    #[inline]
    fn bitor_assign(&mut self, other: Pieces) {
        self.0 |= other.0;
    }
}

impl BitXorAssign for Pieces {
    #[inline]
    fn bitxor_assign(&mut self, other: Pieces) {
        self.0 ^= other.0;
    }
}
