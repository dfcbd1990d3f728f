//! What runs and matches have in common, and the commands that take either.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::process::ExitStatusExt,
    process::Stdio,
};

use serde_json::{Value, json};

use crate::{
    rig::{DATABASE, Folder, Server, tiny},
    support::{BINARY, Process, stderr, stdout, wait_for},
};

const QUICK: &str = "--game-type Base --depth 1 --max-plies 100";

fn state_after(server: &Server, job: &str, command: &str) -> Value {
    match ureq::post(format!("{}/api/{job}/{command}", server.url)).send_json(json!({})) {
        Ok(mut reply) => reply.body_mut().read_json::<Value>().unwrap()["state"].clone(),
        Err(ureq::Error::StatusCode(409)) => json!("refused"),
        Err(error) => panic!("{command} {job}: {error}"),
    }
}

#[test]
fn runs_and_matches_answer_every_command_alike_in_every_state() {
    let folder = Folder::new(json!({}));
    let server = folder.start(&mut folder.command("serve --workers 0"));
    let id = server.post("matches", json!({"players": ["hand", "random"]}))["id"].clone();
    server.post("runs", tiny(json!({})));
    for (table, job) in [
        ("runs", "runs/1".to_owned()),
        ("matches", format!("matches/{id}")),
    ] {
        for (state, after) in [
            ("running", ["paused", "running", "stopped"]),
            ("paused", ["paused", "running", "stopped"]),
            ("stopped", ["refused", "running", "stopped"]),
            ("failed", ["refused", "running", "stopped"]),
            ("finished", ["refused", "refused", "finished"]),
        ] {
            for (command, expected) in ["pause", "resume", "stop"].into_iter().zip(after) {
                state_after(&server, &job, "stop");
                folder.sql(&format!("UPDATE {table} SET state = '{state}'"));
                let found = state_after(&server, &job, command);
                assert_eq!(found, expected, "{command} {job} when {state}");
            }
        }
    }
}

fn log(server: &Server) -> Vec<String> {
    let entries = server.get("runs/1/log?kind=state");
    let entries = entries.as_array().unwrap().iter().rev();
    entries
        .map(|entry| entry["message"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_measurement_outlasts_an_extension_and_a_restart_and_a_stop_says_that_it_ends_it() {
    let folder = Folder::new(json!({}));
    let idle = folder.start(&mut folder.command("serve --workers 0"));
    idle.post(
        "runs",
        tiny(json!({"generations": 5, "proof": {"yardsticks": ["random"]}})),
    );
    for command in ["pause", "measure", "stop", "measure"] {
        idle.post(&format!("runs/1/{command}"), json!({}));
    }
    idle.post("runs/1/extend", json!({"generations": 3}));
    idle.run_when(1, |run| run["activity"] == "final");
    assert_eq!(
        log(&idle)[2..],
        [
            "measuring its champion",
            "stopped, which ends the measurement of its champion",
            "measuring its champion",
            "changed: generations from 5 to 8",
        ]
    );
    drop(idle);

    let server = folder.serve();
    wait_for("the measurement", || {
        (folder.number("SELECT is_measuring FROM runs") == 0.0).then_some(())
    });
    let run = server.get("runs/1");
    assert_eq!(run["state"], "stopped");
    assert_eq!(run["champion"]["yardsticks"][0]["games"], 10);
}

#[test]
fn a_measurement_that_would_play_nothing_is_refused_and_a_change_is_logged_in_words() {
    let folder = Folder::new(json!({}));
    let server = folder.start(&mut folder.command("serve --workers 0"));
    for (proof, cause) in [
        (json!({}), "only yardstick"),
        (
            json!({"final_pairs": 0, "yardsticks": ["random"]}),
            "final_pairs is 0",
        ),
    ] {
        let id = server.post(
            "runs",
            tiny(json!({"proof": proof, "stop": {"minutes": 60}})),
        )["id"]
            .clone();
        server.post(&format!("runs/{id}/pause"), json!({}));
        let refusal = folder.refusal(&format!("runs --server {} measure {id}", server.url));
        assert!(refusal.contains(cause), "{refusal}");
    }
    server.post("runs/1/extend", json!({"minutes": 15}));
    assert_eq!(
        log(&server).pop().unwrap(),
        "changed: stop.minutes from 60 to 75"
    );
}

#[test]
fn export_takes_the_run_that_was_tuned_last() {
    let folder = Folder::new(json!({"generations": 1}));
    for (flags, run) in [
        ("--seed 1", 1),
        ("--seed 2", 2),
        ("--seed 1 --generations 2", 1),
        // It is finished already.
        ("--seed 2", 2),
    ] {
        folder.succeed(&format!("tune run.toml {flags}"));
        let exported: Value = serde_json::from_slice(&folder.succeed("export").stdout).unwrap();
        assert_eq!(exported["provenance"]["run_id"], run, "{flags}");
    }
}

#[test]
fn a_test_that_must_pass_exits_with_3_unless_it_accepts_h1() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    let posted = format!("runs --server {} match --wait", server.url);
    for command in ["match", &posted] {
        for (words, code, said) in [
            ("hand random --sprt 0,200 --must-pass", 0, ""),
            ("random hand --sprt 0,200", 0, ""),
            ("random hand --sprt 0,200 --must-pass", 3, "accepted H0"),
            (
                "hand random --sprt 0,1 --pairs 1 --must-pass",
                3,
                "without a verdict",
            ),
            ("hand random --must-pass", 2, "--sprt"),
        ] {
            let output = folder
                .command(&format!("{command} {words} {QUICK}"))
                .output()
                .unwrap();
            let context = format!("{command} {words}: {}", stderr(&output));
            assert_eq!(output.status.code(), Some(code), "{context}");
            assert!(stderr(&output).contains(said), "{context}");
            assert_eq!(stdout(&output).contains("Elo"), code != 2, "{context}");
        }
    }
    let wait = format!("runs --server {} matches wait 2 --must-pass", server.url);
    assert_eq!(
        folder.command(&wait).output().unwrap().status.code(),
        Some(3)
    );
}

#[test]
fn a_match_without_a_data_folder_leaves_nothing_behind() {
    let folder = Folder::new(json!({}));
    fs::create_dir(folder.path("scratch")).unwrap();
    let mut command = folder.command(&format!("match hand random --pairs 2 {QUICK}"));
    let played = command
        .env("TMPDIR", folder.path("scratch"))
        .output()
        .unwrap();
    assert!(
        stdout(&played).contains("Games     4:"),
        "{}",
        stderr(&played)
    );
    assert_eq!(fs::read_dir(folder.path("scratch")).unwrap().count(), 0);
    assert!(!folder.path("hivetune-data").exists());
}

#[test]
fn a_signal_removes_the_migrated_copy_that_a_command_reads() {
    let folder = Folder::new(json!({}));
    folder.write(DATABASE, include_bytes!("fixtures/schema-8/hivetune.db"));
    fs::create_dir(folder.path("scratch")).unwrap();
    // Nobody reads the pipe, and the network is too large for it.
    let mut export = folder.command("export --run 2 --individual 57");
    export
        .env("TMPDIR", folder.path("scratch"))
        .stdout(Stdio::piped());
    let mut process = Process::spawn(&mut export);
    let copies = || fs::read_dir(folder.path("scratch")).unwrap().count();
    wait_for("the copy", || (copies() == 1).then_some(()));
    process.signal("TERM");
    assert!(!process.wait().unwrap().success());
    assert_eq!(copies(), 0);
}

#[test]
fn an_engine_with_a_stored_player_outlives_ctrl_c_and_leaves_no_migrated_copy() {
    let folder = Folder::new(json!({}));
    folder.write(DATABASE, include_bytes!("fixtures/schema-8/hivetune.db"));
    fs::create_dir(folder.path("scratch")).unwrap();
    let mut uhp = folder.command("uhp --weights individual:57");
    uhp.env("TMPDIR", folder.path("scratch"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let end = |mut engine: Process| {
        let _input = engine.stdin.take();
        engine.signal("TERM");
        assert_eq!(engine.wait().unwrap().signal(), Some(libc::SIGTERM));
        assert_eq!(fs::read_dir(folder.path("scratch")).unwrap().count(), 0);
    };

    let mut migrating = Process::spawn(&mut uhp);
    let mut log = BufReader::new(migrating.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("temporary copy")));
    end(migrating);

    let mut engine = Process::spawn(&mut uhp);
    let mut replies = BufReader::new(engine.stdout.take().unwrap()).lines();
    assert!(replies.any(|line| line.unwrap() == "ok"));
    engine.signal("INT");
    writeln!(engine.stdin.as_ref().unwrap(), "newgame Base").unwrap();
    assert!(replies.any(|line| line.unwrap() == "ok"));
    end(engine);
}

#[test]
fn a_stored_match_is_about_the_files_that_its_engine_reads_now() {
    let folder = Folder::new(json!({}));
    let weights =
        |value: i32| json!({"weights": {"QueenBee.EnemyNeighborWeight": value}}).to_string();
    let play = |flags: &str| -> Value {
        let mut command = folder.command(&format!("match {QUICK} --json {flags}"));
        let engine = format!("uhp:'{BINARY}' uhp --weights w.json");
        let output = command.args([&engine, "hand"]).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["pentanomial"].clone()
    };
    let stored = |pairs: u32| play(&format!("--pairs {pairs} --data hivetune-data"));
    let games = || folder.sql("SELECT concat(games) FROM contests ORDER BY id");

    folder.write(
        "w.json",
        stdout(&folder.succeed("export --from champion --game-type Base")),
    );
    let (first_file, first) = (fs::read(folder.path("w.json")).unwrap(), stored(2));
    folder.write("w.json", weights(1));
    assert_ne!(stored(2), first);
    assert_eq!(stored(3), play("--pairs 3"));
    assert_eq!(games(), ["4", "6"]);
    folder.write("w.json", first_file);
    assert_eq!(stored(2), first);
    assert_eq!(games(), ["4", "6"]);
}

#[test]
fn a_match_does_not_save_its_games_over_what_it_reads() {
    let folder = Folder::new(json!({}));
    let weights = json!({"weights": {"QueenBee.EnemyNeighborWeight": -1}}).to_string();
    let book = "Base;InProgress;White[2];wS1;bG1 wS1-\n";
    folder.write("players/w.json", &weights);
    folder.write("book.txt", book);
    let engine = format!("uhp:'{BINARY}' uhp --weights players/w.json");
    for (player, save) in [
        ("players/w.json @depth=1", "players/../players/w.json"),
        ("players", "players/w.json"),
        (&engine, "./players/w.json"),
        ("random", "book.txt"),
    ] {
        let mut command = folder.command(&format!("match {QUICK} --book book.txt --save {save}"));
        let output = command.args([player, "hand"]).output().unwrap();
        assert!(
            stderr(&output).contains("which this command reads"),
            "{}",
            stderr(&output)
        );
        assert_eq!(output.status.code(), Some(1));
    }
    let read = |name| fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!([read("players/w.json"), read("book.txt")], [&weights, book]);
}
