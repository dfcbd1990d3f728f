//! A position's best moves, the levels, and the dialogues of viewers and bots.

#[path = "../support/mod.rs"]
mod support;

use std::collections::HashSet;
use std::io::Write;
use std::process::{Output, Stdio};

use hivetune::hive::Board;
use serde_json::Value;
use support::{BINARY, stderr, stdout};

const MIDDLE: &str = r"Base;InProgress;Black[5];wG1;bB1 wG1\;wQ wG1/;bS1 /bB1;wA1 -wQ;bQ bS1\;wA1 bQ-;bA1 bB1-;wA2 -wQ";

/// Its input is written whole and closed, before any reply is read.
fn run(args: &[&str], input: &str) -> Output {
    let mut command = support::hivetune();
    command.args(args).stdin(Stdio::piped());
    let mut process = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    process
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    process.wait_with_output().unwrap()
}

#[track_caller]
fn succeed(args: &[&str], input: &str) -> String {
    let output = run(args, input);
    assert!(output.status.success(), "{}", stderr(&output));
    stdout(&output)
}

fn json_lines(args: &[&str], input: &str) -> Vec<Value> {
    let text = succeed(args, input);
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn lines(position: &str, flags: &[&str]) -> Vec<Value> {
    json_lines(
        &[&["analyze", "--json", "--position", position], flags].concat(),
        "",
    )
}

fn scores(lines: &[Value]) -> Vec<f64> {
    lines
        .iter()
        .map(|line| line["score"].as_f64().unwrap())
        .collect()
}

/// The replies after the greeting.
fn replies(flags: &[&str], input: &str) -> Vec<String> {
    let text = succeed(&[&["uhp"], flags].concat(), input);
    text.split_terminator("\nok\n")
        .skip(1)
        .map(str::to_owned)
        .collect()
}

#[test]
fn the_best_lines_are_those_of_a_search_of_every_move_on_its_own() {
    let flags = ["--weights", "hand", "--depth", "2", "--lines", "5"];
    let found = lines(MIDDLE, &flags);
    let board: Board = MIDDLE.parse().unwrap();
    let mut games = String::new();
    for &candidate in board.legal_moves().iter() {
        let mut after = board.clone();
        after.play(candidate).unwrap();
        games += &format!("newgame {after}\nbestmove depth 1\n");
    }
    let all = replies(
        &["--weights", "hand"],
        &format!("options set ReportIntermediateBestMoves True\n{games}"),
    );
    let reported = |reply: &String| reply.split(';').nth(2).unwrap().parse::<f64>().unwrap();
    let mut expected: Vec<_> = all.iter().skip(2).step_by(2).map(reported).collect();
    // Black is to move, so the best score is the lowest.
    expected.sort_by(f64::total_cmp);
    assert_eq!(found.len(), 5);
    for (score, expected) in scores(&found).into_iter().zip(expected) {
        assert!((score - expected).abs() < 0.01, "{score} {expected}");
    }
}

#[test]
fn at_a_node_limit_the_lines_are_legal_distinct_ordered_and_the_same_every_time() {
    for (position, sign) in [("Base+MLP", 1.0), (MIDDLE, -1.0)] {
        let found = lines(position, &["--nodes", "5000"]);
        assert_eq!(found, lines(position, &["--nodes", "5000"]));
        assert_eq!(
            found
                .iter()
                .map(|line| &line["best"])
                .collect::<HashSet<_>>()
                .len(),
            3
        );
        assert!(scores(&found).is_sorted_by(|better, worse| sign * better >= sign * worse));
        for line in &found {
            assert!(line["depth"].as_u64() > Some(1) && line["best"] == line["line"][0]);
            let mut board: Board = position.parse().unwrap();
            for text in line["line"].as_array().unwrap() {
                board.play_str(text.as_str().unwrap()).unwrap();
            }
        }
    }
    assert_eq!(lines(MIDDLE, &["--nodes", "1"]).len(), 3);
}

#[test]
fn moves_that_differ_only_by_a_turn_of_the_board_are_one_line() {
    let found = lines(
        "Base;InProgress;Black[1];wS1",
        &["--lines", "20", "--depth", "1"],
    );
    assert_eq!(
        found.len(),
        4,
        "an ant, a beetle, a grasshopper and a spider"
    );
}

#[test]
fn an_engine_gives_one_line_and_mistakes_are_named() {
    let engine = format!("uhp:'{BINARY}' uhp --weights hand");
    let [theirs, ours] = [&engine, "hand"].map(|player| {
        lines(
            MIDDLE,
            &["--depth", "2", "--lines", "1", "--weights", player],
        )
    });
    assert!(theirs.len() == 1 && (scores(&theirs)[0] - scores(&ours)[0]).abs() < 0.01);
    for (args, expected) in [
        (
            &["--position", "Base;InProgress;Black[1];wM"][..],
            "--position: move 1",
        ),
        (&["--position", "Base", "--lines", "0"], "--lines"),
        (
            &["--position", "Base", "--lines", "2", "--weights", &engine],
            "only an engine's best move",
        ),
        (&["game.pgn", "--lines", "2"], "--lines"),
    ] {
        let output = run(&[&["analyze"], args].concat(), "");
        assert!(
            !output.status.success() && stderr(&output).contains(expected),
            "{}",
            stderr(&output)
        );
    }
}

#[test]
fn the_score_in_a_games_table_is_that_after_the_move() {
    let args = ["analyze", "-", "--weights", "hand", "--depth", "1"];
    let plies = json_lines(&[&args[..], &["--json"]].concat(), MIDDLE);
    let place = plies
        .iter()
        .position(|ply| ply["loss"].as_f64() > Some(1.0))
        .unwrap();
    let table = succeed(&args, MIDDLE);
    let row = table.lines().nth(2 + place).unwrap();
    assert!(
        row.contains(&format!(
            "{:+.1}",
            plies[place]["played_score"].as_f64().unwrap()
        )),
        "{row}"
    );
}

#[test]
fn a_level_varies_with_its_seed_and_the_option_is_the_flag() {
    let game = format!("newgame {MIDDLE}\n{}", "bestmove time 00:10:00\n".repeat(8));
    let moves = |seed| replies(&["--level", "2", "--seed", seed], &game);
    assert_eq!(moves("1"), moves("1"));
    assert_ne!(moves("1"), moves("2"));
    let by_option = replies(&["--seed", "1"], &format!("options set Level 2\n{game}"));
    assert_eq!(
        (by_option[0].as_str(), &by_option[1..]),
        ("Level;int;2;10;1;10", &moves("1")[..])
    );
    assert!(!run(&["uhp", "--level", "11"], "").status.success());
}

#[test]
fn the_weakest_level_beats_random_play_and_loses_to_a_higher_one() {
    let play = |a, b| json_lines(&["match", a, b, "--pairs", "12", "--json"], "").remove(0);
    let against_random = play("champion @level=1", "random");
    assert_eq!(against_random["entrants"][0]["search"], "level 1");
    assert_eq!(against_random, play("champion @level=1", "random"));
    for result in [
        against_random,
        play("champion @level=3", "champion @level=1"),
    ] {
        assert!(result["elo_low"].as_f64().unwrap() > 0.0, "{result}");
    }
}

#[test]
fn the_options_of_a_viewer_are_accepted() {
    let threads = "options set MaxHelperThreads Auto\noptions set MaxHelperThreads 3\n";
    let all = replies(
        &[],
        &format!("{threads}{}", include_str!("viewer-options.uhp")),
    );
    assert!(
        all.len() == 7 && all.iter().all(|reply| !reply.starts_with("err")),
        "{all:?}"
    );
    assert_eq!(all[1], "MaxHelperThreads;enum;3;None;Auto;None");
}

/// hive-hydra starts the engine for each move, and takes the first line after the second `ok`.
#[test]
fn the_bot_client_of_hivegame_com_gets_a_legal_move_from_each_dialogue() {
    for dialogue in [
        include_str!("empty-turn.uhp"),
        "newgame Base+MLP;NotStarted;White[1]\nbestmove depth 2\n",
        "newgame Base;InProgress;;wS1\nbestmove time 00:00:01\n",
    ] {
        for flags in [&[][..], &["--level", "3"]] {
            let [game, answer] = &replies(flags, dialogue)[..] else {
                panic!("{dialogue}")
            };
            game.parse::<Board>().unwrap().play_str(answer).unwrap();
        }
    }
}

#[test]
fn the_selective_search_finds_the_win_in_five_plies_that_the_exact_one_does() {
    let answers = replies(&[], include_str!("missed-win.uhp"));
    let wins = answers.iter().filter(|answer| {
        let last_report = answer.lines().rev().nth(1);
        last_report.is_some_and(|line| line.starts_with("wB1 bB1;") && line.contains(";Infinity;"))
    });
    assert_eq!(wins.count(), 2, "{answers:?}");
}

#[test]
fn helper_threads_give_a_legal_move_in_time_and_leave_a_search_to_a_depth_as_it_is() {
    let game = "Base+MLP;InProgress;White[3];wL;bP wL-;wQ -wL;bQ bP-";
    let moves = |threads: &str| {
        let dialogue = format!(
            "options set MaxHelperThreads {threads}\noptions set SearchKind Selective\n\
             newgame {game}\nbestmove seconds 0.05\nbestmove depth 6\n"
        );
        let answers = replies(&[], &dialogue);
        game.parse::<Board>()
            .unwrap()
            .play_str(&answers[3])
            .unwrap();
        answers[4].clone()
    };
    assert_eq!([moves("3"), moves("Auto")], [moves("None"), moves("None")]);
}
