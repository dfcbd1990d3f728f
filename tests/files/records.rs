use std::fs;

use crate::{SAMPLES, run, succeed, support};

#[test]
fn one_bad_file_in_a_folder_is_reported_and_the_rest_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let pgn = fs::read_to_string(format!("{SAMPLES}/game.pgn")).unwrap();
    fs::create_dir(folder.path().join("more")).unwrap();
    for (name, text) in [
        ("a.pgn", pgn.replace("5. wB1 -wL", "5. wB1 bQ-")),
        ("b.PGN", pgn.clone()),
        ("more/c.txt", pgn),
        ("notes.md", "not a game".into()),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let output = run(&["records", folder.path().to_str().unwrap()], "");
    let game = succeed(&["records", "game.sgf"], "");
    assert_eq!(support::stdout(&output), game.repeat(2));
    let logs = support::stderr(&output);
    assert!(logs.contains("a.pgn: line 12: move 5 (wB1 bQ-)"), "{logs}");
    assert!(logs.contains("games read: 2; not read: 1"), "{logs}");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn real_records_give_the_games_that_mzinga_reads() {
    let Some(reference) = support::reference() else {
        return;
    };
    let folder = reference.join("records");
    let expected = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert_eq!(expected.lines().count(), 60);
    for (file, game) in expected.lines().map(|line| line.split_once('\t').unwrap()) {
        let read = succeed(&["records", folder.join(file).to_str().unwrap()], "");
        assert_eq!(read.trim_end(), game, "{file}");
    }
    for (file, result) in [("game61.sgf", "WhiteWins"), ("game62.sgf", "BlackWins")] {
        let read = succeed(&["records", folder.join(file).to_str().unwrap()], "");
        assert_eq!(read.split(';').nth(1), Some(result), "{file}");
    }
}

#[test]
fn real_records_survive_a_trip_through_pgn() {
    let Some(reference) = support::reference() else {
        return;
    };
    let folder = reference.join("records");
    let pgn = succeed(
        &["records", "--format", "pgn", folder.to_str().unwrap()],
        "",
    );
    assert_eq!(pgn.matches("[GameType ").count(), 62 + 60);
    assert_eq!(succeed(&["records", "--format", "pgn", "-"], &pgn), pgn);
}
