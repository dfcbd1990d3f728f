use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use hivetune::hive::Board;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::eval::WON;
use crate::{run, succeed, support};

/// The reply to each line, without the greeting and the closing `ok`.
fn talk(weights: &str, lines: &[&str]) -> Vec<String> {
    let output = succeed(&["uhp", "--weights", weights], lines.join("\n") + "\n");
    let mut replies = output.split_terminator("\nok\n").map(str::to_owned);
    let greeting = replies.next().unwrap();
    assert!(
        greeting.starts_with("id hivetune v") && greeting.ends_with("\nMosquito;Ladybug;Pillbug")
    );
    replies.collect()
}

#[test]
fn a_session_gets_the_replies_that_the_protocol_asks_for() {
    let session = [
        ("validmoves", "err no game; start one with newgame"),
        ("newgame", "Base;NotStarted;White[1]"),
        ("undo", "err there is no move to undo"),
        ("newgame Base+M", "Base+M;NotStarted;White[1]"),
        ("play wM", "Base+M;InProgress;Black[1];wM"),
        ("play bA1 wM-", "Base+M;InProgress;White[2];wM;bA1 wM-"),
        ("undo 3", "err undo takes a number of moves from 1 to 2"),
        ("undo 2", "Base+M;NotStarted;White[1]"),
        (
            "options set QuiescentSearchMaxDepth 0",
            "QuiescentSearchMaxDepth;int;0;2;0;12",
        ),
        (
            "options set QuiescentSearchMaxDepth 13",
            "err QuiescentSearchMaxDepth must be from 0 to 12",
        ),
        (
            "options get QuiescentSearchMaxDepth",
            "QuiescentSearchMaxDepth;int;0;2;0;12",
        ),
        ("bestmove depth 0", "err depth must be from 1 to 32"),
    ];
    let replies = talk("champion", &session.map(|(line, _)| line));
    assert_eq!(replies, session.map(|(_, reply)| reply));
}

#[test]
fn a_refused_command_changes_nothing() {
    let lines = [
        "newgame Base+L",
        "play wQ",
        "pass",
        "newgame Base+X",
        "play wL",
        "exit",
        "info",
    ];
    let replies = talk("hand", &lines);
    assert!(replies[1].starts_with("invalidmove ") && replies[2].starts_with("invalidmove "));
    assert!(replies[3].starts_with("err "));
    assert_eq!(replies[4..], ["Base+L;InProgress;Black[1];wL"]);
}

#[test]
fn every_kind_of_limit_finds_the_winning_move() {
    let start = format!("newgame {WON}");
    for limit in ["depth 1", "nodes 5000", "time 00:10:00", "seconds 600.5"] {
        let replies = talk(
            "hand",
            &[
                &start,
                "bestmove depth 1",
                "undo",
                &format!("bestmove {limit}"),
            ],
        );
        assert_eq!(replies[1], "err the game is over");
        let mut board: Board = replies[2].parse().unwrap();
        board.play_str(&replies[3]).unwrap();
        assert!(board.to_string().starts_with("Base;WhiteWins"), "{limit}");
    }
}

#[test]
fn each_iteration_is_reported_with_its_depth_score_and_line() {
    let start = format!("newgame {WON}");
    let report = "options set ReportIntermediateBestMoves True";
    let lines = [
        &start,
        "undo 6",
        report,
        "bestmove depth 3",
        "newgame Base",
        "bestmove depth 1",
    ];
    let replies = talk("hand", &lines);
    assert_eq!(replies[2], "ReportIntermediateBestMoves;bool;True;False");
    let reports: Vec<_> = replies[3]
        .lines()
        .map(|line| line.split(';').collect::<Vec<_>>())
        .collect();
    let (answer, reports) = reports.split_last().unwrap();
    assert_eq!(
        reports.iter().map(|report| report[1]).collect::<Vec<_>>(),
        ["1", "2", "3"]
    );
    let last = &reports[2];
    assert_eq!([last[0], last[3]], [answer[0]; 2]);
    assert!(
        last[2].parse::<f64>().is_ok() && last.len() >= 6,
        "{last:?}"
    );
    let mut board: Board = replies[1].parse().unwrap();
    for text in &last[3..] {
        board.play_str(text).unwrap();
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_ends_the_search_and_not_the_engine() {
    let mut command = support::hivetune();
    command
        .args(["uhp", "--weights", "hand"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut engine = support::Process::spawn(&mut command);
    let mut input = engine.stdin.take().unwrap();
    let mut output = BufReader::new(engine.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    writeln!(
        input,
        "options set ReportIntermediateBestMoves True\nnewgame Base+MLP"
    )
    .unwrap();
    for limit in ["time 99:00:00", "depth 32"] {
        writeln!(input, "bestmove {limit}").unwrap();
        // The first report shows that the search has begun.
        output
            .find(|line| line.split(';').nth(1) == Some("1"))
            .unwrap();
        engine.signal("INT");
        let answer = output
            .by_ref()
            .take_while(|line| line != "ok")
            .last()
            .unwrap();
        "Base+MLP"
            .parse::<Board>()
            .unwrap()
            .play_str(&answer)
            .unwrap();
    }
    // A Cancel that comes too late does no harm.
    engine.signal("INT");
    writeln!(input, "play wA1").unwrap();
    assert_eq!(output.next().unwrap(), "Base+MLP;InProgress;Black[1];wA1");
}

#[test]
fn no_time_at_all_still_gives_a_legal_move_from_any_player() {
    for player in ["random", "config.xml", "weights.csv"] {
        let replies = talk(
            player,
            &[
                &format!("newgame {WON}"),
                "undo 3",
                "bestmove time 00:00:00",
            ],
        );
        replies[1]
            .parse::<Board>()
            .unwrap()
            .play_str(&replies[2])
            .unwrap();
    }
}

#[test]
fn a_forced_pass_is_answered_without_thinking() {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut board: Board = "Base".parse().unwrap();
    while board
        .legal_moves()
        .first()
        .is_none_or(|first| first.piece().is_some())
    {
        match board.legal_moves().choose(&mut random) {
            Some(&chosen) if board.ply() < 300 => board.play_unchecked(chosen),
            _ => board = "Base".parse().unwrap(),
        }
    }
    let lines = [
        &format!("newgame {board}"),
        "validmoves",
        "bestmove time 99:00:00",
        "pass",
    ];
    let replies = talk("hand", &lines);
    assert_eq!(replies[1..3], ["pass", "pass"]);
    assert!(replies[3].ends_with(";pass"));
}

#[test]
fn every_line_of_noise_gets_exactly_one_reply() {
    let words = [
        "newgame",
        "play",
        "pass",
        "undo",
        "options",
        "set",
        "get",
        "validmoves",
        "bestmove seconds",
        "bestmove time",
        "bestmove depth",
        "Base+MLP",
        "wA1",
        "bS1",
        "wA1-",
        "\\wA1",
        "-1",
        "0",
        "NaN",
        "1e999",
        "99999999999999999999",
        "0:0:-1",
        "::",
        ";",
        "é",
        "\0",
        "\u{2028}",
        "ok",
        "",
    ];
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(2);
    let mut lines = vec!["x".repeat(3 << 20)];
    for _ in 0..5000 {
        let line: Vec<&str> = (0..random.random_range(1..4))
            .map(|_| *words.choose(&mut random).unwrap())
            .collect();
        lines.push(line.join(" "));
    }
    let lines: Vec<&str> = lines.iter().map(String::as_str).collect();
    assert_eq!(talk("hand", &lines).len(), lines.len());
}

#[test]
fn weights_that_cannot_be_read_fail_before_the_greeting() {
    let output = run(&["uhp", "--weights", "chmpion"], "");
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(support::stderr(&output).contains("chmpion: no such file"));
}
