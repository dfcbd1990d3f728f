//! When a position counts as the same one again.

use std::collections::BTreeSet;

use hivetune_core::hive::{Board, Bug, Color, GameType, Hex, Outcome, Piece};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::plain::Plain;
use crate::{game, random_game, sorted};

/// The first ply after which the game is a draw.
fn drawn_at(game_type: &str, moves: &str) -> Option<u32> {
    let mut board = game(game_type, "");
    moves.split(';').find_map(|text| {
        board.play_str(text).unwrap();
        (board.outcome() == Some(Outcome::Draw)).then(|| board.ply())
    })
}

#[test]
fn the_piece_moved_last_does_not_count_where_nothing_could_throw_it() {
    let moves = r"wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wA1 -wQ;bA1 bQ/;wA1 \wQ;bA2 bQ\;wA1 -wQ;bA1 bQ-;wA1 \wQ;bA1 bQ/;wA1 -wQ;bA2 bQ-;wA1 \wQ;bA2 bQ\";
    for game_type in ["Base", "Base+P", "Base+MLP"] {
        assert_eq!(drawn_at(game_type, moves), Some(16), "{game_type}");
    }
}

#[test]
fn the_piece_moved_last_counts_where_a_pillbug_could_otherwise_throw_it() {
    // The pieces stand alike after plies 8, 12, 16 and 20. Ply 12 alone did not freeze the ant.
    let moves = r"wX;bS1 wX-;wQ -wX;bQ bS1-;wA1 -wQ;bA1 bQ-;wA1 \wQ;bA1 wX\;wA1 -wQ;bQ bS1/;wA1 \wQ;bQ bS1-;wA1 /wQ;bA1 bQ/;wA1 \wQ;bA1 wX\;wA1 -wQ;bA1 bQ\;wA1 \wQ;bA1 wX\";
    let with = |piece| drawn_at("Base+P", &moves.replace("wX", piece));
    assert_eq!(with("wG1"), Some(16));
    assert_eq!(with("wP"), Some(20));
}

/// A position as the manual defines it, by the plain rules.
#[derive(PartialEq)]
struct Position {
    pieces: BTreeSet<(Hex, u8, Color, Bug)>,
    turn: Color,
    /// The cell of the piece moved last, if that takes a move away.
    binding: Option<Hex>,
}

impl Position {
    fn of(board: &Board) -> Position {
        let layout = board.layout();
        let mut plain = Plain::of(board);
        let moves = plain.moves(board.ply());
        let frozen = plain.frozen.take();
        let binding = frozen.filter(|_| plain.moves(board.ply()) != moves);
        let cell = |piece: Piece| {
            layout
                .iter()
                .find(|placed| placed.piece == piece)
                .unwrap()
                .hex
        };
        let pieces = layout.iter().map(|placed| {
            (
                placed.hex,
                placed.level,
                placed.piece.color(),
                placed.piece.bug(),
            )
        });
        Position {
            pieces: pieces.collect(),
            turn: board.turn(),
            binding: binding.map(cell),
        }
    }
}

/// Mostly plays a move that has been played before, so that positions come back.
fn shuffle(board: &mut Board, rng: &mut ChaCha8Rng) -> bool {
    let legal = sorted(board.legal_moves());
    let recent: Vec<_> = board.moves().rev().take(12).collect();
    let mut choices: Vec<_> = legal
        .iter()
        .copied()
        .filter(|mv| recent.contains(mv))
        .collect();
    if choices.is_empty() || rng.random_range(0..10) == 0 {
        choices = legal;
    }
    if !choices.is_empty() {
        board.play_unchecked(choices[rng.random_range(0..choices.len())]);
    }
    !choices.is_empty()
}

#[test]
fn repetitions_agree_with_the_plain_definition() {
    let (mut repetitions, mut averted) = (0, 0);
    for seed in 0..40 {
        let mut positions = Vec::new();
        let game_type: GameType = "Base+MP".parse().unwrap();
        let mut board = random_game(game_type, seed, 24, |board| {
            positions.push(Position::of(board));
        });
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        while board.ply() < 140 && shuffle(&mut board, &mut rng) {
            let now = Position::of(&board);
            let alike =
                |position: &&Position| position.pieces == now.pieces && position.turn == now.turn;
            let same = positions
                .iter()
                .filter(|position| **position == now)
                .count();
            assert_eq!(board.is_repetition(), same >= 2, "{board}");
            repetitions += u32::from(same >= 2);
            averted += u32::from(same < 2 && positions.iter().filter(alike).count() >= 2);
            positions.push(now);
        }
    }
    assert!(repetitions > 50 && averted > 5, "{repetitions}, {averted}");
}
