//! What each move did to the static score when it was last tried.
//!
//! Most of a hive is the same all over a search tree, so a move tends to gain what it gained
//! in a sibling position. That is a guess at a position's score for far less than an evaluation.

use crate::hive::{Board, Move};

const SLOTS: usize = 1 << 15;

#[derive(Clone, Copy, Default)]
struct Slot {
    gain: i32,
    surroundings: u16,
    /// The number of the search that wrote it. Slots of any other are empty.
    search: u16,
}

pub struct Gains {
    slots: Box<[Slot; SLOTS]>,
    search: u16,
}

/// A move in the position where it is about to be tried.
#[derive(Clone, Copy)]
pub struct Key {
    slot: u16,
    surroundings: u16,
}

#[derive(Clone, Copy)]
pub enum Guess {
    Unknown,
    /// It gained this much, but other pieces stood beside one of its ends.
    Elsewhere(i32),
    Alike(i32),
}

impl Key {
    #[inline]
    pub fn new(board: &Board, mv: Move) -> Key {
        Key {
            slot: mv.to_bits(),
            surroundings: board.surroundings(mv),
        }
    }
}

impl Gains {
    pub fn new() -> Gains {
        Gains {
            slots: Box::new([Slot::default(); SLOTS]),
            search: 1,
        }
    }

    pub fn clear(&mut self) {
        if self.search == u16::MAX {
            self.slots.fill(Slot::default());
            self.search = 0;
        }
        self.search += 1;
    }

    #[inline]
    pub fn guess(&self, key: Key) -> Guess {
        match self.slots[usize::from(key.slot) % SLOTS] {
            slot if slot.search != self.search => Guess::Unknown,
            slot if slot.surroundings != key.surroundings => Guess::Elsewhere(slot.gain),
            slot => Guess::Alike(slot.gain),
        }
    }

    #[inline]
    pub fn note(&mut self, key: Key, gain: i32) {
        let gain = match self.guess(key) {
            Guess::Alike(earlier) => earlier.midpoint(gain),
            Guess::Unknown | Guess::Elsewhere(_) => gain,
        };
        self.slots[usize::from(key.slot) % SLOTS] = Slot {
            gain,
            surroundings: key.surroundings,
            search: self.search,
        };
    }
}
