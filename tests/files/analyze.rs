use serde_json::Value;

use crate::eval::WON;
use crate::{run, succeed, support};

fn analysis(flags: &[&str], input: &str) -> Vec<Value> {
    let text = succeed(&[&["analyze", "--json"], flags].concat(), input);
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect::<Vec<_>>()
}

#[test]
fn every_kind_of_record_gets_a_line_for_each_ply() {
    for file in [
        "game.sgf",
        "game.pgn",
        "bare-moves.txt",
        "unwritten-pass.sgf",
    ] {
        let plies = analysis(&[file, "--nodes", "300"], "");
        assert!(plies.len() > 3, "{file}");
        let first_game = plies.iter().filter(|ply| ply["game"] == 1);
        for (number, ply) in (1..).zip(first_game) {
            assert_eq!(ply["ply"], number);
            assert_eq!(ply["line"][0], ply["best"]);
            assert!(
                ply["score"].is_f64() && ply["loss"].as_f64().unwrap() >= 0.0,
                "{ply}"
            );
            assert_eq!(ply["move"] == ply["best"], ply["loss"] == 0.0, "{ply}");
        }
    }
}

#[test]
fn a_win_that_was_missed_is_the_worst_move() {
    let missed = WON
        .replace(r"wA3 bQ\", "wG2 -wG1")
        .replace("WhiteWins", "InProgress");
    for limit in [["--depth", "2"], ["--nodes", "2000"], ["--time", "0.01"]] {
        let plies = analysis(&[&["-"], &limit[..]].concat(), &missed);
        let last = plies.last().unwrap();
        assert_eq!([&last["score"], &last["loss"]], [f64::MAX; 2], "{last}");
        assert!(
            last["worst"].is_u64() && last["best"] != last["move"],
            "{last}"
        );
    }
    let text = succeed(&["analyze", "-", "--depth", "2"], &missed);
    assert!(
        text.contains("Ply 13: White played wG2 -wG1 instead of"),
        "{text}"
    );
    assert!(text.contains("went from White wins to"), "{text}");
}

#[test]
fn scores_are_from_whites_side_whoever_moves() {
    let plies = analysis(&["-", "--depth", "2", "--weights", "hand"], WON);
    // Black's last move allowed the win.
    assert_eq!(
        [&plies[11]["played_score"], &plies[12]["score"]],
        [f64::MAX; 2]
    );
}

#[test]
fn an_outside_engine_is_asked_for_its_scores_and_lines() {
    let engine = format!("uhp:'{}' uhp --weights hand", support::BINARY);
    let theirs = analysis(&["-", "--depth", "2", "--weights", &engine], WON);
    let ours = analysis(&["-", "--depth", "2", "--weights", "hand"], WON);
    for (theirs, ours) in theirs.iter().zip(&ours) {
        let [one, other] = [theirs, ours].map(|ply| ply["score"].as_f64().unwrap());
        assert!((one - other).abs() < 0.01, "{theirs} {ours}");
    }
    assert!(theirs[5]["line"].as_array().unwrap().len() >= 2);
    assert_eq!((theirs.len(), &theirs[5]["depth"]), (13, &2.into()));
}

#[test]
fn what_cannot_be_analysed_is_named() {
    for (args, input, cause) in [
        (&["nothing.sgf"][..], "", "nothing.sgf"),
        (&["-"], "Base;InProgress;White[2];wS1;wS2 wS1-", "wS2 wS1-"),
        (
            &["game.sgf", "--weights", "random"],
            "",
            "random has no opinion",
        ),
    ] {
        let output = run(&[&["analyze"], args].concat(), input);
        let message = support::stderr(&output);
        assert!(
            !output.status.success() && message.contains(cause),
            "{message}"
        );
    }
}
