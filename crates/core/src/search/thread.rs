//! Iterative deepening on one thread, for either kind of search.

use super::exact::RootMoves;
use super::line::{Line, Lines};
use super::ordering::Ordering;
use super::proof::Goal;
use super::selective::{Gains, Selective};
use super::statics::Statics;
use super::table::Table;
use super::tree::Tree;
use super::{Found, Limits, MAX_DEPTH, MAX_QUIESCENCE, SearchKind};
use crate::eval::Evaluator;
use crate::hive::{Board, Move};

/// What all the threads of a search are given.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub evaluator: &'a Evaluator,
    pub table: &'a Table,
    pub limits: Limits,
    /// The root's moves, of which there is at least one.
    pub moves: &'a [Move],
    /// Whether other threads search them too.
    pub is_shared: bool,
}

/// The memory that one thread searches with.
pub struct Thread {
    ordering: Ordering,
    lines: Lines,
    root_moves: RootMoves,
    gains: Gains,
    statics: Statics,
}

impl Thread {
    pub fn new() -> Thread {
        Thread {
            ordering: Ordering::new(),
            lines: Lines::new(),
            root_moves: RootMoves::new(),
            gains: Gains::new(),
            statics: Statics::new(),
        }
    }

    /// Makes ready for a new search.
    pub fn begin(&mut self, remembers: bool) {
        self.ordering.clear();
        self.gains.clear();
        if !remembers {
            self.statics.clear();
        }
    }

    pub fn sort(&self, board: &Board, moves: &mut [Move]) {
        self.ordering.sort(board, moves);
    }

    pub fn search(
        &mut self,
        board: &mut Board,
        task: Task<'_>,
        mut report: Option<&mut dyn FnMut(&Found)>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Found {
        let Task { limits, moves, .. } = task;
        self.root_moves.reset(moves);
        self.statics.fit_to(limits);
        board.reserve(usize::from(MAX_DEPTH + MAX_QUIESCENCE) + 1);
        let mut tree = Tree {
            board,
            evaluator: task.evaluator,
            table: task.table,
            statics: &mut self.statics,
            ordering: &mut self.ordering,
            lines: &mut self.lines,
            stop,
            quiescence: limits.quiescence.min(MAX_QUIESCENCE),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            nodes: 0,
            root_move: moves[0],
        };
        let mut found = Found::unsearched(moves[0], tree.appraisal(0).score);
        let (last_depth, mut goals) = (limits.depth.clamp(1, MAX_DEPTH), Goal::ALL);
        for depth in 1..=last_depth {
            let last_score = found.score;
            // The last best move is searched first, so a part of an iteration is no worse.
            let iteration = match limits.kind {
                SearchKind::Exact => self.root_moves.iterate(&mut tree, depth, &mut found),
                SearchKind::Selective => {
                    let is_last = depth == last_depth;
                    match tree.prove(&mut goals, moves, depth, is_last, &mut found) {
                        Ok(false) => Selective::new(&mut tree, &mut self.gains, task.is_shared)
                            .iterate(moves, depth, &mut found),
                        proved => proved.map(drop),
                    }
                }
            };
            if iteration.is_ok() {
                found.depth = depth;
            } else if found.score.is_loss() && !last_score.is_loss() {
                // Only the moves that have been searched are known to lose.
                found.prefer(Line::of(&[tree.root_move]), last_score);
            }
            found.nodes = tree.nodes;
            if let Some(report) = &mut report {
                report(&found);
            }
            if iteration.is_err() || found.is_settled() {
                break;
            }
        }
        found
    }
}
