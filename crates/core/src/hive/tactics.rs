//! What a selective search asks of a position, besides its moves.

use super::piece::Pieces;
use super::throws::Throws;
use super::{Attackers, Board, Bug, Color, Move, MoveList, Piece, cpu};

impl Board {
    /// The occupied cells beside `color`'s queen; 0 while she is in hand.
    #[inline]
    pub fn queen_neighbors(&self, color: Color) -> u32 {
        self.queen(color)
            .map_or(0, |queen| self.grid.site(queen).occupied().len())
    }

    /// Whether the player to move has a noisy move.
    #[inline(never)]
    fn can_attack(&self) -> bool {
        let mut moves = MoveList::default();
        self.list_noisy_moves(Attackers::ANY, &mut moves);
        !moves.is_empty()
    }

    /// Whether the opponent could surround the queen of the player to move, after a pass.
    #[inline]
    pub(crate) fn is_threatened(&mut self) -> bool {
        if self.queen_neighbors(self.turn()) != 5 {
            return false;
        }
        self.play_unchecked(Move::PASS);
        let is_threatened = self.can_attack();
        self.undo();
        is_threatened
    }

    /// How many moves the player to move has.
    pub(crate) fn move_count(&self) -> usize {
        cpu::fastest(
            #[inline(always)]
            || self.count_moves() as usize,
        )
    }

    /// How many moves the opponent would have after a pass.
    pub(crate) fn replies(&mut self) -> usize {
        if self.ply() < 2 {
            return usize::MAX;
        }
        self.play_unchecked(Move::PASS);
        let replies = self.move_count();
        self.undo();
        replies
    }

    #[inline]
    pub(crate) fn moves_queen_of(&self, color: Color, mv: Move) -> bool {
        mv.piece() == Some(Piece::queen(color))
    }

    /// Whether a move is of `color`'s queen, or of a piece on the ground beside her.
    #[inline]
    pub(crate) fn leaves_queen_of(&self, color: Color, mv: Move) -> bool {
        let (Some(piece), Some(queen)) = (mv.piece(), self.queen(color)) else {
            return false;
        };
        self.moves_queen_of(color, mv) || self.in_play(piece) && self.stands_beside(piece, queen)
    }

    /// Whether an enemy pillbug or mosquito stands beside `color`'s queen.
    #[inline]
    pub(crate) fn is_queen_beside_thrower(&self, color: Color) -> bool {
        let throwers = Pieces::of_bug(Bug::Pillbug) | Pieces::of_bug(Bug::Mosquito);
        self.queen(color).is_some_and(|queen| {
            !(self.grid.tops_around(queen) & throwers & Pieces::of_color(color.other())).is_empty()
        })
    }

    /// Whether the enemy could throw `color`'s queen as things stand, were it not frozen.
    #[inline]
    pub(crate) fn may_come_to_throw(&self, color: Color) -> bool {
        let throws = Throws::with_frozen(self, color.other(), Pieces::NONE);
        throws.victims().has(Piece::queen(color))
    }

    /// A hash of whose turn it is, and of the pieces around each queen.
    #[inline]
    pub(crate) fn queens_hash(&self) -> usize {
        let ring = |color| {
            let around = self.queen(color).map(|queen| self.grid.tops_around(queen));
            u64::from(around.unwrap_or_default().bits())
        };
        // No piece has the bit of the turn.
        let all = ring(Color::White) << 32 | ring(Color::Black) | (self.turn() as u64) << 15;
        (all.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 52) as usize
    }

    #[inline]
    pub(crate) fn has_just_passed(&self) -> bool {
        self.frozen.is_empty()
    }

    /// A hash of who makes a move, where its piece comes from, and what is around both ends.
    #[inline]
    pub(crate) fn surroundings(&self, mv: Move) -> u16 {
        let Some(piece) = mv.piece() else {
            return 0;
        };
        let from = self.grid.footing(piece) | self.grid.cell(piece).index() << 13;
        let to = self.grid.site(mv.to()).tops() | self.turn().index() << 12;
        let both = (from as u64) << 13 | to as u64;
        (both.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::hive::{GameType, Piece};
    use crate::seed;

    #[test]
    fn the_attackers_have_every_noisy_move_whichever_of_like_pieces_is_where() {
        let mut noisy_moves = 0;
        for game in 0..40 {
            let mut random = seed::stream(0, "attackers", [game, 0]);
            let mut board = Board::new(GameType::MLP);
            while board.ply() < 120 && board.surrounded().is_none() {
                let (legal, mut listed) = (board.legal_moves(), MoveList::default());
                let attackers = board.measure(|_, _| {}).of_mover;
                board.list_noisy_moves(attackers, &mut listed);
                let mut expected: Vec<_> = legal
                    .iter()
                    .copied()
                    .filter(|&mv| board.is_noisy(mv))
                    .collect();
                expected.sort();
                listed.sort();
                assert_eq!(*listed, expected, "{board}");
                noisy_moves += listed.len();
                for piece in board.game_type().pieces() {
                    let first = Piece::first(piece.color(), piece.bug());
                    assert_eq!(attackers.0.has(piece), attackers.0.has(first), "{board}");
                }
                board.play_unchecked(*legal.choose(&mut random).unwrap());
            }
        }
        assert!(noisy_moves > 1000, "{noisy_moves}");
    }
}
