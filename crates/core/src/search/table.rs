//! What a search remembers by hash: results of subtrees, and static scores.

use super::Score;
use crate::eval::Appraisal;
use crate::hive::{Attackers, Move};

/// How a stored score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

impl Bound {
    /// Of a score that a search between `alpha` and `beta` returned.
    #[inline]
    pub fn of(score: Score, alpha: Score, beta: Score) -> Bound {
        if score >= beta {
            Bound::AtLeast
        } else if score > alpha {
            Bound::Exact
        } else {
            Bound::AtMost
        }
    }
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// Wins and losses count their plies from the entry's own position.
    pub score: Score,
    pub best: Move,
    pub depth: u8,
    pub bound: Bound,
}

impl Entry {
    /// Its score at `ply`, if that makes a search between `alpha` and `beta` needless.
    #[inline]
    pub fn settles(self, ply: usize, alpha: Score, beta: Score) -> Option<Score> {
        let score = self.score.delayed(ply as i32);
        let is_enough = self.bound == Bound::Exact || self.bound == Bound::of(score, alpha, beta);
        is_enough.then_some(score)
    }
}

#[derive(Clone, Copy)]
struct Slot {
    /// The half of the hash that the index does not use.
    check: u32,
    search: u32,
    entry: Entry,
}

#[derive(Clone, Copy)]
struct Static {
    /// Mixed with the number of its search, so that no other finds it.
    hash: u64,
    appraisal: Appraisal,
}

/// Few enough to stay in the processor's cache.
const STATICS: usize = 1 << 13;
const NO_STATIC: Static = Static {
    hash: 0,
    appraisal: Appraisal {
        score: Score::DRAW,
        attackers: Attackers::NONE,
    },
};

pub struct Table {
    slots: Vec<Slot>,
    statics: Vec<Static>,
    /// The depth of the deepest entry of the current search.
    deepest: u8,
    /// The number of the current search.
    search: u32,
    /// Slots of earlier searches than this are empty.
    oldest: u32,
}

const EMPTY: Slot = Slot {
    check: 0,
    search: 0,
    entry: Entry {
        score: Score::DRAW,
        best: Move::PASS,
        depth: 0,
        bound: Bound::Exact,
    },
};

impl Table {
    pub fn new(megabytes: usize) -> Table {
        let slots = (megabytes.clamp(1, 1 << 11) << 20) / size_of::<Slot>();
        Table {
            slots: vec![EMPTY; 1 << slots.ilog2()],
            statics: vec![NO_STATIC; STATICS],
            deepest: 0,
            search: 0,
            oldest: 1,
        }
    }

    /// Forgets everything, nearly always without touching the slots.
    pub fn clear(&mut self) {
        self.age();
        self.oldest = self.search;
    }

    /// Begins a search that may read what earlier ones left, and replace any of it.
    pub fn age(&mut self) {
        if self.search == u32::MAX {
            self.slots.fill(EMPTY);
            self.statics.fill(NO_STATIC);
            (self.search, self.oldest) = (0, 1);
        }
        self.search += 1;
        self.deepest = 0;
    }

    /// The static score of a position. Iterations and transpositions ask for a third of them again.
    #[inline]
    pub fn appraisal(&mut self, hash: u64, appraise: impl FnOnce() -> Appraisal) -> Appraisal {
        let known = &mut self.statics[hash as usize % STATICS];
        let hash = hash ^ u64::from(self.search) << 32;
        if known.hash != hash {
            *known = Static {
                hash,
                appraisal: appraise(),
            };
        }
        known.appraisal
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<Entry> {
        let slot = &self.slots[hash as usize & (self.slots.len() - 1)];
        (slot.search >= self.oldest && slot.check == (hash >> 32) as u32).then_some(slot.entry)
    }

    #[inline]
    pub fn put(&mut self, hash: u64, entry: Entry) {
        let index = hash as usize & (self.slots.len() - 1);
        let slot = &mut self.slots[index];
        self.deepest = self.deepest.max(entry.depth);
        // The first test spares a shallow search the wait for a slot that is not in the cache.
        let replaces = |depth| depth <= entry.depth + 1;
        if replaces(self.deepest) || slot.search != self.search || replaces(slot.entry.depth) {
            *slot = Slot {
                check: (hash >> 32) as u32,
                search: self.search,
                entry,
            };
        }
    }
}
