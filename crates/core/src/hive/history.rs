//! Games that were played elsewhere. They keep to the rules, with two allowances: a queen
//! may come on a player's first turn, and a forced pass need not be written down.

use super::{Board, Bug, Color, IllegalMove, Move};

impl Board {
    /// Plays the next move of a record, after any forced passes that the record leaves out.
    /// If the move is refused, those passes stay played.
    pub fn play_recorded(&mut self, mv: Move) -> Result<(), IllegalMove> {
        // A pass thaws the piece moved last, so a player may be free again after two.
        let mut passes_left = 2;
        loop {
            match self.play(mv) {
                Err(IllegalMove::QueenTooEarly) => return self.place_early_queen(mv),
                Err(_) if passes_left > 0 && self.play(Move::PASS).is_ok() => passes_left -= 1,
                result => return result,
            }
        }
    }

    fn place_early_queen(&mut self, mv: Move) -> Result<(), IllegalMove> {
        match mv.piece() {
            Some(queen) if !self.is_spot(self.ply(), mv.to()) => {
                Err(IllegalMove::BadPlacement(queen))
            }
            _ => {
                self.play_unchecked(mv);
                Ok(())
            }
        }
    }

    /// Who plays next, once a forced pass is made.
    pub fn next_mover(&self) -> Color {
        if self.is_legal(Move::PASS) {
            self.turn().other()
        } else {
            self.turn()
        }
    }
}

/// Whether a game breaks the tournament rule, so that it can be read but not played from.
pub fn opens_with_queen(moves: impl IntoIterator<Item = Move>) -> bool {
    let mut first_turns = moves.into_iter().take(2).filter_map(Move::piece);
    first_turns.any(|piece| piece.bug() == Bug::QueenBee)
}
