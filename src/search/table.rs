//! What one search remembers by hash: results of subtrees, and static scores.

use super::Score;
use crate::hive::Move;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Exact,
    AtLeast,
    AtMost,
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// Wins and losses count their plies from the entry's own position.
    pub score: Score,
    pub best: Move,
    pub depth: u8,
    pub bound: Bound,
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
    hash: u64,
    search: u32,
    score: Score,
}

/// Few enough to stay in the processor's cache.
const STATICS: usize = 1 << 13;
const NO_STATIC: Static = Static {
    hash: 0,
    search: 0,
    score: Score::DRAW,
};

pub struct Table {
    slots: Vec<Slot>,
    statics: Vec<Static>,
    /// The depth of the deepest entry of the current search.
    deepest: u8,
    /// The number of the current search. Slots of any other are empty.
    search: u32,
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
        }
    }

    /// Forgets everything, nearly always without touching the slots.
    pub fn clear(&mut self) {
        if self.search == u32::MAX {
            self.slots.fill(EMPTY);
            self.statics.fill(NO_STATIC);
            self.search = 0;
        }
        self.search += 1;
        self.deepest = 0;
    }

    /// The static score of a position. Iterations and transpositions ask for a third of them again.
    #[inline]
    pub fn static_score(&mut self, hash: u64, evaluate: impl FnOnce() -> Score) -> Score {
        let known = &mut self.statics[hash as usize % STATICS];
        if known.hash != hash || known.search != self.search {
            *known = Static {
                hash,
                search: self.search,
                score: evaluate(),
            };
        }
        known.score
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<Entry> {
        let slot = &self.slots[hash as usize & (self.slots.len() - 1)];
        (slot.search == self.search && slot.check == (hash >> 32) as u32).then_some(slot.entry)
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
