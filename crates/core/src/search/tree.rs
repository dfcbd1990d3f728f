//! What both kinds of search work with as they walk the tree.

use super::Score;
use super::line::Lines;
use super::ordering::Ordering;
use super::statics::Statics;
use super::table::Table;
use crate::eval::{Appraisal, Evaluator};
use crate::hive::{Board, Move};

/// About a tenth of a millisecond of work.
const NODES_BETWEEN_POLLS: u64 = 128;

/// The node limit was reached, or the caller said to stop.
pub struct Stopped;

pub struct Tree<'a> {
    pub board: &'a mut Board,
    pub evaluator: &'a Evaluator,
    pub table: &'a Table,
    pub statics: &'a mut Statics,
    pub ordering: &'a mut Ordering,
    pub lines: &'a mut Lines,
    pub stop: &'a mut dyn FnMut() -> bool,
    pub quiescence: u8,
    pub node_limit: u64,
    pub nodes: u64,
    /// The root's move that is being searched.
    pub root_move: Move,
}

impl Tree<'_> {
    /// The static score of the position, which is `ply` plies from the root.
    #[inline]
    pub fn appraisal(&mut self, ply: usize) -> Appraisal {
        self.statics.appraisal(self.evaluator, self.board, ply)
    }

    /// Counts a position, and returns its score if the game is over there.
    #[inline]
    pub fn enter(&mut self, ply: usize) -> Result<Option<Score>, Stopped> {
        self.lines.clear(ply);
        if self.nodes >= self.node_limit {
            return Err(Stopped);
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) && (self.stop)() {
            return Err(Stopped);
        }
        Ok(self.board.outcome().map(|outcome| match outcome.winner() {
            None => Score::DRAW,
            Some(winner) if winner == self.board.turn() => Score::win_in(ply),
            Some(_) => -Score::win_in(ply),
        }))
    }
}
