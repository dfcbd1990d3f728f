//! Criterion benchmarks of the engine: `cargo bench`. Everything is Base+MLP, played by `hand`.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use hivetune::eval::{Evaluator, FeatureSet, Weights};
use hivetune::hive::{Board, GameType};
use hivetune::search::{Limits, Searcher};

const OPENING: &str = r"Base+MLP;InProgress;White[3];wL;bG1 wL-;wM \wL;bP bG1\";

fn hand() -> Evaluator {
    Evaluator::new(&Weights::hand(FeatureSet::Mzinga), GameType::MLP)
}

/// The game from [`OPENING`], up to `plies`.
fn self_play(searcher: &mut Searcher, limits: Limits, plies: u32) -> Board {
    let (mut board, hand): (Board, _) = (OPENING.parse().expect("a legal game"), hand());
    while board.ply() < plies && board.outcome().is_none() {
        let found = searcher.search(&mut board, &hand, limits, &mut || false);
        board.play_unchecked(found.expect("the game is not over").best);
    }
    board
}

fn positions(criterion: &mut Criterion) {
    let (mut searcher, hand) = (Searcher::new(), hand());
    for (phase, plies) in [("opening", 8), ("middle", 26), ("late", 56)] {
        let mut board = self_play(&mut searcher, Limits::depth(2, 0), plies);
        assert_eq!(
            board.outcome(),
            None,
            "the {phase} position must be undecided"
        );
        let moves = board.legal_moves();
        let mut group = criterion.benchmark_group(phase);
        group.bench_function("list moves", |timer| {
            timer.iter(|| black_box(&board).legal_moves().len())
        });
        group.bench_function("perft 3", |timer| timer.iter(|| board.perft(3)));
        group.bench_function("evaluate every move", |timer| {
            timer.iter(|| {
                for &mv in &moves {
                    board.play_unchecked(mv);
                    black_box(hand.evaluate(&board));
                    board.undo();
                }
            });
        });
        group.bench_function("depth 3, quiescence 2", |timer| {
            timer.iter(|| searcher.search(&mut board, &hand, Limits::depth(3, 2), &mut || false));
        });
        group.finish();
    }
}

fn games(criterion: &mut Criterion) {
    let mut searcher = Searcher::new();
    for (depth, quiescence) in [(1, 0), (2, 0), (2, 2)] {
        criterion.bench_function(
            &format!("game/depth {depth}, quiescence {quiescence}"),
            |timer| {
                timer.iter(|| self_play(&mut searcher, Limits::depth(depth, quiescence), 200));
            },
        );
    }
}

criterion_group!(benches, positions, games);
criterion_main!(benches);
