//! What `hivetune bench` times. Everything is Base+MLP, played by `hand`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::eval::{Evaluator, FeatureSet, Weights};
use crate::hive::{Board, GameType};
use crate::search::{Limits, Searcher, samples};

/// The plies at which positions are sampled.
pub const MIDDLE: u32 = 26;
const PHASES: [(&str, u32); 3] = [("opening", 8), ("middle", MIDDLE), ("late", 56)];
const POSITIONS: usize = 8;
const GAMES: u64 = 40;
const PLY_LIMIT: u32 = 200;

#[derive(Serialize)]
pub struct Timing {
    pub name: String,
    pub value: f64,
    pub unit: &'static str,
}

pub fn all() -> Vec<Timing> {
    let mut timings = vec![perft("start", 6, &mut [Board::new(GameType::MLP)])];
    for (phase, ply) in PHASES {
        let mut boards = positions(ply);
        timings.extend([
            perft(phase, 4, &mut boards),
            evaluation(phase, &mut boards),
            search(phase, &mut boards),
        ]);
    }
    timings.extend([(1, 0), (2, 0), (2, 2)].map(|(depth, quiescence)| games(depth, quiescence)));
    timings
}

/// Positions from self-play at depth 2 that are still undecided at `ply`.
pub fn positions(ply: u32) -> Vec<Board> {
    let (mut searcher, hand) = (Searcher::new(), hand(GameType::MLP));
    let played = (0..).map(samples::opening).map(|mut board| {
        samples::play_out(
            &mut searcher,
            &mut board,
            &hand,
            Limits::depth(2, 0),
            ply + 6,
        );
        board
    });
    let rewind = |mut board: Board| {
        while board.ply() > ply {
            board.undo();
        }
        board
    };
    played
        .filter(|board| board.outcome().is_none())
        .take(POSITIONS)
        .map(rewind)
        .collect()
}

fn hand(game_type: GameType) -> Evaluator {
    Evaluator::new(&Weights::hand(FeatureSet::Mzinga), game_type)
}

/// Repeats `work`, which returns how much it did, for a moment, and returns the amount a second.
fn rate(mut work: impl FnMut() -> u64) -> f64 {
    let (started, mut done) = (Instant::now(), 0);
    while done == 0 || started.elapsed() < Duration::from_millis(400) {
        done += black_box(work());
    }
    done as f64 / started.elapsed().as_secs_f64()
}

fn perft(phase: &str, depth: u32, boards: &mut [Board]) -> Timing {
    let leaves = rate(|| boards.iter_mut().map(|board| board.perft(depth)).sum());
    Timing {
        name: format!("perft {depth}, {phase}"),
        value: leaves / 1e6,
        unit: "million leaves/s",
    }
}

/// Make, all `mzinga` metrics with their weighted sum, and undo, for every legal move.
pub fn evaluation(phase: &str, boards: &mut [Board]) -> Timing {
    let moves: Vec<_> = boards
        .iter()
        .map(|board| board.legal_moves().to_vec())
        .collect();
    let evaluators = GameType::ALL.map(hand);
    let per_second = rate(|| {
        for (board, moves) in boards.iter_mut().zip(&moves) {
            let place = GameType::ALL
                .iter()
                .position(|&game_type| game_type == board.game_type());
            let evaluator = &evaluators[place.unwrap_or_default()];
            for &mv in moves {
                board.play_unchecked(mv);
                black_box(evaluator.evaluate(board));
                board.undo();
            }
        }
        moves.iter().map(|moves| moves.len() as u64).sum()
    });
    Timing {
        name: format!("evaluation, {phase}"),
        value: 1e9 / per_second,
        unit: "ns",
    }
}

fn search(phase: &str, boards: &mut [Board]) -> Timing {
    let (mut searcher, hand) = (Searcher::new(), hand(GameType::MLP));
    let per_second = rate(|| {
        for board in boards.iter_mut() {
            black_box(searcher.search(board, &hand, Limits::depth(4, 2), &mut || false));
        }
        boards.len() as u64
    });
    Timing {
        name: format!("depth 4 q2, {phase}"),
        value: 1e3 / per_second,
        unit: "ms",
    }
}

fn games(depth: u8, quiescence: u8) -> Timing {
    let (mut searcher, hand) = (Searcher::new(), hand(GameType::MLP));
    let per_second = rate(|| {
        for mut board in (0..GAMES).map(samples::opening) {
            samples::play_out(
                &mut searcher,
                &mut board,
                &hand,
                Limits::depth(depth, quiescence),
                PLY_LIMIT,
            );
        }
        GAMES
    });
    Timing {
        name: format!("games, depth {depth} q{quiescence}"),
        value: per_second,
        unit: "games/s",
    }
}
