//! The rules, the evaluator and the search, through the library's public interface.

#[path = "../../../../tests/support/skipping.rs"]
mod skipping;

mod bugs;
mod evaluation;
mod feature_files;
mod history;
mod notation;
mod outside_data;
mod perft;
mod plain;
mod plain_attributes;
mod plain_rich;
mod random_games;
mod repetition;
mod searching;
mod selective;
mod shapes;

use hivetune_core::hive::{Board, GameType, Move};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The board after `moves`, which are separated by semicolons.
fn game(game_type: &str, moves: &str) -> Board {
    let text = format!("{game_type};InProgress;White[1];{moves}");
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn sorted(moves: impl IntoIterator<Item = Move>) -> Vec<Move> {
    let mut moves: Vec<_> = moves.into_iter().collect();
    moves.sort();
    moves
}

fn parse_moves<'a>(board: &Board, moves: impl IntoIterator<Item = &'a str>) -> Vec<Move> {
    let parse = |text| {
        board
            .parse_move(text)
            .unwrap_or_else(|error| panic!("{board}: {text}: {error}"))
    };
    let mut moves = sorted(moves.into_iter().map(parse));
    moves.dedup();
    moves
}

/// Visits each position of a random game. A piece is drawn first and then one of its
/// moves, so that beetles and pillbugs get as many turns as ants.
fn random_game(
    game_type: GameType,
    seed: u64,
    plies: u32,
    mut visit: impl FnMut(&mut Board),
) -> Board {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut board = Board::new(game_type);
    loop {
        visit(&mut board);
        let moves = sorted(board.legal_moves());
        if moves.is_empty() || board.ply() == plies {
            return board;
        }
        let by_piece: Vec<_> = moves.chunk_by(|a, b| a.piece() == b.piece()).collect();
        let moves = by_piece[rng.random_range(0..by_piece.len())];
        board.play(moves[rng.random_range(0..moves.len())]).unwrap();
    }
}
