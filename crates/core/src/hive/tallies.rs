//! The metrics, and their sums by colour and bug: the raw material of the evaluator.

use super::metrics::Activity;
use super::{Board, Bug, Color, GameType, Piece};

/// Something counted of a piece or of a player. Each is one byte of a word, so that
/// adding words adds eight metrics at once. `docs/features.md` defines them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Metric {
    // Of a piece, as Mzinga counts.
    InPlay,
    FriendlyNeighbors,
    EnemyNeighbors,
    InHand,
    Pinned,
    Covered,
    NoisyMoves,
    QuietMoves,
    // Of a piece, in the `rich` set only.
    BesideOwnQueen,
    BesideEnemyQueen,
    Locked,
    MovedLast,
    Climbing,
    CanAttack,
    Pinning,
    Closeness,
    // Of a player, in the `rich` set only.
    ThreeNeighbors,
    FourNeighbors,
    FiveNeighbors,
    FreeGuards,
    FreeBesiegers,
    OpenCells,
    UnderEnemy,
    Rescuable,
    StuckNeighbors,
    Siege,
    Spots,
    Stranded,
    Freedom,
}

const PER_WORD: usize = size_of::<u64>();
const BUGS: usize = Bug::ALL.len();
const FIRST_RICH: usize = Metric::BesideOwnQueen as usize;
const FIRST_OF_PLAYER: usize = Metric::ThreeNeighbors as usize;
const METRICS: usize = Metric::Freedom as usize + 1;
/// A word for each bug and each eight metrics of a piece. The player's words follow.
const PIECE_WORDS: usize = FIRST_OF_PLAYER / PER_WORD * BUGS;

const _: () = assert!(
    FIRST_RICH == PER_WORD,
    "Mzinga's metrics must fill one word"
);
const _: () = assert!(
    FIRST_OF_PLAYER.is_multiple_of(PER_WORD),
    "a piece's metrics must fill whole words, or the last would share one with the player's"
);

impl Metric {
    /// A word that holds `count` of this metric.
    #[inline(always)]
    pub(super) const fn times(self, count: u32) -> u64 {
        (count as u64) << (8 * self.byte())
    }

    #[inline(always)]
    pub const fn byte(self) -> usize {
        self as usize % PER_WORD
    }

    #[inline]
    pub const fn is_of_player(self) -> bool {
        self as usize >= FIRST_OF_PLAYER
    }

    /// Which of a colour's words holds this metric of `bug`. A player's metrics ignore the bug.
    #[inline(always)]
    pub const fn word(self, bug: Bug) -> usize {
        if self.is_of_player() {
            PIECE_WORDS + (self as usize - FIRST_OF_PLAYER) / PER_WORD
        } else {
            self as usize / PER_WORD * BUGS + bug.index()
        }
    }

    /// No piece or player has more.
    pub const fn most(self) -> u32 {
        match self {
            Metric::QuietMoves | Metric::Spots | Metric::Freedom | Metric::Siege => 66,
            Metric::Stranded => 14,
            Metric::FriendlyNeighbors
            | Metric::EnemyNeighbors
            | Metric::NoisyMoves
            | Metric::Closeness
            | Metric::FreeGuards
            | Metric::FreeBesiegers
            | Metric::OpenCells
            | Metric::StuckNeighbors => 6,
            _ => 1,
        }
    }
}

/// Each colour's metrics, summed by bug. Three ants have fewer than 256 moves, so
/// no sum outgrows its byte.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Tallies([[[u8; 8]; Tallies::WORDS]; 2]);

impl Tallies {
    pub const WORDS: usize = PIECE_WORDS + (METRICS - FIRST_OF_PLAYER).div_ceil(PER_WORD);
    /// The words before this hold Mzinga's metrics.
    pub const PLAIN_WORDS: usize = BUGS;

    /// The tallies with every piece pinned, which [`Tallies::measure`] starts from.
    pub fn pinned(game_type: GameType) -> Tallies {
        let mut tallies = Tallies([[[0; 8]; Tallies::WORDS]; 2]);
        game_type
            .pieces()
            .for_each(|piece| tallies.count(piece, Metric::Pinned, 1));
        tallies
    }

    /// Turns the pinned tallies of its game type into those of `board`. Without `RICH`
    /// only the plain words are measured.
    #[inline(always)]
    pub fn measure<const RICH: bool>(&mut self, board: &Board) -> Activity {
        let activity = board.measure(
            #[inline(always)]
            |piece, change| self.add(piece, 0, change),
        );
        if RICH {
            board.measure_rich(&activity, self);
        }
        activity
    }

    /// One word of a colour, indexed by [`Metric::byte`].
    #[inline(always)]
    pub fn word(&self, color: Color, word: usize) -> [u8; 8] {
        self.0[color.index()][word]
    }

    /// The bytes of all of a colour's words.
    #[inline(always)]
    pub fn counts(&self, color: Color) -> &[u8] {
        self.0[color.index()].as_flattened()
    }

    #[inline(always)]
    pub(super) fn count(&mut self, piece: Piece, metric: Metric, count: u32) {
        self.add(piece, metric.word(Bug::QueenBee), metric.times(count));
    }

    #[inline(always)]
    fn add(&mut self, piece: Piece, queens_word: usize, change: u64) {
        let word = &mut self.0[piece.color().index()][queens_word + piece.bug().index()];
        *word = u64::from_le_bytes(*word).wrapping_add(change).to_le_bytes();
    }
}
