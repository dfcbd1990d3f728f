//! A run that tunes a network, and its champion as a player.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{
    rig::{Folder, Server, tiny},
    support::{self, stdout, wait_for},
};

fn network_run() -> Value {
    json!({"features": "network", "generations": 4, "fit": {"every": 1}})
}

fn pipe(command: &mut Command, input: &str) -> String {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{command:?}");
    stdout(&output)
}

fn is_fitting(server: &Server) -> bool {
    let threads = fs::read_dir(format!("/proc/{}/task", server.process.id()));
    let name = |thread: fs::DirEntry| fs::read_to_string(thread.path().join("comm")).ok();
    let mut names = threads.into_iter().flatten().flatten().filter_map(name);
    names.any(|name| name.starts_with("learner"))
}

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "finds the learner's threads in /proc"
)]
fn the_seed_decides_a_network_on_any_threads_and_cpu_path_and_through_kills_in_mid_fit() {
    let [plain, other, killed] = [(); 3].map(|()| Folder::new(network_run()));
    plain.succeed("tune run.toml --workers 1");
    assert!(plain.number("SELECT count(*) FROM networks") >= 3.0);
    assert_eq!(plain.json("champion.json")["features"], "network");

    let mut portable = other.command("tune run.toml --workers 3");
    portable
        .env("HIVETUNE_PORTABLE", "1")
        .env("RAYON_NUM_THREADS", "5");
    assert!(portable.output().unwrap().status.success());
    assert!(other.record() == plain.record());

    for networks in [0.0, 1.0] {
        let mut server = killed.start(&mut killed.command("tune run.toml"));
        wait_for("a fit", || {
            let is_time = killed.number("SELECT count(*) FROM networks") >= networks;
            (is_time && is_fitting(&server)).then_some(())
        });
        server.process.kill().unwrap();
        server.exit();
        killed.assert_sound();
    }
    killed.succeed("tune run.toml");
    assert!(killed.record() == plain.record());
    assert_eq!(killed.json("champion.json"), plain.json("champion.json"));
}

#[test]
fn a_fit_that_is_begun_again_some_generations_later_is_the_same() {
    let config = json!({"features": "network", "generations": 36, "max_plies": 30});
    let [unbroken, paused] = [(); 2].map(|()| Folder::new(config.clone()));
    unbroken.succeed("tune run.toml");

    let server = paused.serve();
    server.post("runs", tiny(config));
    let pause = format!("{}/api/runs/1/pause", server.url);
    // From here on a fit lasts for several generations.
    let mut paused_at = 15;
    wait_for("the end", || {
        let run = server.get("runs/1");
        let generation = run["generation"].as_u64().unwrap();
        if generation > paused_at && ureq::post(&pause).send_empty().is_ok() {
            server.post("runs/1/resume", json!({}));
            paused_at = generation;
        }
        (run["state"] == "finished").then_some(())
    });
    assert!(unbroken.number("SELECT count(*) FROM networks") >= 5.0);
    assert!(paused.record() == unbroken.record());
}

#[test]
#[cfg_attr(
    not(target_os = "linux"),
    ignore = "finds the learner's threads in /proc"
)]
fn a_pause_ends_a_fit_and_deleting_the_run_removes_its_networks() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    let mut config = tiny(network_run());
    config["generations"] = Value::Null;
    server.post("runs", config);
    let networks = || folder.number("SELECT count(*) FROM networks");
    wait_for("a fit", || {
        (networks() > 0.0 && is_fitting(&server)).then_some(())
    });
    assert_eq!(server.post("runs/1/pause", json!({}))["state"], "paused");
    wait_for("the fit to end", || (!is_fitting(&server)).then_some(()));

    ureq::delete(format!("{}/api/runs/1", server.url))
        .call()
        .unwrap();
    wait_for("the networks to go", || (networks() == 0.0).then_some(()));
}

#[test]
fn a_tuned_network_is_a_player_like_any_other() {
    let folder = Folder::new(network_run());
    folder.succeed("tune run.toml");
    assert!(!folder.path("champion.xml").exists());
    folder.succeed("export --out exported.json");
    assert_eq!(folder.json("exported.json"), folder.json("champion.json"));
    folder.succeed("export --from champion.json --out copy.json");
    assert_eq!(
        folder.json("copy.json")["network"],
        folder.json("champion.json")["network"]
    );
    let refusal = folder.refusal("export --format csv");
    assert!(
        refusal.contains("cannot hold a network; use json"),
        "{refusal}"
    );

    let words = "match champion.json random --game-type Base --depth 1 --pairs 10 --json";
    let result: Value = serde_json::from_slice(&folder.succeed(words).stdout).unwrap();
    assert!(result["elo_low"].as_f64() > Some(0.0), "{result}");
    let mut engine = folder.command("uhp --weights champion.json");
    let replies = pipe(&mut engine, "newgame Base\nplay wS1\nbestmove depth 2\n");
    assert!(
        replies.lines().rev().nth(1).unwrap().starts_with('b'),
        "{replies}"
    );

    folder.configure(json!({"generations": 1, "start": ["champion.json"], "features": "rich"}));
    assert!(
        folder
            .refusal("tune run.toml")
            .contains("cannot be converted to the linear rich set")
    );
    folder.configure(json!({"generations": 1, "start": ["run:1"], "features": "network"}));
    folder.succeed("tune run.toml --out again");
    let linear =
        "SELECT count(*) FROM individuals WHERE run_id = 2 AND role = 'member' AND network ISNULL";
    assert_eq!(folder.number(linear), 0.0);

    let server = folder.serve();
    let champion = server.get("runs/1")["champion"]["id"].clone();
    let network = &server.get(&format!("individuals/{champion}"))["network"];
    assert!(
        network["inputs"][0]["effect"].as_f64() > Some(0.0),
        "{network}"
    );
    let game = &server.get("runs/1/games?limit=1")[0]["id"];
    let split = server.get(&format!("games/{game}/terms?ply=8&by={champion}"));
    let terms = split["terms"].as_array().unwrap().iter();
    let linear: f64 = terms.map(|term| term["score"].as_f64().unwrap()).sum();
    let output = split["network"]["output"].as_f64().unwrap();
    assert!(output != 0.0 && (linear + output - split["score"].as_f64().unwrap()).abs() < 1e-6);
    assert!(split["network"]["pieces"][0]["score"] != 0.0);
}

#[test]
fn the_python_reader_scores_the_shipped_network_as_we_do() {
    let Some(python) = support::program("python3") else {
        return;
    };
    let folder = Folder::new(json!({}));
    folder.succeed("export --from champion --out network.json");
    let moves =
        "wL;bM wL-;wP -wL;bQ bM-;wQ /wL;bB1 bQ/;wB1 \\wL;bB1 bQ;wB1 wL;bA1 bB1-;wA1 -wP;bA1 -wA1";
    let moves: Vec<_> = moves.split(';').collect();
    let game = |plies: usize| {
        let turn = format!("{}[{}]", ["White", "Black"][plies % 2], plies / 2 + 1);
        format!("Base+MLP;InProgress;{turn};{}\n", moves[..plies].join(";"))
    };
    let games = String::from_iter((1..=moves.len()).map(game));
    let measured = pipe(
        &mut folder.command("eval --weights network.json --json"),
        &games,
    );

    let mut reader = Command::new(python);
    reader.arg(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/scripts/read_network.py"
    ));
    let theirs = pipe(reader.arg(folder.path("network.json")), &measured);
    assert_eq!(theirs.lines().count(), moves.len());
    for (ours, theirs) in measured.lines().zip(theirs.lines()) {
        let ours = serde_json::from_str::<Value>(ours).unwrap()["score"]
            .as_f64()
            .unwrap();
        assert!(
            ours != 0.0 && (ours - theirs.parse::<f64>().unwrap()).abs() < 1e-6,
            "{ours}, {theirs}"
        );
    }
}

#[test]
fn a_damaged_or_oversized_network_file_is_refused_by_name() {
    let folder = Folder::new(json!({}));
    folder.succeed("export --from champion --out network.json");
    let whole = folder.json("network.json");
    let data = whole["network"]["data"].as_str().unwrap();
    let with = |pointer: &str, value: Value| {
        let mut file = whole.clone();
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string()
    };
    for (text, cause) in [
        (whole.to_string()[..50_000].to_owned(), "EOF while parsing"),
        (
            with("/network/data", json!(data[4..])),
            "network.data is damaged",
        ),
        (
            with("/network/data", json!("?")),
            "network.data is not base 64",
        ),
        (
            with("/network/sha256", json!("12")),
            "network.sha256: expected 64 hexadecimal digits",
        ),
        (with("/network", Value::Null), "there is no network"),
        (
            with("/features", json!("rich")),
            "but the file has a network",
        ),
        (
            with("/network/data", json!("A".repeat(5 << 20))),
            "larger than the limit of 4 MB",
        ),
    ] {
        folder.write("bad.json", text);
        let refusal = folder.refusal("match bad.json hand");
        assert!(
            refusal.contains("bad.json") && refusal.contains(cause) && refusal.len() < 400,
            "{refusal}"
        );
    }
}
