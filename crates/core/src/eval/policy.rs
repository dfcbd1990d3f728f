//! A guess at how likely each move is to be the best, for far less than an evaluation.

use std::sync::LazyLock;

use crate::hive::{Board, MOVE_FACTS, Move, MoveFacts, Piece};

/// A weight for each fact of a move. Their sum is about the natural logarithm of the chance that
/// a search chooses the move, in hundredths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Policy(Box<[i16; Policy::WEIGHTS]>);

/// A policy looking at one position.
pub struct Opinion<'a> {
    weights: &'a [i16; Policy::WEIGHTS],
    facts: MoveFacts<'a>,
    /// The piece that was asked about last, and the sum for its start. Lists keep a piece's
    /// moves together.
    start: Option<(Piece, i32)>,
}

impl Policy {
    pub const WEIGHTS: usize = MOVE_FACTS;
    /// A weight that multiplies a chance by e.
    pub const ONE: i32 = 100;

    /// None unless there are [`Policy::WEIGHTS`] of them.
    pub fn new(weights: Vec<i16>) -> Option<Policy> {
        weights.try_into().ok().map(Policy)
    }

    /// For models that have none of their own. `weights/README.md` says where it is from.
    pub fn built_in() -> &'static Policy {
        static BUILT_IN: LazyLock<Policy> = LazyLock::new(|| {
            Policy::new(super::network::integers(include_bytes!("policy.bin")))
                .expect("the file has a weight for each fact")
        });
        &BUILT_IN
    }

    pub fn weights(&self) -> &[i16] {
        &self.0[..]
    }

    #[inline(always)]
    pub fn opinion<'a>(&'a self, board: &'a Board) -> Opinion<'a> {
        Opinion {
            weights: &self.0,
            facts: MoveFacts::new(board),
            start: None,
        }
    }
}

impl Opinion<'_> {
    /// How unlikely a legal move is: the negative of its sum.
    #[inline(always)]
    pub fn doubt(&mut self, mv: Move) -> i32 {
        let Some(piece) = mv.piece() else {
            return 0;
        };
        let mut sum = 0;
        match self.start {
            Some((known, start)) if known == piece => sum = start,
            _ => {
                self.facts
                    .of_start(piece, |fact| sum += i32::from(self.weights[fact]));
                self.start = Some((piece, sum));
            }
        }
        self.facts
            .of_end(mv, |fact| sum += i32::from(self.weights[fact]));
        -sum
    }
}
