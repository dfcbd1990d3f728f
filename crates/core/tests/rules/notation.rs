//! Move strings and game strings.

use hivetune_core::hive::{Board, GameType, MAX_PLIES};

use crate::game;

#[test]
fn every_spelling_of_a_move_is_the_same_move() {
    let board = game("Base", "wS1;bS1 wS1-;wQ -wS1;bQ bS1-");
    let mv = board.parse_move("wQ \\wS1").unwrap();
    for text in ["wQ wQ/", "  WQ   \\ws1 ", "wQ1 \\wS1"] {
        assert_eq!(board.parse_move(text), Ok(mv), "{text}");
    }
    assert_eq!(board.move_string(mv), "wQ \\wS1");
}

#[test]
fn game_types_read_in_any_case_and_order() {
    assert_eq!(" base+plm".parse(), Ok(GameType::MLP));
    for game_type in GameType::ALL {
        assert_eq!(game_type.to_string().parse(), Ok(game_type));
    }
    for text in ["", "Base+", "Base+MM", "Base+X", "MLP"] {
        assert!(text.parse::<GameType>().is_err(), "{text}");
    }
}

#[test]
fn the_moves_decide_the_state_and_the_turn() {
    let board: Board = "Base; Draw; White[9]; wS1;\r\n".parse().unwrap();
    assert_eq!(board.to_string(), "Base;InProgress;Black[1];wS1");
}

#[test]
fn a_bad_game_string_is_refused_with_the_place_and_the_cause() {
    for (text, message) in [
        ("Chess", "\"Chess\" is not a game type"),
        (
            "Base;wS1;bS1 wS1-",
            "the second field, \"wS1\", is not one of",
        ),
        (
            "Base;InProgress;wS1",
            "the third field, \"wS1\", is not a turn",
        ),
        (
            "Base;InProgress;White[2];wS1;bS4 wS1-",
            "move 2, \"bS4 wS1-\": \"bS4\" is not a piece",
        ),
        (
            "Base;InProgress;White[2];wS1;bS1 wA1-",
            "wA1 is not in play",
        ),
        (
            "Base;InProgress;White[2];wS1;bS1",
            "only the first move may leave out",
        ),
        ("Base;InProgress;White[2];wS1;bS1 -wS1-", "is not a piece"),
        ("Base;InProgress;White[2];wS1;;bS1 wS1-", "move 2, \"\""),
    ] {
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_game_past_the_limit_is_refused() {
    let shuffle = ";wQ \\wS1;bQ bS1/;wQ -wS1;bQ bS1-".repeat(MAX_PLIES as usize / 4);
    let text = format!("Base;Draw;White[1];wS1;bS1 wS1-;wQ -wS1;bQ bS1-{shuffle}");
    let error = text.parse::<Board>().unwrap_err().to_string();
    assert!(
        error.starts_with("move 10001") && error.contains("at most 10000 plies"),
        "{error}"
    );
}
