//! Each bug's rule, on positions small enough to check by eye.

use hivetune_core::hive::{Board, IllegalMove, Move, Outcome, PlayError};

use crate::{game, parse_moves, sorted};

/// A row, from west to east, of White's `piece`, wQ, wS1, bS1, bQ and bA1. White is to move.
fn row_ending_in(piece: &str) -> Board {
    game(
        "Base+MLP",
        &format!("wS1;bS1 wS1-;wQ -wS1;bQ bS1-;{piece} -wQ;bA1 bQ-"),
    )
}

#[track_caller]
fn assert_moves(board: &Board, piece: &str, destinations: &[&str]) {
    let expected: Vec<_> = destinations
        .iter()
        .map(|to| format!("{piece} {to}"))
        .collect();
    let moves = board
        .legal_moves()
        .into_iter()
        .filter(|mv| mv.piece() == piece.parse().ok());
    assert_eq!(
        sorted(moves),
        parse_moves(board, expected.iter().map(String::as_str))
    );
}

#[track_caller]
fn refusal(board: &Board, text: &str) -> IllegalMove {
    match board.clone().play_str(text) {
        Err(PlayError::Illegal(rule)) => rule,
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn the_queen_slides_one_step() {
    assert_moves(
        &game("Base", "wS1;bS1 wS1-;wQ -wS1;bQ bS1-"),
        "wQ",
        &["\\wS1", "/wS1"],
    );
}

#[test]
fn the_spider_slides_exactly_three_steps() {
    assert_moves(&row_ending_in("wS2"), "wS2", &["\\bS1", "/bS1"]);
}

#[test]
fn the_beetle_steps_or_climbs_and_pins_what_it_covers() {
    let mut board = row_ending_in("wB1");
    assert_moves(&board, "wB1", &["\\wQ", "/wQ", "wQ"]);
    board.play_str("wB1 wQ").unwrap();
    board.play_str("bA2 bA1-").unwrap();
    assert_moves(&board, "wB1", &["\\wQ", "/wQ", "-wQ", "wQ/", "wQ\\", "wS1"]);
    assert_eq!(
        refusal(&board, "wQ \\wS1"),
        IllegalMove::Covered("wQ".parse().unwrap())
    );
}

#[test]
fn the_grasshopper_jumps_a_whole_line() {
    assert_moves(&row_ending_in("wG1"), "wG1", &["bA1-"]);
}

#[test]
fn the_ant_goes_anywhere_around_the_hive() {
    let north = ["\\wQ", "\\wS1", "\\bS1", "\\bQ", "\\bA1", "bA1/"];
    let south = ["/wQ", "/wS1", "/bS1", "/bQ", "/bA1", "bA1\\"];
    assert_moves(
        &row_ending_in("wA1"),
        "wA1",
        &[&north[..], &south, &["bA1-"]].concat(),
    );
}

#[test]
fn the_ladybug_takes_two_steps_on_top_and_one_down() {
    assert_moves(
        &row_ending_in("wL"),
        "wL",
        &["\\wS1", "wS1/", "/wS1", "wS1\\"],
    );
}

#[test]
fn the_mosquito_moves_as_the_bugs_that_it_touches() {
    assert_moves(&row_ending_in("wM"), "wM", &["\\wQ", "/wQ"]);
    let beside_a_hopper = game("Base+M", "wG1;bS1 wG1-;wQ /wG1;bQ bS1-;wM \\wG1;bA1 bQ-");
    assert_moves(&beside_a_hopper, "wM", &["wG1\\"]);
}

#[test]
fn the_pillbug_throws_any_loose_neighbour_but_the_one_just_moved() {
    let mut board = game(
        "Base+P",
        "wP;bS1 wP-;wQ -wP;bQ bS1-;wA1 -wQ;bA1 bQ-;wA2 -wA1;bA1 \\wP",
    );
    assert_eq!(
        refusal(&board, "bA1 /wP"),
        IllegalMove::Frozen("bA1".parse().unwrap())
    );
    board.play_str("wA3 -wA2").unwrap();
    board.play_str("bA2 bQ-").unwrap();
    assert_moves(&board, "bA1", &["wP/", "wP\\", "/wP"]);
    board.play_str("bA1 /wP").unwrap();
    assert_moves(&board, "bA1", &[]);
}

#[test]
fn a_refusal_names_its_rule() {
    let piece = |name: &str| name.parse().unwrap();
    let (empty, row) = (game("Base", ""), row_ending_in("wA1"));
    let no_queens = game("Base", "wS1;bS1 wS1-;wA1 -wS1;bA1 bS1-");
    let fourth_turn = game("Base", "wS1;bS1 wS1-;wA1 -wS1;bA1 bS1-;wA2 -wA1;bA2 bA1-");
    assert_eq!(refusal(&empty, "wQ"), IllegalMove::QueenTooEarly);
    assert_eq!(
        refusal(&empty, "wM"),
        IllegalMove::NotInGameType(piece("wM"))
    );
    assert_eq!(refusal(&empty, "bA1"), IllegalMove::WrongTurn(piece("bA1")));
    assert_eq!(
        refusal(&empty, "wA2"),
        IllegalMove::OutOfOrder(piece("wA2"))
    );
    assert_eq!(refusal(&empty, "pass"), IllegalMove::NeedlessPass);
    assert_eq!(refusal(&no_queens, "wA1 \\wS1"), IllegalMove::QueenInHand);
    assert_eq!(refusal(&fourth_turn, "wA3 -wA2"), IllegalMove::QueenTooLate);
    assert_eq!(
        refusal(&row, "wG1 bQ/"),
        IllegalMove::BadPlacement(piece("wG1"))
    );
    assert_eq!(
        refusal(&row, "wQ \\wS1"),
        IllegalMove::SplitsHive(piece("wQ"))
    );
    assert_eq!(
        refusal(&row, "wA1 wQ"),
        IllegalMove::Unreachable(piece("wA1"))
    );
}

#[test]
fn a_surrounded_queen_ends_the_game_even_by_her_own_side() {
    let board = game(
        "Base",
        "wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wG1 -wQ;bA1 bQ-;wG2 \\wQ;bA1 wQ/;wG3 /wQ;bA2 bQ-;wA1 wQ\\",
    );
    assert_eq!(board.outcome(), Some(Outcome::BlackWins));
    assert!(board.legal_moves().is_empty());
    assert_eq!(refusal(&board, "pass"), IllegalMove::GameOver);
}

#[test]
fn a_player_with_no_move_passes() {
    let mut passes = 0;
    for seed in 0..300 {
        crate::random_game(hivetune_core::hive::GameType::BASE, seed, 100, |board| {
            if board.legal_moves().contains(&Move::PASS) {
                assert!(crate::plain::Plain::of(board).moves(board.ply()).is_empty());
                assert_eq!(board.legal_moves().len(), 1);
                passes += 1;
            }
        });
    }
    assert!(passes > 0);
}

#[test]
fn the_third_standing_of_a_position_is_a_draw_that_play_may_pass() {
    let mut board = row_ending_in("wA1");
    let cycle = [
        "wA1 \\wQ", "bA1 bQ/", "wA1 /wQ", "bA1 bQ\\", "wA1 -wQ", "bA1 bQ-",
    ];
    for text in cycle.iter().chain(&cycle) {
        assert_eq!(board.outcome(), None);
        board.play_str(text).unwrap();
    }
    assert_eq!(board.outcome(), Some(Outcome::Draw));
    board.play_str("wG1 -wA1").unwrap();
    assert_eq!(board.outcome(), None);
}

#[test]
fn the_hash_knows_the_frozen_piece_but_not_the_order_of_moves() {
    let after = |moves: &str| game("Base", &format!("wS1;bS1 wS1-;{moves}")).hash();
    let hash = after("wA1 \\wS1;bA1 bS1/;wG1 /wS1;bG1 bS1\\");
    assert_eq!(hash, after("wG1 /wS1;bA1 bS1/;wA1 \\wS1;bG1 bS1\\"));
    assert_ne!(hash, after("wA1 \\wS1;bG1 bS1\\;wG1 /wS1;bA1 bS1/"));
}
