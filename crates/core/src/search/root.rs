//! The searcher: its memory, and the threads that share a search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::table::Table;
use super::thread::{Task, Thread};
use super::{Found, Limits, SearchKind};
use crate::eval::Evaluator;
use crate::hive::{Board, Move, MoveList};

/// The memory that searches use. Nothing that one search learns reaches the next, so with no
/// helper threads a result depends on the arguments and the size of the table alone.
pub struct Searcher {
    table: Table,
    main: Thread,
    helpers: Vec<Thread>,
}

/// What an engine or an analysis wants of a search, beyond what a game does.
#[derive(Default)]
pub struct Extras<'a> {
    /// Whether to use what earlier searches learnt. They must have had the same evaluator and
    /// quiescence, and have been exact if this one is.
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
    pub const MOST_HELPERS: usize = 255;

    /// A searcher with a table of 1 MB, which suits searches of up to a million nodes.
    pub fn new() -> Searcher {
        Searcher::with_table_megabytes(1)
    }

    /// The size is rounded down to a power of two from 1 to 2,048.
    pub fn with_table_megabytes(megabytes: usize) -> Searcher {
        Searcher {
            table: Table::new(megabytes),
            main: Thread::new(),
            helpers: Vec::new(),
        }
    }

    /// Lets so many more threads help a selective search, up to [`Searcher::MOST_HELPERS`]. Its
    /// result then depends on their timing, and its nodes are those of the calling thread.
    pub fn set_helper_threads(&mut self, helpers: usize) {
        self.helpers
            .resize_with(helpers.min(Searcher::MOST_HELPERS), Thread::new);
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
        extras: Extras<'_>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Found> {
        if extras.remembers {
            self.table.age();
        } else {
            self.table.clear();
        }
        self.table.fit_to(limits);
        self.main.begin(extras.remembers);
        self.main.sort(board, &mut legal);
        let moves = match &extras.only {
            Some(only) => std::slice::from_ref(only),
            None => &legal[..],
        };
        let first = *moves.first()?;
        if moves.len() == 1 && extras.only.is_none() {
            return Some(Found::unsearched(first, evaluator.evaluate(board)));
        }
        let task = Task {
            evaluator,
            table: &self.table,
            limits,
            moves,
            is_shared: limits.kind == SearchKind::Selective && !self.helpers.is_empty(),
        };
        if !task.is_shared {
            return Some(self.main.search(board, task, extras.report, stop));
        }
        let is_over = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            // This also ends the helpers if `stop` or `report` panics.
            let _over = SetOnDrop(is_over);
            for helper in &mut self.helpers {
                let mut board = board.clone();
                let help = move || {
                    helper.begin(extras.remembers);
                    helper.search(&mut board, task, None, &mut || is_over.load(Relaxed));
                };
                // A search goes on without a thread that the system refuses.
                _ = std::thread::Builder::new().spawn_scoped(scope, help);
            }
            Some(self.main.search(board, task, extras.report, stop))
        })
    }
}

struct SetOnDrop<'a>(&'a AtomicBool);

impl Drop for SetOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
