//! The disk that runs take: counting it, foreseeing it, and getting it back.

use std::fs;

use serde_json::{Value, json};

use crate::{
    server::{Server, tiny_run},
    support::{Process, hivetune, stderr, stdout, wait_for},
};

const DATABASE: &str = "data/hivetune.db";

fn bytes(run: &Value, figure: &str) -> f64 {
    run["disk"][figure].as_f64().unwrap()
}

/// Of the database, with its log.
fn size_on_disk(server: &Server) -> u64 {
    let size = |name: &str| fs::metadata(server.path(name)).unwrap().len();
    size(DATABASE) + size(&format!("{DATABASE}-wal"))
}

/// About 4,000 games in a few large generations, as in a long run.
fn large_generations() -> Value {
    tiny_run(json!({
        "generations": 2,
        "max_plies": 80,
        "fit": {"every": 0},
        "evolution": {"population": 16},
        "tournament": {"pairs": 64},
    }))
}

#[test]
fn a_game_takes_under_275_bytes_as_foreseen_and_a_deleted_run_gives_them_back() {
    let server = Server::after(json!({"generations": 1}));
    let small = server.all("/api/runs/1/games");
    let replay = format!("/api/games/{}", small[0]["id"]);
    let replay_before = server.json(&replay);

    let begun = server.post("/api/runs", large_generations()).ok().json();
    let run = server.finished("/api/runs/2");
    let (used, games) = (bytes(&run, "used_bytes"), run["games"].as_f64().unwrap());
    assert!(games > 2000.0 && used / games < 275.0, "{used} / {games}");
    let foreseen = bytes(&begun, "expected_bytes") / used;
    assert!((0.7..1.4).contains(&foreseen), "{foreseen}");
    assert!(run["disk"]["expected_bytes"].is_null() && run["disk"]["warning"].is_null());

    // A backup has no log, and no page that is not in use.
    let backup = |name: &str| {
        server.stdout(&format!("backup --out {name}"));
        fs::metadata(server.path(name)).unwrap().len() as f64
    };
    let with_it = backup("with.db");
    server.stdout("runs delete 2");
    wait_for("the room", || {
        (size_on_disk(&server) as f64 <= with_it - 0.7 * used).then_some(())
    });
    let counted = used / (with_it - backup("without.db"));
    assert!((0.9..1.2).contains(&counted), "{counted}");
    assert_eq!(server.all("/api/runs/1/games"), small);
    assert_eq!(server.json(&replay), replay_before);
}

#[test]
fn a_released_database_counts_its_runs_and_shrinks_when_they_are_deleted() {
    let released = include_bytes!("../tuning/fixtures/schema-8/hivetune.db");
    let server = Server::with(|command| {
        let folder = command.get_current_dir().unwrap();
        fs::create_dir(folder.join("data")).unwrap();
        fs::write(folder.join(DATABASE), released).unwrap();
        command.args(["--workers", "0"])
    });
    let runs = server.all("/api/runs");
    let used: f64 = runs.iter().map(|run| bytes(run, "used_bytes")).sum();
    assert!(
        (0.5..1.1).contains(&(used / released.len() as f64)),
        "{used}"
    );

    let kept = server.get("/api/runs/1/games?format=strings").ok().text;
    for run in 2..=5 {
        server.stdout(&format!("runs delete {run}"));
    }
    wait_for("the room", || {
        (size_on_disk(&server) < released.len() as u64 / 2).then_some(())
    });
    assert_eq!(server.get("/api/runs/1/games?format=strings").text, kept);
}

#[test]
fn a_run_that_will_not_fit_says_at_once_what_to_set() {
    let server = Server::idle();
    let endless = json!({"generations": null, "stop": {"games": 1_000_000_000_000_u64}});
    let run = server.post("/api/runs", tiny_run(endless)).ok().json();
    assert!(bytes(&run, "expected_bytes") > bytes(&run, "free_bytes"));
    let shown = server.stdout("runs show 1");
    assert!(
        shown.contains("TB at its limit") && shown.contains("will not fit"),
        "{shown}"
    );

    let advice = shown.split_once("stop.games = ").unwrap().1;
    let games: u64 = advice.split(',').next().unwrap().parse().unwrap();
    let patch = |change: Value| {
        let reply = server.request("PATCH", "/api/runs/1", &[], &change.to_string());
        reply.ok().json()
    };
    let fitting = patch(json!({"stop": {"games": games}}));
    assert!(fitting["disk"]["warning"].is_null(), "{fitting}");
    assert!(bytes(&fitting, "expected_bytes") > 0.5 * bytes(&fitting, "free_bytes"));
    let without_moves = patch(json!({"keep_moves": 0}));
    assert!(bytes(&without_moves, "expected_bytes") < bytes(&fitting, "expected_bytes"));
    assert!(patch(json!({"stop": {}}))["disk"]["expected_bytes"].is_null());
}

#[test]
fn tune_gives_the_disk_at_its_start_and_end_and_warns_if_it_will_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    let tune = |name: &str, changes: Value| {
        let mut config = tiny_run(changes);
        config
            .as_object_mut()
            .unwrap()
            .retain(|_, value| !value.is_null());
        fs::write(folder.path().join(name), toml::to_string(&config).unwrap()).unwrap();
        let mut command = hivetune();
        command.args(["tune", name, "--workers", "1", "--listen", "127.0.0.1:0"]);
        command.current_dir(&folder);
        command
    };
    let short = tune("short.toml", json!({})).output().unwrap();
    let summary = stdout(&short);
    let last = summary.rsplit_once("Disk: ").expect(&summary).1;
    assert!(last.contains("kB used"), "{summary}");
    assert!(!stderr(&short).contains("will not fit"));

    let hopes = [
        ("time", json!({"minutes": 1_000_000}), "B at its limit"),
        (
            "games",
            json!({"games": 1_000_000_000_000_u64}),
            "will not fit",
        ),
    ];
    for (name, stop, words) in hopes {
        let log = fs::File::create(folder.path().join("log")).unwrap();
        let mut command = tune(
            name,
            json!({"name": name, "generations": null, "stop": stop}),
        );
        let _tune = Process::spawn(command.stdout(log.try_clone().unwrap()).stderr(log));
        wait_for(words, || {
            let log = fs::read_to_string(folder.path().join("log")).unwrap();
            log.contains(words).then_some(())
        });
    }
}
