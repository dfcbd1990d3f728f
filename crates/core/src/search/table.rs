//! What the threads of a search share: results of subtrees by hash, and who is searching what.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use super::{Limits, Score};
use crate::hive::Move;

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

    #[inline]
    fn to_bits(self) -> u64 {
        u64::from(self.score.0 as u32) << 32
            | u64::from(self.best.to_bits()) << 16
            | u64::from(self.depth) << 8
            | self.bound as u64
    }

    #[inline]
    fn from_bits(bits: u64) -> Entry {
        Entry {
            score: Score((bits >> 32) as i32),
            best: Move::from_bits((bits >> 16) as u16).unwrap_or(Move::PASS),
            depth: (bits >> 8) as u8,
            bound: match bits as u8 {
                0 => Bound::Exact,
                1 => Bound::AtLeast,
                _ => Bound::AtMost,
            },
        }
    }
}

/// Threads write the two words without a lock. The label is mixed with the entry, so words of
/// two different writes match no position.
#[derive(Default)]
#[repr(align(16))]
struct Slot {
    /// The half of the hash that the index does not use, and the number of the search.
    label: AtomicU64,
    entry: AtomicU64,
}

impl Slot {
    /// Half of the hash, the number of the search, and the entry.
    #[inline]
    fn read(&self) -> (u32, u32, u64) {
        let entry = self.entry.load(Relaxed);
        let label = self.label.load(Relaxed) ^ scatter(entry);
        ((label >> 32) as u32, label as u32, entry)
    }
}

#[inline]
fn scatter(bits: u64) -> u64 {
    bits.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Far more than there are threads times plies, so that few claims meet.
const CLAIMS: usize = 1 << 13;

pub struct Table {
    slots: Box<[Slot]>,
    /// How many of them the current search uses.
    used: usize,
    /// The moves that threads are searching just now.
    claims: Box<[AtomicU32]>,
    /// The depth of the deepest entry of the current search.
    deepest: AtomicU8,
    /// The number of the current search.
    search: u32,
    /// Slots of earlier searches than this are empty.
    oldest: u32,
}

/// A move in a position, which one thread at a time should search.
pub struct Claim<'a> {
    place: &'a AtomicU32,
    check: u32,
}

impl Table {
    pub fn new(megabytes: usize) -> Table {
        let slots = (megabytes.clamp(1, 1 << 11) << 20) / size_of::<Slot>();
        let used = 1 << slots.ilog2();
        Table {
            slots: (0..used).map(|_| Slot::default()).collect(),
            used,
            claims: (0..CLAIMS).map(|_| AtomicU32::new(0)).collect(),
            deepest: AtomicU8::new(0),
            search: 0,
            oldest: 1,
        }
    }

    pub fn fit_to(&mut self, limits: Limits) {
        self.used = limits.slots_of(self.slots.len());
    }

    /// Forgets everything, nearly always without touching the slots.
    pub fn clear(&mut self) {
        self.age();
        self.oldest = self.search;
    }

    /// Begins a search that may read what earlier ones left, and replace any of it.
    pub fn age(&mut self) {
        if self.search == u32::MAX {
            self.slots.fill_with(Slot::default);
            (self.search, self.oldest) = (0, 1);
        }
        self.search += 1;
        *self.deepest.get_mut() = 0;
    }

    #[inline]
    fn slot(&self, hash: u64) -> &Slot {
        &self.slots[hash as usize & (self.used - 1)]
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<Entry> {
        let (check, search, entry) = self.slot(hash).read();
        (check == (hash >> 32) as u32 && search >= self.oldest).then(|| Entry::from_bits(entry))
    }

    #[inline]
    pub fn put(&self, hash: u64, entry: Entry) {
        let (slot, deepest) = (self.slot(hash), self.deepest.load(Relaxed));
        if entry.depth > deepest {
            self.deepest.store(entry.depth, Relaxed);
        }
        // The first test spares a shallow search the wait for a slot that is not in the cache.
        if deepest > entry.depth + 1 {
            let (_, search, held) = slot.read();
            if search == self.search && Entry::from_bits(held).depth > entry.depth + 1 {
                return;
            }
        }
        let (label, bits) = (hash >> 32 << 32 | u64::from(self.search), entry.to_bits());
        slot.entry.store(bits, Relaxed);
        slot.label.store(label ^ scatter(bits), Relaxed);
    }

    /// None if another thread has the same claim. It lasts until it is dropped.
    #[inline]
    pub fn claim(&self, hash: u64, mv: Move) -> Option<Claim<'_>> {
        let mixed = hash ^ scatter(mv.to_bits().into());
        let (place, check) = (&self.claims[(mixed >> 32) as usize % CLAIMS], mixed as u32);
        (place.swap(check, Relaxed) != check).then(|| Claim { place, check })
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        _ = self.place.compare_exchange(self.check, 0, Relaxed, Relaxed);
    }
}
