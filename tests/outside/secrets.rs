//! Tokens and the values of an engine's variables stay in.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{BINARY, stderr, stdout};
use crate::{Folder, SHORT};

/// Every secret here has this in it, near its end too.
const MARK: &str = "hunter2";

fn run_with(engine: Value, yardsticks: Value) -> Value {
    json!({
        "game_type": "Base", "generations": 1, "max_plies": 20, "search": {"depth": 1},
        "evolution": {"population": 2}, "openings": {"build": 0}, "challenge": {"pairs": 1},
        "proof": {"pairs": 0, "final_pairs": 1, "yardsticks": yardsticks}, "engine": engine,
    })
}

#[test]
fn an_engine_inherits_no_token_or_login() {
    let Some(folder) = Folder::new() else { return };
    let mut command = folder.command(&format!(
        "match 'uhp:python3 habit.py environment' hand {SHORT}"
    ));
    for name in [
        "TOKEN",
        "NATS",
        "NATS_TOKEN",
        "NATS_USER",
        "NATS_PASSWORD",
        "NATS_CREDS",
        "ALLOW_ENGINE",
    ] {
        command.env(format!("HIVETUNE_{name}"), MARK);
    }
    assert!(
        command
            .env("OTHER", "kept")
            .output()
            .unwrap()
            .status
            .success()
    );
    let seen = folder.read("seen.txt");
    assert!(seen.contains("'OTHER': 'kept'") && !seen.contains(MARK));
}

#[test]
fn a_match_prints_and_saves_no_value_of_a_variable() {
    let Some(folder) = Folder::new() else { return };
    let engine = format!("uhp:python3 habit.py telling @env.API_KEY={MARK}");
    let output = folder.succeed(&format!(
        "match '{engine}' hand {SHORT} --save games.pgn --log trace"
    ));
    assert!(folder.read("seen.txt").contains(MARK));
    let all = stdout(&output) + &stderr(&output) + &folder.read("games.pgn");
    assert!(
        all.contains("the key *** has expired") && !all.contains(MARK),
        "{all}"
    );
    for words in [
        format!("match \"{engine}'\" hand"),
        format!("serve --allow-engine '{engine} @depth=0'"),
    ] {
        let output = folder.run(&words);
        assert!(
            !output.status.success() && !stderr(&output).contains(MARK),
            "{}",
            stderr(&output)
        );
    }
    let help = folder
        .command("serve --help")
        .env("HIVETUNE_ALLOW_ENGINE", &engine)
        .output();
    assert!(!stdout(&help.unwrap()).contains(MARK));
}

#[test]
fn no_reply_or_log_of_a_server_has_a_value_and_its_clients_need_none() {
    let Some(folder) = Folder::new() else { return };
    let yardstick = format!("uhp:python3 habit.py telling @env.API_KEY=yardstick-{MARK}");
    let engine = json!({
        "command": format!("uhp:python3 habit.py environment {{params}} @env.ONE=first-{MARK}"),
        "env": {"TWO": format!("second-{MARK}")},
        "values": "a:1",
    });
    let run = run_with(engine, json!(["hand", yardstick]));
    folder.write("run.toml", &toml::to_string(&run).unwrap());
    let server = folder.serve("--allow-engine run.toml");
    let listed = server.get("settings")["engines"].take();

    server.accept(
        "matches",
        json!({"players": [yardstick, "hand"], "pairs": 1, "max_plies": 20}),
    );
    server.accept("runs", run);
    assert_eq!(server.ended("runs/1")["state"], "finished");
    assert_eq!(server.ended("matches/1")["forfeits"], 2);

    // What a reader is given can be sent back.
    folder.write("seen.txt", "");
    let downloaded: Value = toml::from_str(&server.text("runs/1/config")).unwrap();
    server.accept("runs", downloaded);
    server.accept(
        "runs",
        run_with(
            json!({"command": listed[0], "values": "a:1"}),
            json!(["hand"]),
        ),
    );
    let champion = json!({"name": "champion.json", "content": server.text("runs/1/champion")});
    server.accept(
        "matches",
        json!({"players": [listed[1], champion], "pairs": 1, "max_plies": 10}),
    );
    for path in ["runs/2", "runs/3"] {
        assert_eq!(server.ended(path)["state"], "finished");
    }
    let seen = folder.read("seen.txt");
    assert!(seen.contains(&format!("'TWO': 'second-{MARK}'")) && !seen.contains("***"));

    let game = server.get("matches/1/games")[0]["id"].to_string();
    let mut paths: Vec<String> = [
        "runs/1/games?format=pgn",
        "matches/1/games?format=pgn",
        "runs/1/champion?format=csv",
    ]
    .map(str::to_owned)
    .into();
    let routes = server.get("openapi.json")["paths"].take();
    for (route, methods) in routes.as_object().unwrap() {
        if let Some(route) = route.strip_prefix("/api/")
            && methods.get("get").is_some()
            && !route.ends_with("events")
        {
            let ids = if route.starts_with("games/") {
                vec![game.as_str()]
            } else {
                vec!["1", "2", "3", "4"]
            };
            for id in ids {
                let parts = route
                    .split('/')
                    .map(|part| if part.starts_with('{') { id } else { part });
                paths.push(parts.collect::<Vec<_>>().join("/"));
            }
        }
    }
    paths.dedup();
    paths.retain(|path| server.text(path).contains(MARK));
    assert_eq!(paths, [""; 0]);
    assert!(
        !folder.read("server.log").contains(MARK),
        "{}",
        folder.read("server.log")
    );
}

#[test]
fn an_exported_champion_has_no_credential_and_its_command_works_in_a_shell() {
    let Some(folder) = Folder::new() else { return };
    let engine = json!({
        "command": "uhp:python3 habit.py environment",
        "env": {"API_KEY": MARK, "STYLE": "bold", "P_{name}": "{value}"},
        "options": [{"name": "ring.weight[0]", "start": 1}],
    });
    folder.write(
        "run.toml",
        &toml::to_string(&run_with(engine, json!(["hand"]))).unwrap(),
    );
    let tuned = folder.succeed("tune run.toml --listen 127.0.0.1:0");
    let command = stdout(&folder.succeed("export command"));
    let all = stdout(&tuned) + &stderr(&tuned) + &folder.read("champion.json") + &command;
    assert!(!all.contains(MARK), "{all}");

    let words = format!("match champion.json hand {SHORT} --game-type Base");
    assert!(stderr(&folder.run(&words)).contains("set API_KEY in your environment"));
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &command])
        .current_dir(folder.path(""))
        .env("HIVETUNE", BINARY);
    for mut command in [folder.command(&words), shell] {
        folder.write("seen.txt", "");
        let output = command.env("API_KEY", "mine").output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        for expected in ["'API_KEY': 'mine'", "'STYLE': 'bold'", "'P_ring.weight[0]'"] {
            assert!(folder.read("seen.txt").contains(expected), "{expected}");
        }
    }
}

#[test]
fn the_migration_cuts_values_from_the_names_that_were_stored_with_them() {
    let Some(folder) = Folder::new() else { return };
    folder.succeed(&format!("match hand random {SHORT} --data data"));
    let as_stored = format!(
        "UPDATE match_players SET name = 'uhp:e @env.KEY={MARK} ' || place, description = 'uhp:e @env.KEY={MARK}';
         UPDATE matches SET name = 'uhp:e…{MARK} against hand';"
    );
    let sql = as_stored + include_str!("../../migrations/0011_hidden_variables.sql");
    let script =
        "import sqlite3, sys; sqlite3.connect('data/hivetune.db').executescript(sys.argv[1])";
    let mut python = Command::new("python3");
    python
        .args(["-c", script, &sql])
        .current_dir(folder.path(""));
    assert!(python.status().unwrap().success());
    let stored = folder.serve("--data data").text("matches/1");
    assert!(
        stored.contains("uhp:e @env.…=*** #2") && !stored.contains(MARK),
        "{stored}"
    );
}
