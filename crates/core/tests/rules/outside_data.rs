//! Mzinga's and nokamute's own test cases, read from `../shared/reference`.

use std::fs;

use hivetune_core::Player;
use hivetune_core::eval::{Evaluator, FeatureSet, Weights};
use hivetune_core::hive::Board;
use hivetune_core::search::{Limits, Searcher};

use crate::skipping::reference;
use crate::{parse_moves, sorted};

/// The board and the other columns of each row of the files whose names contain `part`.
fn mzinga_cases(part: &str) -> Vec<(Board, Vec<String>)> {
    let Some(folder) = reference() else {
        return Vec::new();
    };
    let mut cases = Vec::new();
    for file in fs::read_dir(folder.join("mzinga-cases"))
        .unwrap()
        .map(Result::unwrap)
    {
        if file.file_name().to_str().unwrap().contains(part) {
            for line in fs::read_to_string(file.path())
                .unwrap()
                .trim_start_matches('\u{feff}')
                .lines()
            {
                if let Some((game, rest)) = line.split_once('\t').filter(|_| !line.starts_with('#'))
                {
                    let board = game
                        .parse()
                        .unwrap_or_else(|error| panic!("{game}: {error}"));
                    cases.push((board, rest.split('\t').map(String::from).collect()));
                }
            }
        }
    }
    assert!(!cases.is_empty(), "no cases for {part}");
    cases
}

fn check_perft(wanted: impl Fn(u32) -> bool) {
    for (mut board, columns) in mzinga_cases("PerftTest") {
        let depth = columns[0].parse().unwrap();
        if wanted(depth) {
            assert_eq!(
                board.perft(depth).to_string(),
                columns[1],
                "{board} at depth {depth}"
            );
        }
    }
}

#[test]
fn mzinga_perft_to_depth_six() {
    check_perft(|depth| depth <= 6);
}

#[test]
#[ignore = "takes minutes"]
fn mzinga_perft_beyond_depth_six() {
    check_perft(|depth| depth > 6);
}

#[test]
fn mzinga_moves_of_one_piece() {
    for (board, columns) in mzinga_cases("ValidMovesFor") {
        let expected = parse_moves(&board, columns[0].split(';'));
        let moves = board
            .legal_moves()
            .into_iter()
            .filter(|mv| mv.piece() == expected[0].piece());
        assert_eq!(sorted(moves), expected, "{board}");
    }
}

#[test]
fn mzinga_moves_in_real_games() {
    for (board, columns) in mzinga_cases("RealGames") {
        assert_eq!(
            sorted(board.legal_moves()),
            parse_moves(&board, columns[0].split(';')),
            "{board}"
        );
    }
}

#[test]
fn mzinga_illegal_moves() {
    for (mut board, columns) in mzinga_cases("InvalidMoves") {
        assert!(board.play_str(&columns[0]).is_err(), "{board}");
    }
}

#[test]
fn mzinga_best_moves() {
    for (mut board, columns) in [mzinga_cases("GameAI"), mzinga_cases("Puzzle")].concat() {
        let evaluator = Evaluator::new(&Weights::hand(FeatureSet::Mzinga), board.game_type());
        let limits = Limits::depth(columns[0].parse().unwrap(), 0);
        let found = Searcher::new()
            .search(&mut board, &evaluator, limits, &mut || false)
            .unwrap();
        assert_eq!(
            found.best,
            board.parse_move(&columns[1]).unwrap(),
            "{board}"
        );
    }
}

#[test]
fn the_selective_search_solves_mzingas_forced_wins() {
    for (mut board, columns) in mzinga_cases("Puzzle") {
        let evaluator = Evaluator::new(&Weights::hand(FeatureSet::Mzinga), board.game_type());
        let limits = Limits::nodes(20_000_000, 2).selective();
        let found = Searcher::with_table_megabytes(16)
            .search(&mut board, &evaluator, limits, &mut || false)
            .unwrap();
        assert!(found.score.plies_to_end() > Some(0), "{board}");
        assert_eq!(
            found.best,
            board.parse_move(&columns[1]).unwrap(),
            "{board}"
        );
    }
}

#[test]
fn the_selective_search_misses_no_public_win_in_five_plies() {
    let Some(folder) = reference() else { return };
    let cases = fs::read_to_string(folder.join("forced-wins.txt")).unwrap();
    let players = ["champion", "hand"].map(|name| Player::load(name).unwrap());
    let mut solved = 0;
    for case in cases.lines() {
        let words: Vec<_> = case.split(' ').collect();
        let end = words.iter().position(|word| word.parse::<u8>().is_ok());
        let (game, rest) = words.split_at(end.unwrap());
        let nodes = match rest[0] {
            "1" | "3" => 20_000,
            "5" => 100_000,
            _ => continue,
        };
        let board: Board = game.join(" ").parse().unwrap();
        for player in &players {
            let choice = player.search(&board, Limits::nodes(nodes, 2).selective());
            let sign = if board.ply().is_multiple_of(2) {
                1.0
            } else {
                -1.0
            };
            assert_eq!(sign * choice.unwrap().score, f64::INFINITY, "{case}");
            solved += 1;
        }
    }
    assert_eq!(solved, 2 * 432);
}

#[test]
fn nokamute_corner_cases() {
    let Some(folder) = reference() else { return };
    let text = fs::read_to_string(folder.join("nokamute-cases.txt")).unwrap();
    let lines: Vec<_> = text.lines().chain([""]).collect();
    let cases: Vec<_> = lines
        .windows(2)
        .filter(|case| case[0].starts_with("Base"))
        .collect();
    assert_eq!(cases.len(), 21);
    for case in cases {
        let board: Board = case[0].parse().unwrap();
        assert_eq!(
            board.to_string().split(';').nth(1),
            case[0].split(';').nth(1),
            "{board}"
        );
        if board.outcome().is_none() {
            assert_eq!(
                sorted(board.legal_moves()),
                parse_moves(&board, case[1].split(';')),
                "{board}"
            );
        }
    }
}

#[test]
fn mzinga_moves_perft_and_metrics_of_1492_positions() {
    let Some(folder) = reference() else { return };
    let text = fs::read_to_string(folder.join("positions.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 1492);
    for line in text.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let mut board: Board = case["game"].as_str().unwrap().parse().unwrap();
        let moves = case["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|mv| mv.as_str().unwrap());
        assert_eq!(
            sorted(board.legal_moves()),
            parse_moves(&board, moves),
            "{board}"
        );
        assert_eq!(board.perft(2), case["perft2"], "{board}");
        let metrics = board.metrics();
        for piece in board.game_type().pieces() {
            let expected = &case["metrics"][piece.to_string()];
            assert_eq!(
                &serde_json::json!(metrics.of(piece)),
                expected,
                "{piece} in {board}"
            );
        }
    }
}
