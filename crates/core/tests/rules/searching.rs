//! The search, against plain minimax and at its limits.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use hivetune_core::eval::{Evaluator, FeatureSet, Weights};
use hivetune_core::hive::{Board, GameType};
use hivetune_core::search::{Found, Limits, MAX_DEPTH, Searcher};

use crate::evaluation::random_weights;
use crate::plain::{Plain, destinations};
use crate::{game, random_game};

const WIN: f64 = 1e12;

/// Every move to `depth`, then standing still or every noisy move to `quiescence`.
fn minimax(board: &mut Board, evaluator: &Evaluator, depth: u8, quiescence: u8, ply: u8) -> f64 {
    if let Some(outcome) = board.outcome() {
        let sign = outcome.winner().map_or(
            0.0,
            |winner| if winner == board.turn() { 1.0 } else { -1.0 },
        );
        return sign * (WIN - f64::from(ply));
    }
    let (mut best, mut moves) = (f64::NEG_INFINITY, Vec::new());
    if depth > 0 {
        moves.extend(board.legal_moves());
    } else {
        best = evaluator.in_file_units(evaluator.evaluate(board));
        if quiescence > 0 {
            let plain = Plain::of(board);
            let all = board.legal_moves().into_iter().zip(destinations(board));
            moves.extend(
                all.filter(|&(_, (piece, to))| plain.is_noisy(board.turn(), piece, to))
                    .map(|(mv, _)| mv),
            );
        }
    }
    for mv in moves {
        board.play_unchecked(mv);
        best = best.max(-minimax(
            board,
            evaluator,
            depth.saturating_sub(1),
            quiescence - u8::from(depth == 0),
            ply + 1,
        ));
        board.undo();
    }
    best
}

fn search(board: &mut Board, evaluator: &Evaluator, limits: Limits) -> Found {
    Searcher::new()
        .search(board, evaluator, limits, &mut || false)
        .unwrap()
}

fn hand(game_type: GameType) -> Evaluator {
    Evaluator::new(&Weights::hand(FeatureSet::Mzinga), game_type)
}

#[test]
fn the_search_has_the_value_of_plain_minimax() {
    let mut compared = 0;
    for (depth, quiescence, games) in [(1, 2, 40), (2, 1, 6), (3, 0, 12), (4, 0, 2)] {
        for seed in 0..games {
            let game_type = if depth == 4 {
                GameType::BASE
            } else {
                GameType::ALL[7 - seed as usize % 8]
            };
            let set = FeatureSet::ALL[seed as usize % FeatureSet::ALL.len()].clone();
            let evaluator = Evaluator::new(&random_weights(set, seed, 1.0), game_type);
            let mut board = random_game(game_type, seed, 11 + 7 * (seed as u32 % 11), |_| {});
            if board.outcome().is_some() || board.legal_moves().len() == 1 {
                continue;
            }
            let found = search(&mut board, &evaluator, Limits::depth(depth, quiescence));
            let value = match found.score.plies_to_end() {
                Some(plies) => WIN.copysign(plies.into()) - f64::from(plies),
                None => evaluator.in_file_units(found.score),
            };
            assert_eq!(
                value,
                minimax(&mut board, &evaluator, depth, quiescence, 0),
                "depth {depth}: {board}"
            );
            board.play(found.best).unwrap();
            assert_eq!(
                value,
                -minimax(&mut board, &evaluator, depth - 1, quiescence, 1),
                "the move in {board}"
            );
            compared += 1;
        }
    }
    assert!(compared > 50, "{compared}");
}

#[test]
fn it_prefers_the_faster_win() {
    let moves = "wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wG1 -wQ;bA1 bQ-;wG2 \\wQ;bA1 wQ/;wG3 /wQ;bA2 bQ-;wG1 bA2-;bA3 bQ/;wA1 -wQ";
    let mut board = game("Base", moves);
    let found = search(&mut board, &hand(GameType::BASE), Limits::depth(5, 2));
    assert_eq!(found.score.plies_to_end(), Some(1));
    board.play(found.best).unwrap();
    assert!(board.legal_moves().is_empty());
}

#[test]
fn a_node_limit_is_never_passed() {
    let mut board = random_game(GameType::MLP, 5, 14, |_| {});
    for nodes in [0, 1, 100, 20_000] {
        let found = search(&mut board, &hand(GameType::MLP), Limits::nodes(nodes, 2));
        assert_eq!(found.nodes, nodes);
        assert!(board.is_legal(found.best));
    }
}

#[test]
fn a_stopped_search_gives_a_legal_move_and_the_board_as_it_was() {
    let mut board = random_game(GameType::MLP, 5, 14, |_| {});
    let before = board.to_string();
    let found = Searcher::new().search(
        &mut board,
        &hand(GameType::MLP),
        Limits::depth(MAX_DEPTH, 2),
        &mut || true,
    );
    assert_eq!(board.to_string(), before);
    assert!(board.is_legal(found.unwrap().best));
}

#[test]
fn nothing_carries_over_from_one_search_to_the_next() {
    let (mut used, evaluator, limits) = (Searcher::new(), hand(GameType::MLP), Limits::depth(3, 1));
    random_game(GameType::MLP, 2, 25, |board| {
        assert_eq!(
            used.search(board, &evaluator, limits, &mut || false),
            Some(search(board, &evaluator, limits))
        );
    });
}

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn the_search_does_not_allocate() {
    let (mut searcher, evaluator) = (Searcher::new(), hand(GameType::MLP));
    let mut board = random_game(GameType::MLP, 5, 14, |_| {});
    // The first search on a board makes room in its history, and measures the evaluator's swing.
    searcher.search(
        &mut board,
        &evaluator,
        Limits::depth(1, 0).selective(),
        &mut || false,
    );
    for limits in [Limits::depth(4, 2), Limits::depth(4, 2).selective()] {
        let before = ALLOCATIONS.get();
        let found = searcher
            .search(&mut board, &evaluator, limits, &mut || false)
            .unwrap();
        assert_eq!((ALLOCATIONS.get() - before, found.depth), (0, 4));
    }
}
