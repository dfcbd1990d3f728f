//! Guesses at the best move, so that it is tried first.

use super::line::MOST_PLIES;
use crate::hive::{Board, Move};

const PLIES: usize = MOST_PLIES + 1;
const HISTORY_SLOTS: usize = 1 << 15;

pub struct Ordering {
    /// The latest move to refute a sibling position, by ply.
    killers: [Move; PLIES],
    /// How much work each move has saved, by its bits.
    history: Box<[u16; HISTORY_SLOTS]>,
    /// The moves with a history, which are few in a shallow search.
    rewarded: Vec<Move>,
}

impl Ordering {
    pub fn new() -> Ordering {
        Ordering {
            killers: [Move::PASS; PLIES],
            history: Box::new([0; HISTORY_SLOTS]),
            rewarded: Vec::with_capacity(HISTORY_SLOTS),
        }
    }

    pub fn clear(&mut self) {
        self.killers = [Move::PASS; PLIES];
        for mv in self.rewarded.drain(..) {
            self.history[slot(mv)] = 0;
        }
    }

    /// A move to try before any are generated. It may be illegal; a pass means none.
    #[inline]
    pub fn killer(&self, ply: usize) -> Move {
        self.killers[ply]
    }

    #[inline]
    pub fn set_killer(&mut self, mv: Move, ply: usize) {
        self.killers[ply] = mv;
    }

    /// Notes that `mv` improved on the best in a search of `depth` plies, 0 for quiescence.
    #[inline]
    pub fn reward(&mut self, mv: Move, ply: usize, depth: u8) {
        self.killers[ply] = mv;
        let history = &mut self.history[slot(mv)];
        if *history == 0 {
            self.rewarded.push(mv);
        }
        *history = history.saturating_add(1 + u16::from(depth) * u16::from(depth));
    }

    /// Orders all moves of a position: by history, then the noisy ones.
    #[inline]
    pub fn sort(&self, board: &Board, moves: &mut [Move]) {
        promote(moves, |mv| {
            2 * u32::from(self.history[slot(mv)]) + u32::from(board.is_noisy(mv))
        });
    }

    /// Orders noisy moves: the killer, then by history.
    #[inline]
    pub fn sort_noisy(&self, ply: usize, moves: &mut [Move]) {
        let killer = self.killers[ply];
        promote(moves, |mv| {
            u32::from(mv == killer) << 16 | u32::from(self.history[slot(mv)])
        });
    }
}

/// Sorts the few moves with any promise to the front, the best first.
#[inline]
fn promote(moves: &mut [Move], promise: impl Fn(Move) -> u32) {
    let mut promising = 0;
    for index in 0..moves.len() {
        let mv = moves[index];
        let own = promise(mv);
        if own > 0 {
            moves[index] = moves[promising];
            let mut place = promising;
            while place > 0 && promise(moves[place - 1]) < own {
                moves[place] = moves[place - 1];
                place -= 1;
            }
            moves[place] = mv;
            promising += 1;
        }
    }
}

#[inline]
fn slot(mv: Move) -> usize {
    usize::from(mv.to_bits()) % HISTORY_SLOTS
}
