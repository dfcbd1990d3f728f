//! Fixed games and searches, which the benchmark times and the signature counts.

use std::sync::LazyLock;

use rand::RngExt;

use super::{Limits, Searcher};
use crate::eval::{Evaluator, FeatureSet, Weight, Weights};
use crate::hive::{Board, GameType};
use crate::seed;

/// Plays on until the game ends or has `ply_limit` plies, and returns the nodes searched.
pub fn play_out(
    searcher: &mut Searcher,
    board: &mut Board,
    evaluator: &Evaluator,
    limits: Limits,
    ply_limit: u32,
) -> u64 {
    let mut nodes = 0;
    while board.ply() < ply_limit && board.outcome().is_none() {
        if let Some(found) = searcher.search(board, evaluator, limits, &mut || false) {
            nodes += found.nodes;
            board.play_unchecked(found.best);
        }
    }
    nodes
}

/// Base+MLP opening number `index`: six random plies, too few to end a game.
pub fn opening(index: u64) -> Board {
    let mut stream = seed::stream(0, "samples", [index, 0]);
    let mut board = Board::new(GameType::MLP);
    for _ in 0..6 {
        // Sorted, so that the order of generation does not change the samples.
        let mut moves = board.legal_moves();
        moves.sort_unstable();
        board.play_unchecked(moves[stream.random_range(0..moves.len() as u32) as usize]);
    }
    board
}

/// The nodes searched in a few fixed games. It changes when the rules, a feature or
/// the search does, so builds with the same signature play the same games.
pub fn signature() -> u64 {
    static SIGNATURE: LazyLock<u64> = LazyLock::new(|| {
        let mut searcher = Searcher::new();
        let mut nodes = 0;
        for (index, set) in (0..).zip(FeatureSet::ALL) {
            let evaluator = Evaluator::new(&with_every_feature(set), GameType::MLP);
            let mut board = opening(index);
            for (limits, plies) in [
                (Limits::depth(1, 1), 30),
                (Limits::depth(3, 2), 31),
                (Limits::depth(4, 2).selective(), 35),
                (Limits::nodes(150, 2), 70),
            ] {
                nodes += play_out(&mut searcher, &mut board, &evaluator, limits, plies);
            }
        }
        nodes
    });
    *SIGNATURE
}

/// `hand`, nudged so that no weight is 0 and no start equals its end.
fn with_every_feature(set: FeatureSet) -> Weights {
    let mut weights = Weights::hand(set);
    for index in 0..weights.values().len() {
        let (Weight { start, end }, nudge) = (weights.get(index), (index % 7) as f64 - 2.75);
        weights.put(
            index,
            Weight {
                start: start + nudge,
                end: end - nudge / 2.0,
            },
        );
    }
    weights
}
