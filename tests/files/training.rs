//! What `fit`, `worth` and `selfplay` learn from: edited `.npz` files, and records with forfeits.

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

use crate::support::{self, stderr, stdout};

const SELF_PLAY: &str = "selfplay --game-type Base --weights hand --depth 1 --positions 500";
const FIT: &str = "--game-type Base --features classic";

fn run(folder: &TempDir, words: &str) -> Output {
    let mut command = support::hivetune();
    command.current_dir(folder).args(words.split(' '));
    command.output().unwrap()
}

fn succeed(folder: &TempDir, words: &str) -> Output {
    let output = run(folder, words);
    assert!(output.status.success(), "{words}: {}", stderr(&output));
    output
}

fn refusal(folder: &TempDir, words: &str) -> String {
    let output = run(folder, words);
    assert_eq!(output.status.code(), Some(1), "{words}");
    stderr(&output)
}

#[test]
fn the_rows_of_an_npz_file_are_the_data_however_numpy_saved_them() {
    let python = || Command::new("python3");
    let has_numpy = python().args(["-c", "import numpy"]).output();
    if !has_numpy.is_ok_and(|output| output.status.success()) {
        return support::skip("NumPy is not installed");
    }
    let folder = &tempfile::tempdir().unwrap();
    succeed(folder, &format!("{SELF_PLAY} --out a.npz"));
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/edited_npz.py");
    let saved = python().arg(script).current_dir(folder).output().unwrap();
    assert!(saved.status.success(), "{}", stderr(&saved));
    let counts = stdout(&saved);
    let (all, kept) = counts.trim().split_once(' ').unwrap();

    let fit = |name: &str| succeed(folder, &format!("fit {name}.npz {FIT}"));
    let whole = stdout(&fit("a"));
    for (name, positions) in [("a", all), ("filtered", kept), ("doubled", "1000")] {
        let logs = stderr(&fit(name));
        assert!(
            logs.contains(&format!("fitted {positions} positions")),
            "{name}: {logs}"
        );
    }
    for name in ["shuffled", "retyped"] {
        assert_eq!(stdout(&fit(name)), whole, "{name}");
    }
    for name in ["filtered", "flipped"] {
        assert_ne!(stdout(&fit(name)), whole, "{name}");
    }

    let column = |file: &str, name: &str| -> Vec<String> {
        let words = format!("selfplay {file}.npz --game-type Base --no-search --out -");
        let text = succeed(folder, &words).stdout;
        let mut table = csv::Reader::from_reader(text.as_slice());
        let place = table
            .headers()
            .unwrap()
            .iter()
            .position(|cell| cell == name);
        let cells = table
            .records()
            .map(|row| row.unwrap()[place.unwrap()].to_owned());
        cells.collect()
    };
    assert!(column("restated", "result") == ["1"; 500]);
    assert_eq!(column("filtered", "ply").len().to_string(), kept);

    for (name, cause) in [
        ("two-scores", "the array score: it has the shape [500, 2]"),
        ("short", "the array score has 499 rows, but game has 500"),
        ("soft", "game 0 has the result 0.9"),
        ("objects", "the array games: it holds Python objects"),
        ("renumbered", "game 0: "),
        ("no-ply", "it lacks the array ply"),
        ("negative", "-1 cannot be in the array game"),
    ] {
        let error = refusal(folder, &format!("fit {name}.npz {FIT}"));
        assert!(error.contains(&format!("{name}.npz: {cause}")), "{error}");
    }
}

#[test]
fn positions_that_were_saved_again_are_not_taken_for_games() {
    let folder = &tempfile::tempdir().unwrap();
    let positions = stdout(&succeed(folder, &format!("{SELF_PLAY} --out -")));
    let with_index: String = positions
        .lines()
        .map(|line| format!(",{line}\r\n"))
        .collect();
    fs::write(folder.path().join("a.csv"), format!("\u{feff}{with_index}")).unwrap();
    let error = refusal(folder, &format!("fit a.csv {FIT}"));
    assert!(error.contains("has positions and not games"), "{error}");
}

#[test]
fn nothing_is_learnt_from_a_forfeit_in_any_form_of_its_record() {
    let folder = &tempfile::tempdir().unwrap();
    let game = |termination: &str| {
        format!(
            "[GameType \"Base\"]\n[Termination \"{termination}\"]\n1. wS1 2. bS1 wS1- 3. wQ -wS1 1-0\n"
        )
    };
    let forfeits = game("forfeit, it crashed") + &game("time forfeit");
    fs::write(folder.path().join("lost.pgn"), &forfeits).unwrap();
    fs::write(
        folder.path().join("mixed.pgn"),
        forfeits + &game("resignation"),
    )
    .unwrap();
    succeed(folder, "records lost.pgn --out lost.txt");
    for file in ["lost.pgn", "lost.txt"] {
        for command in ["fit", "worth rich", "selfplay --out a.csv"] {
            let error = refusal(folder, &format!("{command} {file} --game-type Base"));
            assert!(
                error.contains("left out 2 that ended in a forfeit"),
                "{error}"
            );
            assert!(error.contains("no finished game"), "{error}");
        }
    }
    let logs = stderr(&succeed(folder, &format!("fit mixed.pgn {FIT}")));
    assert!(logs.contains("positions of 1 games"), "{logs}");
}
