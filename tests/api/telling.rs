//! The API says all that is amiss, and leaves nothing out of an individual's record.

use std::{
    fs,
    io::{BufRead, BufReader},
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{
    server::{Server, feeble, rows, tiny_run},
    support::{Process, hivetune, stdout, wait_for},
};

#[test]
fn every_fault_of_the_settings_is_named_at_once_and_in_plain_words() {
    let server = Server::idle();
    let config = json!({
        "generations": 2.5, "share": 0, "evolution": {"population": -3}, "search": {"depth": 99},
        "start": [{"name": "mine.json", "content": "{"}, "hand", "run:9"], "weights": {"tune": "all"},
    });
    for path in ["/api/runs", "/api/settings/check"] {
        let reply = server.post(path, config.clone());
        let words = "must be a whole number from 1 to 1000000, not 2.5";
        reply.refused(422, Some("generations"), words);
        let error = reply.json();
        let fields: Vec<_> = rows(&error["others"])
            .iter()
            .map(|fault| &fault["field"])
            .collect();
        let expected = [
            "evolution.population",
            "weights.tune",
            "share",
            "search.depth",
            "start[0]",
            "start[2]",
        ];
        assert_eq!(fields, expected);
        assert_eq!(
            error["others"][1]["error"],
            "weights.tune: must be a list, not \"all\""
        );
        assert!(!reply.text.contains("u32"));
    }
    assert_eq!(server.post("/api/settings/check", json!({})).status, 204);
    assert_eq!(server.json("/api/runs"), json!([]));
}

#[test]
fn every_fault_of_a_match_is_named_at_once() {
    let server = Server::idle();
    let config = json!({
        "players": ["run:9", "hand", {"name": "mine.json", "content": "{"}], "pairs": "many",
        "sprt": {"lo": "0", "hi": 5}, "search": {"depth": 99}, "book": "unlisted.txt",
    });
    let reply = server.post("/api/matches", config);
    reply.refused(422, Some("pairs"), "must be a whole number");
    let error = reply.json();
    let fields: Vec<_> = rows(&error["others"])
        .iter()
        .map(|fault| &fault["field"])
        .collect();
    assert_eq!(
        fields,
        [
            "sprt.lo",
            "search.depth",
            "players[0]",
            "players[2]",
            "book"
        ]
    );
}

#[test]
fn what_is_left_out_of_a_book_is_a_warning_of_its_run_and_its_match() {
    let server = Server::idle();
    let book = "Base;InProgress;White[2];wQ;bQ wQ-\nBase;InProgress;White[2];wS1;bS1 wS1-\n";
    let book = json!({"name": "two.txt", "content": book});
    let run = server.post("/api/runs", tiny_run(json!({"openings": {"book": book}})));
    assert!(
        run.ok().json()["warnings"]
            .to_string()
            .contains("two.txt: left out 1")
    );

    let config = json!({"players": ["hand", "random"], "game_type": "Base", "book": book});
    let id = &server.post("/api/matches", config).ok().json()["id"];
    let warnings = server.json(&format!("/api/matches/{id}"))["report"]["warnings"].to_string();
    assert!(warnings.contains("two.txt: left out 1") && warnings.contains("runs out after pair 1"));
}

#[test]
fn namesakes_of_two_runs_are_told_apart_in_a_game_type_that_can_be_chosen() {
    let server = Server::idle();
    for game_type in ["Base", "Base+M"] {
        server
            .post("/api/runs", tiny_run(json!({"game_type": game_type})))
            .ok();
    }
    for (chosen, played, stranger) in [(None, "Base", 2), (Some("Base+M"), "Base+M", 1)] {
        let config = json!({"players": ["run:1", "run:2"], "game_type": chosen});
        let started = server.post("/api/matches", config).ok().json();
        assert_eq!(started["name"], "hand of run 1 against hand of run 2");
        assert_eq!(started["game_type"], played);
        let report = &server.json(&format!("/api/matches/{}", started["id"]))["report"];
        let warning = format!("hand of run {stranger} is from a run of");
        assert!(
            report["warnings"].to_string().contains(&warning),
            "{report}"
        );
    }
}

#[test]
fn warnings_are_shown_with_their_run_its_clone_and_a_match() {
    let server = Server::idle();
    let base = server.stdout("export --from hand --game-type Base");
    let base = json!({"name": "base.json", "content": base});
    let config = tiny_run(json!({"game_type": "Base+M", "start": [base]}));
    let assert_both = |warnings: &Value| {
        assert_eq!(rows(warnings).len(), 2, "{warnings}");
        assert!(warnings[0].as_str().unwrap().contains("no workers"));
        assert!(warnings[1].as_str().unwrap().contains("0 for Mosquito"));
    };
    assert_both(&server.post("/api/runs", config).ok().json()["warnings"]);
    assert_both(&server.post("/api/runs/1/clone", json!({})).ok().json()["warnings"]);
    assert!(server.stdout("runs show 2").contains("no workers"));
    let paused = server.post("/api/runs/1/pause", json!({})).ok().json();
    assert_eq!(rows(&paused["warnings"]).len(), 1);

    let started = server
        .post("/api/matches", json!({"players": [base, "hand"]}))
        .ok()
        .json();
    assert_both(&server.json(&format!("/api/matches/{}", started["id"]))["report"]["warnings"]);
}

#[test]
fn a_start_and_a_yardstick_of_one_name_are_told_apart_unless_they_are_one_player() {
    let server = Server::idle();
    let names = |features: &str, player: Value| {
        let config =
            json!({"features": features, "start": [player], "proof": {"yardsticks": [player]}});
        let run = server.post("/api/runs", config).ok().json();
        let cast = server.json(&format!("/api/runs/{}/individuals?generation=0", run["id"]));
        [cast[1]["name"].clone(), cast[2]["name"].clone()]
    };
    let champions = names("mzinga", json!("champion"));
    assert_eq!(
        champions,
        ["champion (mzinga start)", "champion (network yardstick)"]
    );
    assert_eq!(names("network", json!("champion")), ["champion"; 2]);
    assert_eq!(names("rich", feeble("zero.json", "mzinga")), ["zero"; 2]);
}

#[test]
fn an_individual_has_the_contests_and_the_games_of_both_sides() {
    let server = Server::after(json!({"start": [feeble("zero.json", "mzinga")]}));
    let champions = server.json("/api/runs/1/individuals?champion=true");
    let ids = |list: &Value| {
        rows(list)
            .iter()
            .map(|row| row["id"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        ids(&champions),
        ids(&server.json("/api/runs/1/curves")["champions"])
    );
    let (start, last) = (&champions[0]["id"], &rows(&champions).last().unwrap()["id"]);
    let config = json!({"a": last, "b": start, "pairs": 3, "search": {"depth": 1}});
    let played = &server.post("/api/matches", config).ok().json()["id"];
    server.finished(&format!("/api/matches/{played}"));

    let mut expected = server.all("/api/runs/1/contests");
    expected.retain(|row| row["a"]["id"] == *start || row["b"]["id"] == *start);
    assert!(expected.iter().any(|row| row["kind"] == "challenge"));
    assert_eq!(
        server.json(&format!("/api/individuals/{start}"))["contests"],
        json!(expected)
    );

    for id in [start, &json!(1)] {
        let path = format!("/api/runs/1/games?with_matches=true&individual={id}");
        let games = server.all(&path);
        let of_match = games.iter().filter(|row| row["kind"] == "match").count();
        assert_eq!(of_match, if id == start { 6 } else { 0 });
        let result = |game: &Value| match (
            game["outcome"].as_str().unwrap(),
            game["white"]["id"] == *id,
        ) {
            ("draw", _) => "drawn",
            ("white_wins", true) | ("black_wins", false) => "won",
            _ => "lost",
        };
        for wanted in ["won", "drawn", "lost"] {
            let expected: Vec<_> = games
                .iter()
                .filter(|row| result(row) == wanted)
                .cloned()
                .collect();
            assert_eq!(
                server.all(&format!("{path}&result={wanted}&limit=7")),
                expected
            );
        }
    }
    server
        .get("/api/runs/1/games?result=lost")
        .refused(400, Some("result"), "individual");
}

#[test]
fn the_terminal_claims_no_gain_and_no_challenge_for_a_run_that_had_neither() {
    let folder = tempfile::tempdir().unwrap();
    let config = tiny_run(json!({
        "generations": 1_000_000, "start": ["champion"], "challenge": {"every": 1_000_000},
        "fit": {"every": 0},
    }));
    fs::write(
        folder.path().join("run.toml"),
        toml::to_string(&config).unwrap(),
    )
    .unwrap();
    let mut tune = hivetune();
    tune.args("tune run.toml --data data --workers 1 --listen 127.0.0.1:0".split(' '));
    tune.current_dir(&folder).stderr(Stdio::null());
    let mut tune = Process::spawn(tune.stdout(Stdio::piped()));
    let mut lines = BufReader::new(tune.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let address =
        lines.find_map(|line| Some(line.strip_prefix("Dashboard: ")?.replace("/runs/1", "")));
    let runs = |words: &str| {
        let mut command = hivetune();
        command.env("HIVETUNE_SERVER", address.as_ref().unwrap());
        stdout(&command.arg("runs").args(words.split(' ')).output().unwrap())
    };
    wait_for("the proof", || {
        runs("log 1")
            .contains("champion against hand")
            .then_some(())
    });
    assert!(runs("list").contains("against hand (its start)"));
    let shown = runs("show 1");
    assert!(shown.contains("which the run started from") && !shown.contains("over the start"));

    runs("stop 1");
    let summary = String::from_iter(lines);
    assert!(
        summary.contains("it ended before any challenge was decided"),
        "{summary}"
    );
    assert!(!summary.contains("over the start"), "{summary}");
}

#[test]
fn the_ladder_that_a_server_has_kept_is_the_one_that_a_new_reader_finds() {
    let server = Server::after(json!({"start": [feeble("zero.json", "mzinga")]}));
    let kept = server.json("/api/runs/1")["trend"]["games"].as_u64();
    server
        .post("/api/runs/1/extend", json!({"generations": 2}))
        .ok();
    let run = server.finished("/api/runs/1");
    assert!(run["trend"]["games"].as_u64() > kept);
    let fresh: Value = serde_json::from_str(&server.stdout("export")).unwrap();
    let ladder = &fresh["provenance"]["ladder"];
    assert_eq!(run["trend"]["games"], ladder["games"]);
    assert_eq!(
        run["trend"]["over_start"]["elo"],
        ladder["over_start"]["elo"]
    );
}
