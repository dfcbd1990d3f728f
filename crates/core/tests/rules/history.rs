//! Game strings of games that were played elsewhere.

use hivetune_core::eval::{Evaluator, FeatureSet, Weights};
use hivetune_core::hive::{Board, GameType, IllegalMove, Move, PlayError};
use hivetune_core::search::{Limits, Searcher};

use crate::{game, plain, random_game, sorted};

#[test]
fn a_game_string_may_open_with_either_queen_but_play_refuses_her() {
    for moves in ["wQ", "wQ;bG1 wQ-", "wS1;bQ /wS1", r"wQ;bQ wQ-;wQ \bQ"] {
        let board = game("Base", moves);
        assert_eq!(board.ply() as usize, moves.split(';').count());
        assert!(board.to_string().ends_with(moves), "{board}");
        assert!(Board::from_moves(GameType::BASE, board.moves()).is_err());
    }
    let too_early = Err(PlayError::Illegal(IllegalMove::QueenTooEarly));
    assert_eq!(game("Base", "").play_str("wQ"), too_early);
    assert_eq!(game("Base", "wQ").play_str("bQ wQ-"), too_early);
}

#[test]
fn an_early_queen_keeps_to_the_other_rules() {
    for (moves, cause) in [
        ("bQ", "bQ belongs to the player who is not to move"),
        ("wS1;bQ wS1", "bQ must be placed on an empty cell"),
        ("wQ;wQ wQ-", "wQ belongs to the player who is not to move"),
    ] {
        let text = format!("Base;InProgress;White[1];{moves}");
        let error = text.parse::<Board>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn positions_after_an_early_queen_agree_with_the_plain_rules_and_can_be_searched() {
    for moves in ["wQ", "wQ;bQ wQ-", "wQ;bP wQ-", "wP;bQ -wP", "wM;bQ wM/"] {
        let mut board = game("Base+MLP", moves);
        plain::assert_agrees(&board);
        for mv in board.legal_moves() {
            board.play_unchecked(mv);
            plain::assert_agrees(&board);
            board.undo();
        }
        let evaluator = Evaluator::new(&Weights::hand(FeatureSet::Rich), GameType::MLP);
        let limits = Limits::depth(2, 2);
        let found = Searcher::new().search(&mut board, &evaluator, limits, &mut || false);
        assert!(board.is_legal(found.unwrap().best), "{board}");
    }
}

/// White leaves Black as few moves as it can, and plays once more after Black has had to pass.
fn game_with_a_pass(seed: u64) -> Option<Board> {
    let mut board = random_game(GameType::BASE, seed, 5, |_| {});
    while board.ply() < 40 {
        let reply = *sorted(board.legal_moves()).first()?;
        board.play_unchecked(reply);
        let tightest = sorted(board.legal_moves()).into_iter().min_by_key(|&mv| {
            board.play_unchecked(mv);
            let replies = board.legal_moves().len();
            board.undo();
            replies
        })?;
        board.play_unchecked(tightest);
        if reply == Move::PASS && tightest != Move::PASS {
            return Some(board);
        }
    }
    None
}

#[test]
fn forced_passes_may_be_left_out_of_a_game_string() {
    let boards: Vec<_> = (0..60).filter_map(game_with_a_pass).collect();
    assert!(boards.len() >= 5, "{}", boards.len());
    for board in boards {
        let text = board.to_string();
        let read: Board = text.replace(";pass", "").parse().unwrap();
        assert_eq!(read.to_string(), text);
    }
}

#[test]
fn a_pass_is_implied_only_where_it_is_forced() {
    let text = "Base;InProgress;White[2];wS1;bS1 wS1-;bQ bS1-";
    let error = text.parse::<Board>().unwrap_err().to_string();
    assert!(error.starts_with("move 3, \"bQ bS1-\""), "{error}");
}

#[test]
fn the_states_of_a_game_without_a_winner_are_known() {
    for state in ["Adjudicated", "Unkown", "unknown"] {
        let board: Board = format!("Base;{state};Black[1];wS1").parse().unwrap();
        assert_eq!(board.to_string(), "Base;InProgress;Black[1];wS1");
    }
}
