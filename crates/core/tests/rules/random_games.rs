//! Seeded random games, checked at every ply.

use hivetune_core::hive::{Board, GameType, Move};

use crate::{plain, random_game, sorted};

fn agree_with_the_plain_rules(games: u64) {
    for seed in 0..games {
        let game_type = if seed % 2 == 0 {
            GameType::MLP
        } else {
            GameType::ALL[seed as usize / 2 % 8]
        };
        random_game(game_type, seed, 150, |board| {
            if !board.legal_moves().is_empty() {
                plain::assert_agrees(board);
            }
        });
    }
}

#[test]
fn moves_and_metrics_agree_with_the_plain_rules() {
    agree_with_the_plain_rules(96);
}

#[test]
#[ignore = "takes minutes"]
fn moves_and_metrics_agree_with_the_plain_rules_at_length() {
    agree_with_the_plain_rules(3000);
}

#[test]
fn counting_moves_agrees_with_listing_them() {
    for seed in 0..40 {
        random_game(GameType::MLP, seed, 120, |board| {
            let mut listed = 0;
            for mv in board.legal_moves() {
                board.play_unchecked(mv);
                listed += board.legal_moves().len() as u64;
                board.undo();
            }
            assert_eq!(board.perft(2), listed, "{board}");
        });
    }
}

#[test]
fn of_all_possible_moves_exactly_the_listed_ones_are_legal() {
    for seed in 0..4 {
        random_game(
            GameType::ALL[7 - seed as usize % 2 * 4],
            seed,
            90,
            |board| {
                let legal = (0..=u16::MAX)
                    .filter_map(Move::from_bits)
                    .filter(|&mv| board.is_legal(mv));
                assert_eq!(sorted(legal), sorted(board.legal_moves()), "{board}");
            },
        );
    }
}

#[test]
fn undo_restores_every_earlier_position() {
    let state = |board: &Board| {
        (
            board.hash(),
            board.layout(),
            board.legal_moves(),
            board.metrics(),
            board.outcome(),
        )
    };
    for seed in 0..20 {
        let mut states = Vec::new();
        let mut board = random_game(GameType::MLP, seed, 150, |board| states.push(state(board)));
        while let Some(expected) = states.pop() {
            assert_eq!(state(&board), expected);
            assert_eq!(board.undo().is_some(), !states.is_empty());
        }
    }
}

#[test]
fn a_game_string_reads_back_as_the_same_game() {
    for seed in 0..40 {
        let board = random_game(GameType::ALL[seed as usize % 8], seed, 200, |_| {});
        let read: Board = board.to_string().parse().unwrap();
        assert!(read.moves().eq(board.moves()), "{board}");
    }
}
