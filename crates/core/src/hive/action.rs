//! A fixed numbering of moves, for the outputs of a policy.
//!
//! Training data and trained models hold these numbers, so they never change.
//! `docs/python.md` defines them.

use super::cell::Cell;
use super::dirs::Dir;
use super::piece::Pieces;
use super::spelling::{Parts, SIDES};
use super::{Board, Color, Move, Piece, Spelling};

const PIECES_OF_A_PLAYER: usize = 14;
/// What the index of a black piece exceeds that of its white twin by.
const BLACK_OFFSET: usize = Piece::SLOTS / 2;

/// The pieces of both players in Base+MLP.
pub const PIECES: usize = 2 * PIECES_OF_A_PLAYER;
/// One for each piece, reference piece and side of that, and then the pass.
pub const ACTIONS: usize = PIECES * PIECES * SIDES + 1;
const PASS: usize = ACTIONS - 1;

impl Piece {
    /// A number below [`PIECES`], with the pieces of `viewer` first.
    #[inline]
    pub fn number_for(self, viewer: Color) -> usize {
        self.index() % BLACK_OFFSET + PIECES_OF_A_PLAYER * usize::from(self.color() != viewer)
    }

    fn of_number(number: usize, viewer: Color) -> Option<Piece> {
        let color = *[viewer, viewer.other()].get(number / PIECES_OF_A_PLAYER)?;
        Piece::from_index((color.index() * BLACK_OFFSET + number % PIECES_OF_A_PLAYER) as u8)
    }
}

impl Board {
    /// The number of a legal move, below [`ACTIONS`].
    ///
    /// The reference is the neighbour with the lowest number. So when the hive is turned or
    /// mirrored, only the side changes.
    #[inline]
    pub fn action(&self, mv: Move) -> usize {
        let Some(piece) = mv.piece() else {
            return PASS;
        };
        let number = |piece: Piece| piece.number_for(self.turn());
        let parts = self.parts(piece, mv.to(), self.lowest_reference(piece, mv.to()));
        (number(piece) * PIECES + number(parts.reference)) * SIDES + parts.side_index()
    }

    /// Of the top pieces around a cell once `piece` is lifted, the one with the lowest number,
    /// and the cell's direction from it.
    #[inline]
    fn lowest_reference(&self, piece: Piece, to: Cell) -> Option<(Piece, Dir)> {
        let mut tops = self.grid.tops_around(to);
        if tops.has(piece) {
            let uncovered = self.grid.below(piece).map_or(Pieces::NONE, Pieces::one);
            tops = (tops - Pieces::one(piece)) | uncovered;
        }
        let mut own = tops & Pieces::of_color(self.turn());
        let reference = own.next().or(tops.next())?;
        Some((reference, self.grid.cell(reference).towards(to).next()?))
    }

    /// The legal move that has this number, if there is one.
    pub fn move_of_action(&self, action: usize) -> Option<Move> {
        let spelling = if action == PASS {
            Spelling::PASS
        } else {
            Spelling::new(Parts {
                piece: Piece::of_number(action / SIDES / PIECES, self.turn())?,
                reference: Piece::of_number(action / SIDES % PIECES, self.turn())?,
                side: Dir::ALL.get(action % SIDES).copied(),
            })
        };
        let mv = self.resolve(spelling).ok()?;
        (self.is_legal(mv) && self.action(mv) == action).then_some(mv)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::hive::GameType;
    use crate::seed;

    #[test]
    fn each_legal_move_has_one_action_and_a_spelling_that_leads_back_to_it() {
        let random = &mut seed::stream(1, "test", [0, 0]);
        for game_type in GameType::ALL {
            let mut board = Board::new(game_type);
            while board.ply() < 80 && board.outcome().is_none() {
                let moves = board.legal_moves();
                for &mv in &moves {
                    let spelling = board.spell(mv);
                    assert_eq!(board.resolve(spelling), Ok(mv));
                    assert_eq!(board.parse_move(&spelling.to_string()), Ok(mv));
                    assert_eq!(Spelling::from_index(spelling.index()), Some(spelling));
                    assert_eq!(board.move_of_action(board.action(mv)), Some(mv));
                }
                let legal = (0..2 * ACTIONS).filter_map(|action| board.move_of_action(action));
                assert_eq!(legal.count(), moves.len(), "{board}");
                board.play_unchecked(moves[random.random_range(0..moves.len())]);
            }
        }
    }
}
