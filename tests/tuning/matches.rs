//! Stored matches: from the command line, across kills, and from an earlier version.

use std::{fs, process::Stdio};

use serde_json::{Value, json};

use crate::{
    rig::{DATABASE, Folder, tiny},
    support::{BINARY, Process, stderr, stdout, wait_for},
};

const MATCH: &str = "match hand random random --gauntlet --game-type Base --depth 1 --quiescence 0 --max-plies 40 --json";

fn report(folder: &Folder, words: &str) -> Value {
    serde_json::from_slice(&folder.succeed(words).stdout).unwrap()
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
fn a_stored_match_has_the_same_games_across_a_kill_a_hang_up_and_a_server() {
    let folder = Folder::new(json!({}));
    let stored = format!("{MATCH} --data hivetune-data");
    report(&folder, &format!("{stored} --pairs 2"));
    for signal in ["KILL", "HUP"] {
        let before = folder.number("SELECT count(*) FROM games");
        let mut command = folder.command(&format!("{stored} --pairs 400000 --workers 1"));
        // Few games are then played before the signal, however busy the machine is.
        command.env("HIVETUNE_SLOWDOWN", "20");
        let mut process = Process::spawn(command.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_for("more games", || {
            (folder.number("SELECT count(*) FROM games") > before).then_some(())
        });
        process.signal(signal);
        assert_eq!(
            process.wait().unwrap().code(),
            (signal == "HUP").then_some(1)
        );
    }
    let pairs = folder.number("SELECT count(*) FROM games") as u32 / 4 + 5;
    let resumed = report(
        &folder,
        &format!("{stored} --pairs {pairs} --save resumed.pgn"),
    );
    assert_eq!(folder.number("SELECT count(*) FROM matches"), 1.0);
    assert_eq!(resumed["games"], 4 * pairs);

    let direct = report(
        &folder,
        &format!("{MATCH} --pairs {pairs} --save direct.pgn"),
    );
    assert_eq!(resumed, direct);
    assert_eq!(read(&folder, "resumed.pgn"), read(&folder, "direct.pgn"));

    let server = folder.serve();
    let refusal = folder.refusal(&stored);
    assert!(refusal.contains("hivetune runs match"), "{refusal}");
    let posted = format!(
        "runs --server {} {MATCH} --pairs {pairs} --wait",
        server.url
    );
    assert_eq!(report(&folder, &posted)["report"], direct);
    let same_games = "SELECT count(*) FROM moves a JOIN moves b
                      ON b.game_id = a.game_id + (1 << 21) AND a.moves = b.moves";
    assert_eq!(folder.number(same_games), f64::from(4 * pairs));
}

#[test]
fn the_same_command_prints_a_finished_match_again_unless_a_player_has_changed() {
    let folder = Folder::new(json!({}));
    let engine = format!("#!/bin/sh\nexec '{BINARY}' uhp --weights hand\n");
    folder.write("engine", &engine);
    let executable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    fs::set_permissions(folder.path("engine"), executable).unwrap();
    let weights = |value| json!({"weights": {"QueenBee.EnemyNeighborWeight": value}}).to_string();
    folder.write("mine.json", weights(-1));
    let command =
        "match mine.json uhp:./engine --depth 1 --pairs 1 --max-plies 10 --data hivetune-data";
    let matches_after = |flags: &str| {
        let output = folder.succeed(&format!("{command} {flags}"));
        assert!(
            stdout(&output).contains("Games     2:"),
            "{}",
            stderr(&output)
        );
        folder.number("SELECT count(*) FROM matches")
    };
    assert_eq!([matches_after(""), matches_after("")], [1.0, 1.0]);
    folder.write("mine.json", weights(-2));
    assert_eq!(matches_after(""), 2.0);
    folder.write("engine", engine + "# built again\n");
    assert_eq!(matches_after(""), 3.0);
    assert_eq!(
        [matches_after("--name x"), matches_after("--name x")],
        [4.0, 4.0]
    );
}

#[test]
fn a_match_in_a_data_folder_may_name_its_runs_and_does_not_start_them() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    server.post("runs", tiny(json!({"name": "first"})));
    server.reach_generation(1, 1);
    server.stop();
    let games = folder.number("SELECT games FROM runs");
    let command = "match run:1 random --depth 1 --pairs 30 --json";
    let result = report(&folder, &format!("{command} --data hivetune-data"));
    assert_eq!(
        (&result["game_type"], &result["entrants"][0]["run"]),
        (&json!("Base"), &json!(1))
    );
    assert!(
        result["entrants"][0]["description"]
            .as_str()
            .unwrap()
            .ends_with("of run 1 \"first\"")
    );
    assert_eq!(folder.number("SELECT games FROM runs"), games);
    let of_file =
        "match hivetune-data/champions/run-1.json random --game-type Base --depth 1 --pairs 1";
    assert!(stdout(&folder.succeed(of_file)).contains("of run 1 \"first\""));
    assert!(
        folder
            .refusal(command)
            .contains("run:1 is a player in a data folder")
    );

    assert!(
        folder
            .refusal("match hand absent.json --data other")
            .contains("absent.json")
    );
    assert!(!folder.path("other").exists());
}

#[test]
fn an_engine_that_is_no_longer_listed_is_not_started_by_a_clone_a_resume_or_a_match() {
    let folder = Folder::new(json!({}));
    folder.write(
        "engine.sh",
        format!("touch ran\nexec '{BINARY}' uhp --weights hand\n"),
    );
    let engine = "uhp:sh engine.sh";
    let server = folder.start(folder.command("serve --allow-engine").arg(engine));
    server.post("runs", tiny(json!({"generations": 1, "proof": {"yardsticks": [engine], "pairs": 1, "final_pairs": 1}})));
    server.run_when(1, |run| run["state"] == "finished");
    let players = [
        format!("{engine} @depth=1 @name=listed"),
        "random".to_owned(),
    ];
    let id = server.post("matches", json!({"players": players, "pairs": 100_000}))["id"].clone();
    server.stop();
    fs::remove_file(folder.path("ran")).unwrap();

    let server = folder.serve();
    let clone = ureq::post(format!("{}/api/runs/1/clone", server.url)).send_json(json!({}));
    assert!(matches!(clone, Err(ureq::Error::StatusCode(422))));
    server.post("runs/1/extend", json!({"generations": 1}));
    let run = server.run_when(1, |run| run["state"] == "failed");
    let played = wait_for("the match to fail", || {
        Some(server.get(&format!("matches/{id}"))).filter(|shown| shown["state"] == "failed")
    });
    for cause in [&run["message"], &played["verdict"]] {
        assert!(
            cause.as_str().unwrap().contains("--allow-engine"),
            "{cause}"
        );
    }
    assert!(!folder.path("ran").exists());
}

/// The fixture was made by version 0.1.0, and must never be made again. Its match 5 is finished,
/// 6 was against an individual of a run that has been deleted, 7 failed, and 8 has yet to begin.
#[test]
fn the_matches_of_the_second_schema_open_go_on_and_outlive_their_run() {
    let folder = Folder::new(json!({}));
    folder.write(DATABASE, include_bytes!("fixtures/schema-2-matches.db"));
    let server = folder.serve();
    let finished = |id: u32, games: u32| {
        wait_for("the match", || {
            let now = server.get(&format!("matches/{id}"));
            (now["state"] == "finished" && now["games"] == games).then_some(now)
        })
    };
    let old = finished(5, 8);
    for (key, value) in [
        ("run", json!(1)),
        ("a", json!({"id": 4, "name": "g1.1"})),
        ("b", json!({"id": 3, "name": "random"})),
        ("search", json!("40 nodes, quiescence 2")),
        ("wins", json!(7)),
        ("draws", json!(1)),
        ("pentanomial", json!([0, 0, 0, 1, 3])),
    ] {
        assert_eq!(old[key], value, "{key}");
    }
    assert_eq!(old["report"]["seed"], u64::MAX);
    assert_eq!(old["report"]["matches"][0]["endings"]["surrounded"], 7);
    let wins = server.get("runs/1/games?contest=5&ending=surrounded");
    assert_eq!(wins.as_array().unwrap().len(), 7);
    let orphan = finished(6, 4);
    assert_eq!(orphan["b"], json!({"id": null, "name": "(deleted)"}));
    assert_eq!(orphan["report"]["matches"][0]["identical_pairs"], 2);
    assert_eq!(server.get("matches/7")["state"], "failed");
    let timed = "SELECT search FROM match_players WHERE match_id = 7 AND place = 0";
    let search = json!({"limit": {"time": {"secs": 1, "nanos": 500_000_000}}, "quiescence": 2, "kind": "exact"});
    assert_eq!(folder.sql(timed), [search.to_string()]);
    finished(8, 6);

    ureq::delete(format!("{}/api/runs/1", server.url))
        .call()
        .unwrap();
    wait_for("the purge", || {
        (folder.number("SELECT count(*) FROM purges") == 0.0).then_some(())
    });
    server.post("matches/5/extend", json!({"pairs": 1}));
    assert_eq!(finished(5, 10)["run"], Value::Null);
    let first = server.get("matches/5/games")[9]["id"].clone();
    assert!(server.get(&format!("games/{first}"))["positions"][1]["white_score"].is_number());
}

#[test]
fn a_run_with_endless_searches_leaves_the_only_worker_to_a_run_with_a_larger_share() {
    let folder = Folder::new(json!({}));
    let server = folder.start(&mut folder.command("serve --workers 1"));
    server.post(
        "runs",
        tiny(json!({"search": {"depth": 8}, "max_plies": 500})),
    );
    wait_for("the long pair", || {
        (server.get("status")["playing_pairs"] == 1).then_some(())
    });
    server.post("runs", tiny(json!({"share": 1000, "generations": 5})));
    server.run_when(2, |run| run["state"] == "finished");
    assert_eq!(server.get("runs/1")["generation"], 0);
    server.stop();
}
