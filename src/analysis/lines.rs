//! The best few moves of one position, each with its score and line.
//!
//! At each depth the best move is found, then the best of the others, and so on. So all the lines
//! that are given together have one depth, and their scores can be compared.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde::Serialize;
use utoipa::ToSchema;

use super::for_white;
use crate::arena::{Search, Stopwatch};
use crate::eval::{Evaluator, Model};
use crate::hive::{Board, Move};
use crate::openings::Key;
use crate::search::{Extras, Found, Limits, Searcher};

pub const DEFAULT_LINES: usize = 3;
pub const MOST_LINES: usize = 20;
const TABLE_MEGABYTES: usize = 16;
/// After so many plies a hive is hardly ever symmetric.
const SYMMETRIC_PLIES: u32 = 8;

/// One of a position's best moves.
#[derive(Clone, Serialize, ToSchema)]
pub struct BestLine {
    pub best: String,
    /// From White's side, after this move and with best play. A forced win is the largest number
    /// there is. It is null if an engine reports none.
    pub score: Option<f64>,
    /// The move, and the play that the search expects after it.
    pub line: Vec<String>,
    pub depth: Option<u8>,
}

impl BestLine {
    /// `score` is for the player to move.
    pub fn new(board: &Board, moves: &[Move], score: Option<f64>, depth: Option<u8>) -> Self {
        let line = board.line_strings(moves);
        Self {
            best: line[0].clone(),
            score: score.map(|score| for_white(score, board.turn())),
            line,
            depth,
        }
    }
}

/// Up to `count` lines, best first. The limit is for all of them together, but depth 1 is always
/// finished. `report` is told the lines of each depth.
///
/// There are none if the game is over, and it gives `None` if it was cancelled.
pub fn best_lines(
    model: &Model,
    board: &Board,
    search: Search,
    count: usize,
    helper_threads: usize,
    is_cancelled: &dyn Fn() -> bool,
    report: &mut dyn FnMut(&[BestLine]),
) -> Option<Vec<BestLine>> {
    let (moves, mut lines) = (distinct_moves(board), Vec::new());
    let Some(limits) = search.limits().filter(|_| board.outcome().is_none()) else {
        return Some(lines);
    };
    let evaluator = Evaluator::of_model(model, board.game_type());
    let mut ranking = Ranking {
        searcher: Searcher::with_table_megabytes(TABLE_MEGABYTES),
        board: board.clone(),
        evaluator: &evaluator,
        nodes: 0,
    };
    ranking.searcher.set_helper_threads(helper_threads);
    let (began, time) = (Stopwatch::start(), search.limit.time_for_a_position());
    for depth in 1..=limits.depth {
        let mut at_depth = limits;
        (at_depth.depth, at_depth.nodes) = (depth, limits.nodes.filter(|_| depth > 1));
        let time = time.filter(|_| depth > 1);
        let stop = || is_cancelled() || time.is_some_and(|time| began.elapsed() >= time);
        let Some(found) = ranking.best(&moves, count, at_depth, &stop) else {
            break;
        };
        let line_of = |found: &Found| {
            let score = evaluator.in_file_units(found.score);
            BestLine::new(board, found.line(), Some(score), Some(depth))
        };
        lines = found.iter().map(line_of).collect();
        report(&lines);
        // A search ends early once its result is forced.
        if found.iter().all(|found| found.depth < depth) {
            break;
        }
    }
    (!is_cancelled()).then_some(lines)
}

/// The legal moves, with only one of those that lead to the same hive turned or mirrored.
fn distinct_moves(board: &Board) -> Vec<Move> {
    let mut moves = board.legal_moves().to_vec();
    if board.ply() < SYMMETRIC_PLIES {
        let (mut board, mut seen) = (board.clone(), HashSet::new());
        moves.sort_unstable();
        moves.retain(|&candidate| {
            board.play_unchecked(candidate);
            let key = Key::of(&board);
            board.undo();
            seen.insert(key)
        });
    }
    moves
}

struct Ranking<'a> {
    searcher: Searcher,
    board: Board,
    evaluator: &'a Evaluator,
    /// Of all its searches so far.
    nodes: u64,
}

impl Ranking<'_> {
    /// The best `count` of `moves` at one depth. There are none if a limit came first.
    fn best(
        &mut self,
        moves: &[Move],
        count: usize,
        limits: Limits,
        stop: &dyn Fn() -> bool,
    ) -> Option<Vec<Found>> {
        let (mut rest, mut ranked) = (moves.to_vec(), Vec::new());
        while ranked.len() < count && !rest.is_empty() {
            let mut for_this_line = limits;
            for_this_line.nodes = limits.nodes.map(|nodes| nodes.saturating_sub(self.nodes));
            let extras = Extras {
                remembers: true,
                // A move that is the only one left still needs its score.
                only: (rest.len() == 1).then_some(rest[0]),
                report: None,
            };
            let (board, evaluator) = (&mut self.board, self.evaluator);
            let found = self.searcher.search_among(
                board,
                evaluator,
                for_this_line,
                &rest,
                extras,
                &mut || stop(),
            )?;
            self.nodes += found.nodes;
            let is_out_of_nodes = limits.nodes.is_some_and(|nodes| self.nodes >= nodes);
            if found.depth < limits.depth && (is_out_of_nodes || stop()) {
                return None;
            }
            rest.retain(|&other| other != found.best);
            ranked.push(found);
        }
        // A selective search may find a later move better than it had thought.
        ranked.sort_by_key(|found| Reverse(found.score));
        Some(ranked)
    }
}
