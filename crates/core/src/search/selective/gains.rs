//! What each move did when it was tried in other positions of this search.
//!
//! Most of a hive is the same all over a search tree, so a move tends to gain what it gained
//! in a sibling position. That is a guess at a position's score for far less than an evaluation.
//! Amounts are margins, which are hundredths of the swing.

use crate::hive::{Board, Move};

const MOVES: usize = 1 << 15;
const SETTINGS: usize = 1 << 14;
const POSITIONS: usize = 1 << 12;

const MOST_GAIN: i32 = 10_000;
const MOST_SURPRISE: i32 = 400;
const MOST_HISTORY: u16 = 2000;
/// What the rate of a move that always succeeds tends to.
const FULL_RATE: i32 = 2000;

// In 128ths, how far one result moves a running mean. A rate's grow with the depth.
const GAIN_STEP: i32 = 32;
const SURPRISE_STEP: i32 = 40;
const SUCCESS_STEP: i32 = 10;
const FAILURE_STEP: i32 = 3;

/// What is known of one move.
#[derive(Clone, Copy, Default)]
pub struct Record {
    /// What it added to the static score.
    pub gain: i16,
    /// What its searches added to that.
    pub surprise: i16,
    /// How often it has raised alpha, from −[`FULL_RATE`] for never to as much for always.
    pub rate: i16,
    /// How much work it has saved.
    pub history: u16,
    /// Of its last try.
    surroundings: u16,
    search: u16,
}

/// An amount for a hash. Like a record, it is empty unless the present search wrote it.
#[derive(Clone, Copy, Default)]
struct Noted {
    amount: i16,
    check: u16,
    search: u16,
}

pub struct Gains {
    records: Box<[Record; MOVES]>,
    /// The gains of moves in the surroundings that they had before their last.
    settings: Box<[Noted; SETTINGS]>,
    /// How far searches have found static scores to be off, by the pieces around the queens.
    corrections: Box<[Noted; POSITIONS]>,
    /// The number of the present search.
    search: u16,
}

/// A move in the position where it is about to be tried.
#[derive(Clone, Copy)]
pub struct Key {
    mv: Move,
    surroundings: u16,
}

/// How well a record's gain fits a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    Alike,
    /// Other pieces stood beside one of the move's ends.
    Elsewhere,
    Unknown,
}

impl Key {
    #[inline]
    pub fn new(board: &Board, mv: Move) -> Key {
        let surroundings = board.surroundings(mv);
        Key { mv, surroundings }
    }

    /// Its slot among the settings, and the check there.
    #[inline]
    fn setting(self) -> (usize, u16) {
        let both = u32::from(self.mv.to_bits()) << 16 | u32::from(self.surroundings);
        let mixed = both.wrapping_mul(0x9e37_79b9);
        ((mixed >> 18) as usize, (mixed >> 2) as u16)
    }
}

impl Gains {
    pub fn new() -> Gains {
        Gains {
            records: empty(),
            settings: empty(),
            corrections: empty(),
            search: 1,
        }
    }

    /// What was learnt a move ago misleads more than it helps, so every search begins with this.
    pub fn clear(&mut self) {
        match self.search.checked_add(1) {
            Some(next) => self.search = next,
            None => *self = Gains::new(),
        }
    }

    #[inline]
    pub fn guess(&self, key: Key) -> (Record, Likeness) {
        let record = self.records[slot(key.mv)];
        if record.search != self.search {
            return (Record::default(), Likeness::Unknown);
        }
        if record.surroundings == key.surroundings {
            return (record, Likeness::Alike);
        }
        let (place, check) = key.setting();
        let noted = self.settings[place];
        if (noted.check, noted.search) == (check, self.search) {
            let gain = noted.amount;
            (Record { gain, ..record }, Likeness::Alike)
        } else {
            (record, Likeness::Elsewhere)
        }
    }

    /// Notes what a move has just added to the static score.
    #[inline]
    pub fn note_gain(&mut self, key: Key, gain: i32) {
        let (record, likeness) = self.guess(key);
        let gain = gain.clamp(-MOST_GAIN, MOST_GAIN);
        let gain = match likeness {
            Likeness::Alike => towards(record.gain, gain, GAIN_STEP),
            Likeness::Elsewhere | Likeness::Unknown => gain as i16,
        };
        let ((place, check), search) = (key.setting(), self.search);
        self.settings[place] = Noted {
            amount: gain,
            check,
            search,
        };
        self.records[slot(key.mv)] = Record {
            gain,
            surroundings: key.surroundings,
            search,
            ..record
        };
    }

    /// Of a move whose gain has been noted.
    #[inline]
    pub fn record(&self, mv: Move) -> Record {
        self.records[slot(mv)]
    }

    /// Notes how the search of such a move to `depth` went.
    #[inline]
    pub fn note_search(&mut self, mv: Move, depth: i32, surprise: i32, raised_alpha: bool) {
        let record = &mut self.records[slot(mv)];
        if depth > 1 {
            let surprise = surprise.clamp(-MOST_SURPRISE, MOST_SURPRISE);
            record.surprise = towards(record.surprise, surprise, SURPRISE_STEP);
        }
        if raised_alpha {
            record.rate = towards(record.rate, FULL_RATE, SUCCESS_STEP * (depth + 1));
            record.history = (record.history + 1 + (depth * depth) as u16).min(MOST_HISTORY);
        } else {
            record.rate = towards(record.rate, -FULL_RATE, FAILURE_STEP * (depth + 1));
        }
    }

    /// Four times what to add to the position's static score.
    #[inline]
    pub fn correction(&self, board: &Board) -> i32 {
        let noted = self.corrections[board.queens_hash() % POSITIONS];
        i32::from(noted.amount) * i32::from(noted.search == self.search)
    }

    /// Notes that a search to `depth` found the corrected score to be `error` too low.
    #[inline]
    pub fn note_error(&mut self, board: &Board, depth: i32, error: i32) {
        let old = self.correction(board);
        let new = old - old / 32 + error.clamp(-200, 200) * depth.min(4) / 5;
        self.corrections[board.queens_hash() % POSITIONS] = Noted {
            amount: new.clamp(-600, 600) as i16,
            check: 0,
            search: self.search,
        };
    }
}

/// Made on the heap, since a thread's stack may be small.
fn empty<T: Clone + Default, const LEN: usize>() -> Box<[T; LEN]> {
    let table = vec![T::default(); LEN].try_into();
    table.ok().expect("the lengths agree")
}

#[inline]
fn slot(mv: Move) -> usize {
    usize::from(mv.to_bits()) % MOVES
}

/// `mean`, moved by `step` 128ths of the way to `value`.
#[inline]
fn towards(mean: i16, value: i32, step: i32) -> i16 {
    let change = ((value - i32::from(mean)) * step.min(128) + 64) >> 7;
    (i32::from(mean) + change) as i16
}
