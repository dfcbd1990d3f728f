//! UHP move strings, such as `wA1 -bQ`: a piece, and its destination as seen from another.

use super::cell::Cell;
use super::dirs::Dir;
use super::spelling::MARKS;
use super::{Board, IllegalMove, Move, ParsePieceError, Piece, excerpt};

/// Why a move string names no move on a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseMoveError {
    #[error("{0:?} is not a move such as \"wA1 -bQ\" or \"pass\"")]
    Malformed(String),
    #[error(transparent)]
    Piece(#[from] ParsePieceError),
    #[error("only the first move may leave out where {0} goes")]
    NoDestination(Piece),
    #[error("{0} is not in play, so it cannot mark a destination")]
    ReferenceInHand(Piece),
    #[error("{0} is on that cell; to climb onto it, name it with no mark")]
    Occupied(Piece),
}

/// Why a move string was not played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlayError {
    #[error(transparent)]
    Parse(#[from] ParseMoveError),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

impl Board {
    /// Reads any spelling of a move. It does not check that the move is legal.
    pub fn parse_move(&self, text: &str) -> Result<Move, ParseMoveError> {
        let mv = self.parse_recorded_move(text)?;
        if text.contains(['-', '/', '\\']) && !self.grid.site(mv.to()).is_empty() {
            return Err(ParseMoveError::Occupied(self.grid.top(mv.to())));
        }
        Ok(mv)
    }

    /// As [`Board::parse_move`], but a climb may be written as a move beside another
    /// piece. UHP forbids that; game records do it.
    pub fn parse_recorded_move(&self, text: &str) -> Result<Move, ParseMoveError> {
        let mut words = text.split_whitespace();
        let (piece, reference) = match (words.next(), words.next(), words.next()) {
            (Some(word), None, _) if word.eq_ignore_ascii_case("pass") => return Ok(Move::PASS),
            (Some(piece), reference, None) => (piece.parse()?, reference),
            _ => return Err(ParseMoveError::Malformed(excerpt(text))),
        };
        let Some(reference) = reference else {
            return match self.ply() {
                0 => Ok(Move::new(piece, Cell::ORIGIN)),
                _ => Err(ParseMoveError::NoDestination(piece)),
            };
        };
        let marked = Dir::ALL
            .into_iter()
            .zip(MARKS)
            .find_map(|(dir, (before, after))| {
                Some((
                    reference.strip_prefix(before)?.strip_suffix(after)?,
                    Some(dir),
                ))
            });
        let (name, dir) = marked.unwrap_or((reference, None));
        let reference = name.parse()?;
        if !self.in_play(reference) {
            return Err(ParseMoveError::ReferenceInHand(reference));
        }
        let cell = self.grid.cell(reference);
        Ok(Move::new(piece, dir.map_or(cell, |dir| cell.step(dir))))
    }

    /// Reads a move and plays it if it is legal.
    pub fn play_str(&mut self, text: &str) -> Result<Move, PlayError> {
        let mv = self.parse_move(text)?;
        self.play(mv)?;
        Ok(mv)
    }

    /// The text of legal moves that follow each other from this position.
    pub fn line_strings(&self, line: &[Move]) -> Vec<String> {
        let spellings = self.clone().spell_line(line.iter().copied());
        spellings.iter().map(ToString::to_string).collect()
    }

    /// The text of a move that is about to be played.
    pub fn move_string(&self, mv: Move) -> String {
        self.spell(mv).to_string()
    }
}
