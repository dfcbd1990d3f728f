//! The static scores that one thread has found, and the sums that it finds the next ones from.

use super::line::MOST_PLIES;
use super::{Limits, Score};
use crate::eval::{Appraisal, Evaluator, Sums};
use crate::hive::{Attackers, Board};

/// Few enough to stay in the processor's cache.
const SLOTS: usize = 1 << 13;

#[derive(Clone, Copy)]
struct Slot {
    /// Mixed with the number of its search, so that no other finds it.
    hash: u64,
    appraisal: Appraisal,
}

const EMPTY: Slot = Slot {
    hash: 0,
    appraisal: Appraisal {
        score: Score::DRAW,
        attackers: Attackers::NONE,
    },
};

pub struct Statics {
    slots: Box<[Slot; SLOTS]>,
    /// How many of them the current search uses.
    used: usize,
    search: u32,
    sums: Sums,
}

impl Statics {
    pub fn new() -> Statics {
        Statics {
            slots: Box::new([EMPTY; SLOTS]),
            used: SLOTS,
            search: 0,
            sums: Sums::new(MOST_PLIES),
        }
    }

    pub fn fit_to(&mut self, limits: Limits) {
        self.used = limits.slots_of(SLOTS);
    }

    pub fn clear(&mut self) {
        if self.search == u32::MAX {
            self.slots.fill(EMPTY);
            self.search = 0;
        }
        self.search += 1;
    }

    /// Iterations and transpositions ask for a third of the positions again.
    #[inline]
    pub fn appraisal(&mut self, evaluator: &Evaluator, board: &Board, ply: usize) -> Appraisal {
        let hash = board.hash();
        let known = &mut self.slots[(hash as usize & (self.used - 1)) % SLOTS];
        let hash = hash ^ (u64::from(self.search) << 32 | 1);
        if known.hash != hash {
            *known = Slot {
                hash,
                appraisal: evaluator.appraise(board, Some((&mut self.sums, ply))),
            };
        }
        known.appraisal
    }
}
