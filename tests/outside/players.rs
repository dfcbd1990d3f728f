//! Every command takes a player as `match` does, and `--workers` if it plays games.

use std::fs::File;

use crate::Folder;
use crate::support::{BINARY, stderr, stdout};

const POSITION: &str = r"Base;InProgress;White[4];wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wA1 \wQ;bA1 bQ/";
const SELFPLAY: &str = "selfplay --game-type Base --depth 1 --positions 150 --workers 2";

fn engine() -> String {
    format!(
        "uhp:{} uhp --weights hand",
        shlex::try_quote(BINARY).unwrap()
    )
}

/// The output of a command that is given `input`.
#[track_caller]
fn answer(folder: &Folder, words: &str, input: &str) -> String {
    folder.write("input.txt", input);
    let input = File::open(folder.path("input.txt")).unwrap();
    let output = folder.command(words).stdin(input).output().unwrap();
    assert!(output.status.success(), "{words}: {}", stderr(&output));
    stdout(&output)
}

/// These cells of each row.
fn cells(folder: &Folder, file: &str, names: &[&str]) -> Vec<Vec<String>> {
    let rows = csv::Reader::from_path(folder.path(file)).unwrap();
    let cells = |row: std::collections::HashMap<String, String>| {
        names.iter().map(|name| row[*name].clone()).collect()
    };
    rows.into_deserialize().flatten().map(cells).collect()
}

#[test]
fn the_engine_searches_as_its_player_s_settings_say() {
    let Some(folder) = Folder::new() else { return };
    let search = |player: &str, limit: &str| {
        let input = format!(
            "options set ReportIntermediateBestMoves True\nnewgame {POSITION}\nbestmove {limit}\n"
        );
        answer(&folder, &format!("uhp --weights '{player}'"), &input)
    };
    let shallow = search("champion", "depth 1");
    assert_ne!(search("champion", "depth 2"), shallow);
    assert_eq!(search("champion @depth=1", "depth 2"), shallow);
    assert_eq!(search("champion @depth=1", "time 00:01:00"), shallow);
    assert_eq!(
        search("hand @nodes=300", "depth 1"),
        search("hand", "nodes 300")
    );

    let words = "uhp --weights 'hand @level=3 @quiescence=5 @search=exact @name=x'";
    let options = answer(&folder, words, "options\n");
    for option in ["Level;int;3;", "MaxDepth;int;5;", "SearchKind;enum;Exact;"] {
        assert!(options.contains(option), "{options}");
    }
}

#[test]
fn a_stored_player_is_the_same_as_its_file_in_every_command() {
    let Some(folder) = Folder::new() else { return };
    folder.write(
        "run.toml",
        "game_type = 'Base'\ngenerations = 1\nmax_plies = 20\nsearch.depth = 1\n\
         evolution.population = 2\nchallenge.pairs = 1\nopenings.build = 0\n\
         proof = { pairs = 0, final_pairs = 0 }",
    );
    folder.succeed("tune run.toml --listen 127.0.0.1:0 --workers 1");
    let moves = format!("newgame {POSITION}\nbestmove depth 1\n");
    for (words, input) in [
        ("uhp --weights", &*moves),
        ("eval --weights", POSITION),
        ("analyze --position Base --depth 1 --json --weights", ""),
        (&format!("{SELFPLAY} --out - --weights"), ""),
        (
            "book build --game-type Base --size 3 --out - --self-play",
            "",
        ),
    ] {
        let [stored, file] = ["run:1", "champion.json"]
            .map(|player| answer(&folder, &format!("{words} '{player} @name=x'"), input));
        assert!(stored == file && !file.is_empty(), "{words}");
    }
}

#[test]
fn a_setting_that_a_command_has_no_use_for_is_named() {
    let Some(folder) = Folder::new() else { return };
    for (words, expected) in [
        ("eval --weights 'hand @depth=2'", "no use for @depth=2"),
        ("export --from 'hand @nodes=9'", "no place for @nodes=9"),
        ("uhp --weights uhp:other", "has no weights"),
        (
            "selfplay --positions 9 --out a.csv --weights random --policy",
            "only weights",
        ),
        (
            "selfplay --positions 9 --out a.csv --workers 0",
            "no --nats",
        ),
    ] {
        let output = folder.run(words);
        assert!(
            !output.status.success() && stderr(&output).contains(expected),
            "{words}"
        );
    }
}

#[test]
fn the_number_of_workers_changes_no_result() {
    let Some(folder) = Folder::new() else { return };
    folder.write(
        "book.txt",
        &answer(&folder, "book build --game-type Base --size 40 --out -", ""),
    );
    for words in [
        "fit --selfplay --games 40 --features classic",
        "book build --size 3 --out - --self-play 'hand @depth=1'",
        "book compare hand random --book book.txt",
    ] {
        let [one, three] = [1, 3].map(|workers| {
            answer(
                &folder,
                &format!("{words} --game-type Base --workers {workers}"),
                "",
            )
        });
        assert!(one == three && !one.is_empty(), "{words}");
    }
    let [one, three] = [1, 3].map(|workers| {
        let words = "worth rich --game-type Base --games 60 --depth 1 --pairs 1 --json";
        let report = answer(&folder, &format!("{words} --workers {workers}"), "");
        let report: serde_json::Value = serde_json::from_str(&report).unwrap();
        ["gain", "elo", "games"].map(|key| report["candidates"][0][key].clone())
    });
    assert!(one == three && one[2] == 2, "{one:?} {three:?}");
}

#[test]
fn an_outside_engine_gives_the_data_that_its_weights_give() {
    let Some(folder) = Folder::new() else { return };
    let engine = shlex::try_quote(&engine()).unwrap().into_owned();
    folder.succeed(&format!("{SELFPLAY} --weights hand --out own.csv"));
    folder.succeed(&format!("{SELFPLAY} --weights {engine} --out engine.csv"));
    let names = ["game", "position", "best", "played", "result", "forced"];
    let own = cells(&folder, "own.csv", &names);
    assert!(own.len() == 150 && own == cells(&folder, "engine.csv", &names));
    let [own, theirs] = ["own.csv", "engine.csv"].map(|file| cells(&folder, file, &["score"]));
    for (own, theirs) in own.iter().zip(&theirs) {
        let [own, theirs] = [own, theirs].map(|row| row[0].parse().unwrap_or(0.0_f64));
        assert!(
            (own - theirs).abs() < 0.01 + 1e-6 * own.abs(),
            "{own} {theirs}"
        );
    }

    let book = format!("book build --game-type Base --size 3 --out - --self-play {engine}");
    assert!(answer(&folder, &book, "").contains("InProgress"));
}

#[test]
fn an_engine_that_only_forfeits_ends_selfplay_and_leaves_no_file() {
    let Some(folder) = Folder::new() else { return };
    folder.write("mock.py", include_str!("../matches/mock_engine.py"));
    let engine = format!("\"uhp:python3 mock.py '{BINARY}' cheat\"");
    let output = folder.run(&format!("{SELFPLAY} --weights {engine} --out out/a.csv"));
    let said = stderr(&output);
    assert!(
        !output.status.success() && said.contains("forfeited 10 games"),
        "{said}"
    );
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 0);
}

#[test]
fn a_program_in_this_folder_is_suggested_as_it_must_be_written() {
    let Some(folder) = Folder::new() else { return };
    folder.write("my engine", "");
    let words = r#"match hand 'uhp:"my engine"' --pairs 1"#;
    let said = stderr(&folder.command(words).output().unwrap());
    assert!(said.contains("write './my engine'"), "{said}");
}
