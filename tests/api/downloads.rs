//! What a run offers for download can be used.

use std::fs;

use serde_json::{Value, json};

use crate::{
    server::{Server, feeble, rows, tiny_run},
    support::{BINARY, program},
};

const TOML: (&str, &str) = ("content-type", "application/toml");

fn feature_file(base: &str) -> Value {
    let feature = json!({"name": "Crowded", "count": "pieces", "require": {"enemy_neighbors": ">= 1"}, "by": "bug"});
    json!({"base": base, "feature": [feature]})
}

/// Saves the champion in each format that its run offers, and gives the files' names.
fn download_champion(server: &Server, run: &Value) -> Vec<String> {
    assert_ne!(run["champion"]["generation"], 0, "there is no new champion");
    let profile = server.json(&format!("/api/individuals/{}", run["champion"]["id"]));
    assert!(
        rows(&run["formats"])
            .iter()
            .all(|format| rows(&profile["formats"]).contains(format))
    );
    let save = |format: &Value| {
        let format = format.as_str().unwrap();
        let path = format!("/api/runs/{}/champion?format={format}", run["id"]);
        let reply = server.get(&path).ok();
        let name = reply
            .header("content-disposition")
            .unwrap()
            .split('"')
            .nth(1)
            .unwrap();
        fs::write(server.path(name), &reply.text).unwrap();
        name.to_owned()
    };
    rows(&run["formats"]).iter().map(save).collect()
}

#[test]
fn each_format_that_a_set_offers_holds_its_new_champion() {
    let server = Server::start();
    for (set, start, formats) in [
        (json!("classic"), "classic", json!(["json", "csv"])),
        (
            json!("mzinga"),
            "mzinga",
            json!(["json", "mzinga", "profile", "csv"]),
        ),
        (json!("rich"), "mzinga", json!(["json", "csv"])),
        (json!("network"), "mzinga", json!(["json"])),
        (feature_file("mzinga"), "mzinga", json!(["json", "csv"])),
        (feature_file("network"), "mzinga", json!(["json"])),
    ] {
        let changes = json!({"features": set, "start": [feeble("zero.json", start)]});
        let run = server.finish(tiny_run(changes));
        assert_eq!(run["formats"], formats, "{set}");

        let game = &server.json(&format!("/api/runs/{}/games?limit=1", run["id"]))[0]["id"];
        let replay = server.json(&format!("/api/games/{game}"));
        let moves: Vec<_> = replay["game"]
            .as_str()
            .unwrap()
            .split(';')
            .skip(3)
            .take(8)
            .collect();
        let position = format!("Base;InProgress;White[5];{}", moves.join(";"));
        fs::write(server.path("position.txt"), position).unwrap();
        let champion = &run["champion"]["id"];
        let terms = server.json(&format!("/api/games/{game}/terms?ply=8&by={champion}"));
        for file in download_champion(&server, &run) {
            let mut eval = server.command(&format!("eval --json --weights {file}"));
            let output = eval
                .stdin(fs::File::open(server.path("position.txt")).unwrap())
                .output();
            let loaded: Value = serde_json::from_slice(&output.unwrap().stdout).expect(&file);
            let scores = [&loaded, &terms].map(|reply| reply["score"].as_f64().unwrap());
            assert!((scores[0] - scores[1]).abs() < 1e-6, "{file}: {scores:?}");
        }
    }
}

#[test]
fn each_format_that_an_engine_run_offers_holds_its_new_champion() {
    let Some(python) = program("python3") else {
        return;
    };
    let dial = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tuning/dial_engine.py");
    let command = format!("uhp:'{}' '{dial}' '{BINARY}' starts.log", python.display());
    let server = Server::with(|serve| serve.args(["--workers", "1", "--allow-engine", &command]));
    let options = json!([{"name": "Level", "start": -4, "low": -4, "high": 7, "step": 1}]);
    let run = server.finish(tiny_run(json!({
        "engine": {"command": command, "options": options},
        "evolution": {"population": 6, "mutation": 2},
    })));
    let profile = server.json(&format!("/api/individuals/{}", run["champion"]["id"]));
    let level = profile["options"][0]["value"].as_str().unwrap();
    assert_ne!(level, "-4");

    let [json, csv] = &download_champion(&server, &run)[..] else {
        panic!("{}", run["formats"]);
    };
    let read = |name: &str| fs::read_to_string(server.path(name)).unwrap();
    let level_of_start = |run: Value| {
        server
            .post(&format!("/api/runs/{}/stop", run["id"]), json!({}))
            .ok();
        let start = &server.json(&format!("/api/runs/{}/individuals?role=start", run["id"]))[0];
        server.json(&format!("/api/individuals/{}", start["id"]))["options"][0]["value"].clone()
    };
    let engine = json!({"command": command, "options": options});
    let bounds = json!([{"name": "Level", "low": -4, "high": 7, "step": 1}]);
    for changes in [
        json!({"engine": engine, "start": [{"name": json, "content": read(json)}]}),
        json!({"engine": {"command": command, "options": bounds, "values": read(csv)}}),
    ] {
        let next = server.post("/api/runs", tiny_run(changes)).ok().json();
        let file = server.get(&format!("/api/runs/{}/config", next["id"])).text;
        assert_eq!(level_of_start(next), level);
        assert!(!file.contains("individual:"), "{file}");
        let repeated = server.request("POST", "/api/runs", &[TOML], &file);
        assert_eq!(level_of_start(repeated.ok().json()), level);
    }

    let shown = server.stdout("runs show 1");
    assert!(shown.contains("engine run") && shown.contains("against the untuned engine"));
    assert!(
        !shown.contains("mzinga") && !shown.contains("against hand"),
        "{shown}"
    );
    let log = server.stdout("runs log 1");
    assert!(
        !log.contains("hand") && !log.contains("engine against the untuned"),
        "{log}"
    );
    assert_eq!(server.json("/api/runs/1/features"), json!([]));
}

#[test]
fn a_downloaded_run_file_repeats_its_run_on_another_server() {
    let server = Server::start();
    let mine = json!({"format": 1, "weights": {"QueenBee.EnemyNeighborWeight": -31.25}});
    let mine = json!({"name": "it's mine.json", "content": mine.to_string()});
    let with = |start: Value, yardsticks: Value, openings: Value| {
        let mut config = tiny_run(json!({"generations": 2, "start": start, "openings": openings}));
        config["proof"]["yardsticks"] = yardsticks;
        config
    };
    server.finish(with(
        json!([mine]),
        json!(["hand", mine]),
        json!({"build": 12}),
    ));
    server.post("/api/runs/1/clone", json!({"seed": 5})).ok();
    let book = "Base;InProgress;White[3];wS1;bS1 wS1-;wQ -wS1;bQ bS1-\n\
                Base;InProgress;White[3];wG1;bS1 wG1-;wQ -wG1;bQ bS1-\n\
                Base;InProgress;White[3];wB1;bS1 wB1-;wQ -wB1;bQ bS1-\n";
    server.finish(with(
        json!(["hand", "run:1"]),
        json!(["random", "run:1 @depth=2"]),
        json!({"book": {"name": "three.txt", "content": book}}),
    ));

    server.finish(tiny_run(
        json!({"generations": 1, "features": feature_file("rich"), "start": ["run:1"]}),
    ));

    let elsewhere = Server::start();
    // From here on, each id stands for another individual than on the first server.
    elsewhere.finish(tiny_run(json!({"generations": 1, "seed": 9})));
    let record = |server: &Server, id: &Value| {
        server.finished(&format!("/api/runs/{id}"));
        let games = server
            .get(&format!("/api/runs/{id}/games?format=strings"))
            .ok()
            .text;
        let cast = server.json(&format!("/api/runs/{id}/individuals?generation=0"));
        (
            rows(&cast)
                .iter()
                .map(|individual| individual["name"].clone())
                .collect::<Vec<_>>(),
            games,
        )
    };
    for id in 1..=4 {
        let file = server.get(&format!("/api/runs/{id}/config")).ok().text;
        assert!(!file.contains("individual:") && !file.contains("run:"));
        assert_eq!(file.contains("build = 12"), id == 1);
        let copy = elsewhere
            .request("POST", "/api/runs", &[TOML], &file)
            .ok()
            .json();
        assert!(
            record(&server, &json!(id)) == record(&elsewhere, &copy["id"]),
            "run {id}"
        );
    }
}
