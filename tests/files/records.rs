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
    let mut off_the_board = 0;
    for (file, game) in expected.lines().map(|line| line.split_once('\t').unwrap()) {
        let path = folder.join(file);
        let read = succeed(&["records", path.to_str().unwrap(), "--no-results"], "");
        assert_eq!(read.trim_end(), game, "{file}");
        let stated = succeed(&["records", path.to_str().unwrap()], "");
        let state = stated.split(';').nth(1).unwrap();
        off_the_board += u32::from(!game.contains(state));
        assert_eq!(
            stated.trim_end(),
            game.replace("InProgress", state),
            "{file}"
        );
    }
    assert_eq!(off_the_board, 7);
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

#[test]
fn fit_and_eval_take_games_that_were_played_elsewhere() {
    let games = "Base+MLP;BlackWins;White[4];wG1;bP wG1-;wQ -wG1;bQ bP/;wA1 \\wQ;bA1 bP\\\n\
                 Base+MLP;WhiteWins;White[3];wQ;bG1 wQ-;wA1 -wQ;bQ bG1/\n";
    assert_eq!(succeed(&["eval"], games).lines().count(), 2);
    let input = format!("{games}wS1;bQ wS1-;wA1 -wS1;1-0\n");
    let output = run(&["fit", "-", "--game-type", "Base+MLP"], input);
    let logs = support::stderr(&output);
    assert!(output.status.success(), "{logs}");
    assert!(logs.contains("positions of 3 games"), "{logs}");
}

#[test]
fn a_folder_gets_one_pgn_file_a_game_and_is_never_filled_twice() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = format!("{}/games/", scratch.path().display());
    let args = ["records", "game.sgf", "bare-moves.txt", "--out", &folder];
    assert_eq!(succeed(&args, ""), "");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    let first = fs::read_to_string(format!("{folder}game-000001.pgn")).unwrap();
    assert_eq!(
        first,
        succeed(&["records", "game.sgf", "--format", "pgn"], "")
    );
    assert_eq!(succeed(&["records", &folder], ""), succeed(&args[..3], ""));

    let again = run(&args, "");
    assert_eq!(again.status.code(), Some(1));
    assert!(support::stderr(&again).contains("it already has games"));
}

#[test]
fn a_character_that_cannot_be_read_is_reported_with_its_line() {
    let pgn = b"[GameType \"Base\"]\r\n[White \"Jos\xe9\"]\r\n1. wS1\r\n1-0\r\n";
    let output = run(&["records", "-", "--results"], pgn);
    assert_eq!(support::stdout(&output), "Base;WhiteWins;Black[1];wS1\n");
    let logs = support::stderr(&output);
    assert!(logs.contains("stdin: line 2 has a character"), "{logs}");
}

#[test]
fn a_resignation_is_kept_unless_only_the_board_is_asked_for() {
    for file in ["game.sgf", "game.pgn"] {
        let stated = succeed(&["records", file], "");
        assert!(stated.starts_with("Base+LP;BlackWins;"), "{stated}");
        assert_eq!(succeed(&["records", file, "--results"], ""), stated);
        let on_board = succeed(&["records", file, "--no-results"], "");
        assert_eq!(on_board, stated.replace("BlackWins", "InProgress"));
    }
}

#[test]
fn a_zip_archive_and_an_analysis_are_read_by_name_or_from_stdin() {
    for (file, game) in [
        (
            "games.zip",
            "Base;InProgress;Black[2];wG1;bS1 wG1-;wQ -wG1\n",
        ),
        (
            "analysis-tree.json",
            "Base+MLP;InProgress;Black[3];wL;bP wL-;wQ -wL;bQ bP-;wM \\wL\n",
        ),
    ] {
        let bytes = fs::read(format!("{SAMPLES}/{file}")).unwrap();
        assert_eq!(succeed(&["records", file], ""), game);
        assert_eq!(succeed(&["records", "-"], bytes), game);
    }
}
