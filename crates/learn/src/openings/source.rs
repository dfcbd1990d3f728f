//! Deals openings to tournaments, challenges, proofs and matches.

use std::collections::HashSet;
use std::iter;
use std::ops::Range;
use std::sync::Arc;

use rand::RngExt;

use super::candidates::play_randomly;
use super::{Book, Key, Line, OpeningRecords};
use crate::hive::{Board, GameType, Move};
use crate::seed::{self, Stream};

/// The length of an opening from random play.
const RANDOM_PLIES: u32 = 6;
/// The random plies added to a line of a book that is used up.
pub(super) const VARIED_PLIES: u32 = 2;
/// After this many draws in a row that were no use, openings grow by a ply.
const MISSES_PER_PLY: usize = 64;
/// A line that gives nothing new with this many more plies is a dead end.
const MOST_EXTRA_PLIES: usize = 12;

/// What an opening is wanted for. Its position alone decides whether it serves
/// tuning, challenges or proofs, so no seed or book can make those overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Tuning,
    Challenge,
    Proof,
    /// The openings of a proof, and after them the rest of the book.
    Match,
}

impl Purpose {
    fn of(key: Key) -> Purpose {
        match key.0 % 4 {
            0 => Purpose::Proof,
            1 => Purpose::Challenge,
            _ => Purpose::Tuning,
        }
    }

    fn owns(self, key: Key) -> bool {
        match self {
            Purpose::Match => Purpose::Proof.owns(key),
            _ => self == Purpose::of(key),
        }
    }

    fn may_play(self, line: &Line) -> bool {
        self == Purpose::Match || self.owns(line.key())
    }

    fn stream_name(self) -> &'static str {
        match self {
            Purpose::Tuning => "tuning openings",
            Purpose::Challenge => "challenge openings",
            Purpose::Proof => "proof openings",
            Purpose::Match => "match openings",
        }
    }
}

/// The start of a game that is not over.
#[derive(Clone, Debug, PartialEq)]
pub struct Opening {
    pub moves: Vec<Move>,
    pub key: Key,
    /// Whether it is a line of the book, with nothing added.
    pub in_book: bool,
}

/// The openings of one run or match.
#[derive(Clone, Debug)]
pub struct Source {
    game_type: GameType,
    seed: u64,
    lines: Arc<[Line]>,
    /// A varied line stays shorter than this.
    ply_limit: u32,
}

impl Source {
    /// Deals from a book that was built or selected for `game_type`, or without
    /// one from random play.
    pub fn new(game_type: GameType, seed: u64, book: Option<&Book>) -> Source {
        Source {
            game_type,
            seed,
            lines: book.map_or(&[][..], |book| &book.lines).into(),
            ply_limit: book.and_then(|book| book.ply_limit).unwrap_or(u32::MAX),
        }
    }

    /// The openings of one `round`, such as a generation.
    pub fn series(&self, purpose: Purpose, round: u64) -> Series {
        self.weighted_series(purpose, round, &OpeningRecords::new())
    }

    /// Tuning openings in which those that have told players apart tend to come first.
    pub fn tuning_series(&self, round: u64, tallies: &OpeningRecords) -> Series {
        self.weighted_series(Purpose::Tuning, round, tallies)
    }

    /// How many lines a series takes from the book before it varies them.
    pub fn book_lines(&self, purpose: Purpose) -> Option<usize> {
        let usable = self.lines.iter().filter(|line| purpose.may_play(line));
        (!self.lines.is_empty()).then(|| usable.count())
    }

    fn weighted_series(&self, purpose: Purpose, round: u64, tallies: &OpeningRecords) -> Series {
        let mut random = seed::stream(self.seed, purpose.stream_name(), [round, 0]);
        // Sorting by exponential waiting times draws by weight, without replacement.
        let mut queue = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            if purpose.may_play(line) {
                let tally = tallies.get(&line.key()).copied().unwrap_or_default();
                let wait = -libm::log(1.0 - random.random::<f64>()) / tally.weight();
                queue.push((!purpose.owns(line.key()), wait, index));
            }
        }
        queue.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        Series {
            source: self.clone(),
            purpose,
            random,
            order: queue.into_iter().map(|(_, _, index)| index).collect(),
            dealt: 0,
            seen: HashSet::new(),
        }
    }
}

/// Endless openings, no two of them the same position: deterministic players
/// would play a repeated one the same way, and narrow an interval falsely.
#[derive(Debug)]
pub struct Series {
    source: Source,
    purpose: Purpose,
    random: Stream,
    /// Indexes of the book's lines.
    order: Vec<usize>,
    dealt: usize,
    seen: HashSet<Key>,
}

impl Series {
    pub fn draw(&mut self) -> Opening {
        let turn = self.dealt;
        self.dealt += 1;
        let lines = Arc::clone(&self.source.lines);
        if let Some(line) = self.order.get(turn).map(|&index| &lines[index]) {
            self.seen.insert(line.key());
            return Opening {
                moves: line.moves().to_vec(),
                key: line.key(),
                in_book: true,
            };
        }
        // A very small book may have no line for this purpose.
        let stem = match turn.checked_rem(self.order.len()) {
            Some(place) => Some(self.order[place]),
            None => turn.checked_rem(lines.len()),
        };
        let mut opening = stem.and_then(|index| {
            let stem = lines[index].board();
            let room = self.source.ply_limit.saturating_sub(stem.ply());
            self.vary(&stem, VARIED_PLIES..room)
        });
        loop {
            match opening {
                Some(opening) => return opening,
                None => {
                    let empty = Board::new(self.source.game_type);
                    opening = self.vary(&empty, RANDOM_PLIES..u32::MAX);
                }
            }
        }
    }

    /// Plays on from `stem` to a position that is new and of this purpose, adding as few of
    /// `plies` as it can.
    fn vary(&mut self, stem: &Board, plies: Range<u32>) -> Option<Opening> {
        let lengths = plies.take(MOST_EXTRA_PLIES);
        let mut tries = lengths.flat_map(|plies| iter::repeat_n(plies, MISSES_PER_PLY));
        tries.find_map(|plies| {
            let mut board = stem.clone();
            play_randomly(&mut board, plies, &mut self.random);
            let key = Key::of(&board);
            let usable = board.outcome().is_none() && self.purpose.owns(key);
            (usable && self.seen.insert(key)).then(|| Opening {
                moves: board.moves().collect(),
                key,
                in_book: false,
            })
        })
    }
}

impl Iterator for Series {
    type Item = Opening;

    fn next(&mut self) -> Option<Opening> {
        Some(self.draw())
    }
}
