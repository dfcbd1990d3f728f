//! A result is about an engine's files as they are now.

use serde_json::json;

use crate::support::{BINARY, stderr, wait_for};
use crate::{Folder, SHORT};

const FEEBLE: &str = r#"{"format": 1, "features": "mzinga", "weights": {}}"#;

#[test]
fn a_stored_match_starts_anew_once_its_engines_weights_are_edited() {
    let Some(folder) = Folder::new() else { return };
    folder.succeed("export --from hand --out w.json");
    let first_weights = folder.read("w.json");
    let players = format!("\"uhp:'{BINARY}' uhp --weights w.json\" hand --depth 1 --max-plies 60");
    let play = |flags: &str| folder.report(&format!("{players} {flags}"));
    let first = play("--pairs 3 --data data");
    folder.write("w.json", FEEBLE);
    let second = play("--pairs 3 --data data");
    assert_ne!(first["identical_pairs"], second["identical_pairs"]);
    assert_eq!(play("--pairs 4 --data data"), play("--pairs 4"));
    folder.write("w.json", &first_weights);
    let again = folder.succeed(&format!("match {players} --pairs 3 --data data"));
    assert!(
        stderr(&again).contains("match 1 is finished"),
        "{}",
        stderr(&again)
    );
}

#[test]
fn a_file_that_the_engine_writes_does_not_make_it_another_player() {
    for habit in ["logs-start", "logs-games"] {
        let Some(folder) = Folder::new() else { return };
        let words =
            format!("match 'uhp:python3 habit.py {habit} out.txt' hand {SHORT} --data data");
        folder.succeed(&words);
        let again = stderr(&folder.succeed(&words));
        assert!(again.contains("match 1 is finished"), "{habit}: {again}");
        assert_ne!(folder.read("out.txt"), "");
    }
}

#[test]
fn a_config_that_the_engine_writes_back_still_counts() {
    let Some(folder) = Folder::new() else { return };
    let words = format!("match 'uhp:python3 habit.py tidies my.cfg' hand {SHORT} --data data");
    for (config, expected) in [
        ("a=1\n", "started match 1"),
        ("a=1", "match 1 is finished"),
        ("a=2\n", "started match 2"),
    ] {
        folder.write("my.cfg", config);
        let log = stderr(&folder.succeed(&words));
        assert!(log.contains(expected), "{config}: {log}");
    }
}

#[test]
fn a_match_on_a_server_pauses_while_its_engines_file_is_another() {
    let Some(folder) = Folder::new() else { return };
    folder.write("my.cfg", "first");
    let engine = "uhp:python3 habit.py plain --config=my.cfg";
    let server = folder.serve(&format!("--allow-engine '{engine}'"));
    server.accept(
        "matches",
        json!({"players": [engine, "random"], "pairs": 100_000, "max_plies": 12}),
    );
    let games = || server.get("matches/1")["games"].as_u64().unwrap();
    wait_for("a game", || (games() > 0).then_some(()));
    folder.write("my.cfg", "second");
    let paused = server.ended("matches/1");
    assert_eq!(paused["state"], "paused");
    assert!(
        paused["verdict"]
            .as_str()
            .unwrap()
            .contains("another my.cfg"),
        "{paused}"
    );

    let played = games();
    server.accept("matches/1/resume", json!({}));
    assert_eq!(server.ended("matches/1")["games"], played);
    folder.write("my.cfg", "first");
    server.accept("matches/1/resume", json!({}));
    wait_for("more games", || (games() > played).then_some(()));
}

#[test]
fn a_listed_engine_offers_its_values_and_one_without_them_is_told_so() {
    let Some(folder) = Folder::new() else { return };
    folder.write(
        "e.sh",
        "test -n \"$1\" && exec \"$HIVETUNE\" uhp --weights hand",
    );
    folder.write(
        "run.toml",
        "[engine]\ncommand = 'uhp:sh e.sh {params}'\nvalues = 'a:2.5'",
    );
    let server = folder.serve("--allow-engine run.toml");
    let settings = server.get("settings");
    let engine = settings["engines"][0].as_str().unwrap();
    assert_eq!(
        settings["engine_values"],
        json!({engine: [{"name": "a", "value": 2.5}]})
    );
    let (status, refusal) = server.post("matches", json!({"players": [engine, "hand"]}));
    assert!(
        status == 422 && refusal.contains("@param.NAME=VALUE"),
        "{refusal}"
    );
    let check = |pairs| {
        server
            .post(
                "settings/check?form=match",
                json!({"players": ["hand", "hand"], "pairs": pairs}),
            )
            .0
    };
    assert_eq!([check(1), check(0)], [204, 422]);
}

#[test]
fn a_config_that_mzinga_would_ignore_stops_the_match() {
    let Some(folder) = Folder::new() else { return };
    folder.write("mzinga.py", &folder.read("habit.py"));
    folder.write("good.xml", "<MzingaEngine/>");
    folder.write("cut.xml", "<MzingaEngine><GameAI>");
    for (config, plays) in [
        ("good.xml", true),
        ("cut.xml", false),
        ("missing.xml", false),
    ] {
        let output = folder.run(&format!(
            "match 'uhp:python3 mzinga.py {config}' hand {SHORT}"
        ));
        assert_eq!(output.status.success(), plays, "{}", stderr(&output));
        assert_eq!(stderr(&output).contains("Mzinga would ignore"), !plays);
    }
}
