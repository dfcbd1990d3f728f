//! Counts the leaves of the move tree, to check and to time the move generator.

use super::{Board, MoveList, cpu};

impl Board {
    /// The number of move sequences of length `depth`. A forced pass is a move, a
    /// surrounded queen ends a sequence, and repetitions are ignored.
    pub fn perft(&mut self, depth: u32) -> u64 {
        if depth == 0 {
            return 1;
        }
        if self.surrounded().is_some() {
            return 0;
        }
        let mut moves = MoveList::default();
        self.list_moves(&mut moves);
        match depth {
            1 => moves.len() as u64,
            2 => self.count_replies(&moves),
            _ => moves.iter().fold(0, |leaves, &mv| {
                self.play_unchecked(mv);
                let below = self.perft(depth - 1);
                self.undo();
                leaves + below
            }),
        }
    }

    fn count_replies(&mut self, moves: &MoveList) -> u64 {
        cpu::fastest(
            #[inline(always)]
            || {
                let mut replies = 0;
                for &mv in moves {
                    self.play_unchecked(mv);
                    if self.surrounded().is_none() {
                        replies += u64::from(self.count_moves());
                    }
                    self.undo();
                }
                replies
            },
        )
    }
}
