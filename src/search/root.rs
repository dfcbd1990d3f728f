//! Iterative deepening over the moves of the position to be played.

use std::cmp::Reverse;

use super::ordering::Ordering;
use super::table::Table;
use super::tree::{Node, Stopped, Tree};
use super::{Limits, MAX_DEPTH, MAX_QUIESCENCE, Score};
use crate::eval::Evaluator;
use crate::hive::{Board, Move, MoveList};

/// The result of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    pub best: Move,
    /// For the player to move. It is the static score if no move was searched.
    pub score: Score,
    /// The deepest iteration that was finished.
    pub depth: u8,
    pub nodes: u64,
}

/// The memory that searches use. Nothing that one search learns reaches the next,
/// so a result depends on the arguments and the size of the table alone.
pub struct Searcher {
    table: Table,
    ordering: Ordering,
    /// The root's moves, with the score and place of each in the last iteration.
    ranked: Vec<(Reverse<Score>, usize, Move)>,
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
            ranked: Vec::with_capacity(MoveList::CAPACITY),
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
        let mut moves = board.legal_moves();
        self.table.clear();
        self.ordering.clear();
        self.ordering.sort(board, &mut moves);
        let mut found = Found {
            best: *moves.first()?,
            score: evaluator.evaluate(board),
            depth: 0,
            nodes: 0,
        };
        if moves.len() == 1 {
            return Some(found);
        }
        self.ranked.clear();
        self.ranked.extend(
            moves
                .iter()
                .enumerate()
                .map(|(place, &mv)| (Reverse(Score::DRAW), place, mv)),
        );
        board.reserve(usize::from(MAX_DEPTH + MAX_QUIESCENCE));
        let mut tree = Tree {
            board,
            evaluator,
            table: &mut self.table,
            ordering: &mut self.ordering,
            stop,
            quiescence: limits.quiescence.min(MAX_QUIESCENCE),
            node_limit: limits.nodes.unwrap_or(u64::MAX),
            nodes: 0,
        };
        for depth in 1..=limits.depth.clamp(1, MAX_DEPTH) {
            self.ranked.sort_unstable();
            let mut root = Node::new(0, depth, -Score::ABOVE_ALL, Score::ABOVE_ALL);
            let finished = self
                .ranked
                .iter_mut()
                .enumerate()
                .try_for_each(|(place, ranked)| {
                    *ranked = (
                        Reverse(tree.try_move(&mut root, ranked.2)?),
                        place,
                        ranked.2,
                    );
                    Ok::<(), Stopped>(())
                });
            // The last best move is searched first, so a part of an iteration is no worse.
            if let Some(best) = root.best {
                (found.best, found.score) = (best, root.score);
            }
            if finished.is_err() {
                break;
            }
            found.depth = depth;
            if root
                .score
                .plies_to_end()
                .is_some_and(|plies| plies.abs() <= i32::from(depth))
            {
                break;
            }
        }
        found.nodes = tree.nodes;
        Some(found)
    }
}
