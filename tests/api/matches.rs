//! Matches on a server: any players, their commands, and their games.

use std::fs;

use serde_json::{Value, json};

use crate::server::{Server, rows};

fn quick(changes: Value) -> Value {
    let mut config = json!({
        "players": ["hand", "random"], "game_type": "Base", "pairs": 3, "max_plies": 60,
        "search": {"depth": 1, "quiescence": 0},
    });
    let changes = changes.as_object().unwrap().clone();
    config.as_object_mut().unwrap().extend(changes);
    config
}

/// Returns the match's path.
fn start(server: &Server, changes: Value) -> String {
    let reply = server.post("/api/matches", quick(changes)).ok();
    reply.header("location").unwrap().to_owned()
}

#[test]
fn a_round_robin_of_any_players_says_who_played_and_outlives_their_run() {
    let server = Server::after(json!({"name": "source"}));
    let weights = json!({"weights": {"QueenBee.EnemyNeighborWeight": -1}}).to_string();
    let players = json!([
        "run:1 @name=best", "individual:1", {"name": "mine.json @depth=2", "content": weights}, "random",
    ]);
    let book = json!({"name": "one.txt", "content": "Base;InProgress;White[2];wS1;bG1 wS1-\n"});
    let path = start(
        &server,
        json!({"players": players, "pairs": 1, "book": book, "game_type": null}),
    );
    let played = server.finished(&path);
    assert_eq!(
        (&played["format"], &played["games"]),
        (&json!("round_robin"), &json!(12))
    );
    assert_eq!(
        (&played["game_type"], &played["run"]),
        (&json!("Base"), &Value::Null)
    );
    let entrants = rows(&played["entrants"]);
    let names: Vec<_> = entrants
        .iter()
        .map(|entrant| entrant["name"].as_str().unwrap())
        .collect();
    assert_eq!(
        names,
        ["best", "hand of run 1", "mine.json @depth=2", "random"]
    );
    assert_eq!(entrants[1]["description"], "hand of run 1 \"source\"");
    assert_eq!(entrants[2]["search"], "depth 2, quiescence 0");
    assert!(
        rows(&played["report"]["players"])
            .iter()
            .all(|row| row["games"] == 6)
    );

    server.request("DELETE", "/api/runs/1", &[], "").ok();
    server
        .post(&format!("{path}/extend"), json!({"pairs": 1}))
        .ok();
    assert_eq!(server.finished(&path)["games"], 24);
    let games = server.all(&format!("{path}/games?limit=5"));
    let last = (&games[0]["white"], &games[0]["black"]["name"]);
    assert_eq!(
        (games.len(), last),
        (
            24,
            (&json!({"id": null, "name": "random"}), &json!(names[2]))
        )
    );
    let first = format!("/api/games/{}", games[23]["id"]);
    assert!(
        server.json(&first)["game"]
            .as_str()
            .unwrap()
            .contains(";wS1;bG1 wS1-;")
    );
    assert!(server.json(&format!("{first}/terms?ply=6&side=black"))["score"].is_number());
    let pgn = server.get(&format!("{path}/games?format=pgn")).ok().text;
    assert_eq!(pgn.matches("[White \"best\"]").count(), 6);
    let won = server.all(&format!("{path}/games?outcome=white_wins"));
    assert_eq!(
        won.len(),
        games
            .iter()
            .filter(|game| game["outcome"] == "white_wins")
            .count()
    );

    assert_eq!(server.request("DELETE", &path, &[], "").status, 204);
    assert_eq!(
        [server.get(&path).status, server.get(&first).status],
        [404, 404]
    );
}

#[test]
fn a_sequential_test_ends_its_match_and_its_history_crosses_the_bound() {
    let server = Server::start();
    let path = start(
        &server,
        json!({"pairs": null, "max_plies": 200, "sprt": {"lo": 0, "hi": 100}}),
    );
    let played = server.finished(&path);
    assert_eq!(
        (&played["sprt"]["verdict"], &played["planned_games"]),
        (&json!("H1"), &json!(200_000))
    );
    let llrs: Vec<_> = rows(&played["history"])
        .iter()
        .map(|point| point["llr"].as_f64())
        .collect();
    let (last, before) = llrs.split_last().unwrap();
    let upper = played["sprt"]["upper"].as_f64();
    assert!(*last >= upper && before.iter().all(|llr| llr.is_some() && *llr < upper));
    let more = server.post(&format!("{path}/extend"), json!({"pairs": 1}));
    more.refused(409, None, "has a verdict");
}

#[test]
fn a_match_is_steered_from_the_command_line() {
    let server = Server::idle();
    fs::create_dir(server.path("old")).unwrap();
    for name in ["old/a.json", "old/b.json"] {
        fs::write(
            server.path(name),
            r#"{"weights": {"Spider.InPlayWeight": 1}}"#,
        )
        .unwrap();
    }
    let row = server.stdout("runs match hand old/*.json --gauntlet --pairs 5 --share 7");
    assert!(
        row.contains("0/20") && row.contains("hand against 2 others"),
        "{row}"
    );
    for (words, key, value) in [
        ("pause 1", "state", json!("paused")),
        ("extend 1 3", "planned_games", json!(32)),
        ("rename 1 =new", "name", json!("=new")),
        ("resume 1", "share", json!(7)),
        ("share 1 2", "state", json!("running")),
        ("stop 1", "share", json!(2)),
    ] {
        server.stdout(&format!("runs matches {words}"));
        assert_eq!(server.json("/api/matches/1")[key], value, "{words}");
    }
    let shown = server.stdout("runs matches show 1");
    assert!(
        shown.contains("\"=new\": stopped") && shown.contains("old/b.json"),
        "{shown}"
    );
    assert!(!server.output("runs matches wait 1").status.success());
    server
        .post("/api/matches/1/pause", json!({}))
        .refused(409, None, "is stopped");
    assert_eq!(server.stdout("runs matches").lines().count(), 2);
    server.stdout("runs matches delete 1");
    assert_eq!(server.json("/api/matches"), json!([]));
}

#[test]
fn a_bad_match_is_refused_with_its_field() {
    let server = Server::start();
    let three = json!(["hand", "hand", "random"]);
    for (changes, field, cause) in [
        (json!({"players": ["hand"]}), "players", "from 2 to 100"),
        (json!({"a": 1, "b": 2}), "players", "either"),
        (
            json!({"players": ["hand", "hand @depth=0"]}),
            "players[1]",
            "expected a depth",
        ),
        (
            json!({"players": ["run:9", "hand"]}),
            "players[0]",
            "there is no run 9",
        ),
        (
            json!({"players": ["hand", "uhp:touch ran"]}),
            "players[1]",
            "--allow-engine",
        ),
        (
            json!({"players": ["hand", "data"]}),
            "players[1]",
            "--allow-file",
        ),
        (
            json!({"players": ["hand", "*"]}),
            "players[1]",
            "--allow-file",
        ),
        (
            json!({"players": ["hand", {"name": "x.json", "content": "{"}]}),
            "players[1]",
            "x.json",
        ),
        (json!({"book": "log"}), "book", "--allow-file"),
        (
            json!({"book": {"name": "b.txt", "content": "Base;InProgress;White[1];zz"}}),
            "book",
            "b.txt",
        ),
        (
            json!({"players": three, "sprt": {"lo": 0, "hi": 5}}),
            "sprt",
            "two players",
        ),
        (
            json!({"players": three, "pairs": 400_000}),
            "pairs",
            "at most 1000000",
        ),
        (json!({"tc": "1+1"}), "tc", "either"),
        (json!({"tc": "soon", "search": {}}), "tc", "BASE+INCREMENT"),
        (json!({"adjudicate": "0"}), "adjudicate", "above 0"),
        (json!({"max_plies": 3}), "max_plies", "the ply limit is 3"),
        (json!({"share": 0}), "share", "from 1 to 1000"),
    ] {
        server
            .post("/api/matches", quick(changes))
            .refused(422, Some(field), cause);
    }
    assert!(!server.path("ran").exists());
    assert_eq!(server.json("/api/matches"), json!([]));
}
