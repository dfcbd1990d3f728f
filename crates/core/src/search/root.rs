//! Iterative deepening, for either kind of search.

use super::exact::RootMoves;
use super::line::{Line, Lines};
use super::ordering::Ordering;
use super::selective::{Gains, Selective};
use super::table::Table;
use super::tree::Tree;
use super::{Found, Limits, MAX_DEPTH, MAX_QUIESCENCE, SearchKind};
use crate::eval::Evaluator;
use crate::hive::{Board, Move, MoveList};

/// The memory that searches use. Nothing that one search learns reaches the next,
/// so a result depends on the arguments and the size of the table alone.
pub struct Searcher {
    table: Table,
    ordering: Ordering,
    lines: Lines,
    root_moves: RootMoves,
    gains: Gains,
}

/// What an engine or an analysis wants of a search, beyond what a game does.
#[derive(Default)]
pub struct Extras<'a> {
    /// Whether to use what the table holds. That must be from searches with the same evaluator
    /// and quiescence, and from exact ones if this one is.
    pub remembers: bool,
    /// The one legal move to search.
    pub only: Option<Move>,
    /// Is told the result of each iteration.
    pub report: Option<&'a mut dyn FnMut(&Found)>,
}

impl Default for Searcher {
    fn default() -> Searcher {
        Searcher::new()
    }
}

impl Searcher {
    /// A searcher with a table of 1 MB, which suits searches of up to a million nodes.
    pub fn new() -> Searcher {
        Searcher::with_table_megabytes(1)
    }

    /// The size is rounded down to a power of two from 1 to 2,048.
    pub fn with_table_megabytes(megabytes: usize) -> Searcher {
        Searcher {
            table: Table::new(megabytes),
            ordering: Ordering::new(),
            lines: Lines::new(),
            root_moves: RootMoves::new(),
            gains: Gains::new(),
        }
    }

    /// Finds the best move, and leaves the board as it was. There is none only if a
    /// queen is surrounded; an only move is returned without a search.
    ///
    /// `stop` is asked about every 0.1 ms. Once it says yes, the best move so far is returned.
    pub fn search(
        &mut self,
        board: &mut Board,
        evaluator: &Evaluator,
        limits: Limits,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Found> {
        self.search_with(board, evaluator, limits, Extras::default(), stop)
    }

    pub fn search_with(
        &mut self,
        board: &mut Board,
        evaluator: &Evaluator,
        limits: Limits,
        extras: Extras<'_>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Found> {
        let legal = board.legal_moves();
        self.search_list(board, evaluator, limits, legal, extras, stop)
    }

    /// The same for the best of some legal `moves`. There is none if there are no moves.
    pub fn search_among(
        &mut self,
        board: &mut Board,
        evaluator: &Evaluator,
        limits: Limits,
        moves: &[Move],
        extras: Extras<'_>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Found> {
        let mut list = MoveList::default();
        moves.iter().for_each(|&mv| list.push(mv));
        self.search_list(board, evaluator, limits, list, extras, stop)
    }

    fn search_list(
        &mut self,
        board: &mut Board,
        evaluator: &Evaluator,
        limits: Limits,
        mut legal: MoveList,
        mut extras: Extras<'_>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Found> {
        if extras.remembers {
            self.table.age();
        } else {
            self.table.clear();
        }
        self.gains.clear();
        self.ordering.clear();
        self.ordering.sort(board, &mut legal);
        let moves = match &extras.only {
            Some(only) => std::slice::from_ref(only),
            None => &legal[..],
        };
        let mut found = Found::unsearched(*moves.first()?, evaluator.evaluate(board));
        if moves.len() == 1 && extras.only.is_none() {
            return Some(found);
        }
        self.root_moves.reset(moves);
        board.reserve(usize::from(MAX_DEPTH + MAX_QUIESCENCE) + 1);
        let mut tree = Tree {
            board,
            evaluator,
            table: &mut self.table,
            ordering: &mut self.ordering,
            lines: &mut self.lines,
            stop,
            quiescence: limits.quiescence.min(MAX_QUIESCENCE),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            nodes: 0,
            root_move: found.best,
        };
        for depth in 1..=limits.depth.clamp(1, MAX_DEPTH) {
            let last_score = found.score;
            // The last best move is searched first, so a part of an iteration is no worse.
            let iteration = match limits.kind {
                SearchKind::Exact => self.root_moves.iterate(&mut tree, depth, &mut found),
                SearchKind::Selective => {
                    Selective::new(&mut tree, &mut self.gains).iterate(moves, depth, &mut found)
                }
            };
            if iteration.is_ok() {
                found.depth = depth;
            } else if found.score.is_loss() && !last_score.is_loss() {
                // Only the moves that have been searched are known to lose.
                found.prefer(Line::of(&[tree.root_move]), last_score);
            }
            found.nodes = tree.nodes;
            if let Some(report) = &mut extras.report {
                report(&found);
            }
            if iteration.is_err() || found.is_settled() {
                break;
            }
        }
        Some(found)
    }
}
