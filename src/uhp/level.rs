//! Ten levels of strength.
//!
//! A weaker level looks less far ahead, and overlooks some of its moves, as a person does. It plays
//! the best of those that it has noticed, so its mistakes are missed chances and not random moves.

use std::{fmt, str::FromStr};

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::eval::{Evaluator, Model};
use crate::hive::{Board, Move};
use crate::search::{Extras, Found, Limits, Searcher};
use crate::seed;

/// For each level, the percentage of its moves that it notices, and the nodes that it searches.
/// `docs/results.md` has the measured steps.
const LEVELS: [(u32, u64); 10] = [
    (5, 20),
    (10, 38),
    (16, 52),
    (24, 73),
    (35, 120),
    (47, 215),
    (59, 390),
    (76, 1000),
    (92, 3600),
    (100, 16_000),
];
/// With fewer it would have no choice, and play at random.
const LEAST_NOTICED: usize = 2;
const QUIESCENCE: u8 = 2;

/// From 1 to 10. This is a stored format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Level(u8);

impl Level {
    pub const FULL: Self = Self(LEVELS.len() as u8);

    pub fn new(number: u8) -> Option<Self> {
        (1..=Self::FULL.0).contains(&number).then_some(Self(number))
    }

    pub const fn number(self) -> u8 {
        self.0
    }

    /// Of the selective search, for each move.
    pub fn nodes(self) -> u64 {
        self.row().1
    }

    fn row(self) -> (u32, u64) {
        LEVELS[usize::from(self.0) - 1]
    }

    /// The legal moves that it thinks about. The same seed and position give the same ones.
    fn noticed_moves(self, board: &Board, seed: u64) -> Vec<Move> {
        let mut random = seed::stream(seed, "level", [board.hash(), board.ply().into()]);
        // Sorted, so that the order in which moves are generated changes no game.
        let mut moves = board.legal_moves().to_vec();
        moves.sort_unstable();
        seed::shuffle(&mut moves, &mut random);
        let (percentage, _) = self.row();
        let noticed = moves
            .iter()
            .filter(|_| random.random_range(0..100) < percentage)
            .count();
        moves.truncate(noticed.max(LEAST_NOTICED));
        moves
    }

    /// As [`Searcher::search_with`], at this level.
    pub fn search(
        self,
        searcher: &mut Searcher,
        board: &mut Board,
        evaluator: &Evaluator,
        seed: u64,
        extras: Extras<'_>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Found> {
        let moves = self.noticed_moves(board, seed);
        let limits = Limits::nodes(self.nodes(), QUIESCENCE).selective();
        searcher.search_among(board, evaluator, limits, &moves, extras, stop)
    }

    /// Its move with this model. There is none if the game is over or the search was cancelled.
    pub fn reply(
        self,
        model: &Model,
        board: &Board,
        seed: u64,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Option<Move> {
        let evaluator = Evaluator::of_model(model, board.game_type());
        let (searcher, board) = (&mut Searcher::new(), &mut board.clone());
        let mut stop = || is_cancelled();
        let found = self.search(
            searcher,
            board,
            &evaluator,
            seed,
            Extras::default(),
            &mut stop,
        )?;
        (board.outcome().is_none() && !is_cancelled()).then_some(found.best)
    }
}

const EXPECTED: &str = "expected a level from 1 to 10";

impl TryFrom<u8> for Level {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        Self::new(number).ok_or(EXPECTED)
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<u8>().map_err(|_| EXPECTED)?.try_into()
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
