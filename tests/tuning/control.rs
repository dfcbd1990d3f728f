//! Tuning some of the weights, or an outside engine's options.

use std::fs;

use serde_json::{Value, json};

use crate::{
    rig::{Folder, tiny},
    support::{BINARY, program, stdout},
};

#[test]
fn frozen_weights_stay_and_bounded_ones_keep_their_bounds() {
    let start = json!({"QueenBee.EnemyNeighborWeight": -90.1, "QueenBee.InPlayWeight": 0.1,
                       "Spider.InPlayWeight": 0.3, "Beetle.InPlayWeight": 0.7});
    for strategy in ["genetic", "cma_es", "spsa"] {
        let folder = Folder::new(json!({
            "generations": 4,
            "start": ["start.json"],
            "evolution": {"strategy": strategy},
            "weights": {
                "tune": ["queenbee.*", "Spider.*"],
                "freeze": ["*.InPlayWeight"],
                "bounds": {"'Spider.*Move*'": {"low": -0.01, "high": 0.01}},
            },
        }));
        folder.write("start.json", json!({"weights": start}).to_string());
        folder.succeed("tune run.toml");
        for id in folder.sql("SELECT concat(id) FROM individuals WHERE generation = 4") {
            folder.succeed(&format!("export --individual {id} --out one.json"));
            let weights = &folder.json("one.json")["weights"];
            for (name, weight) in weights.as_object().unwrap() {
                let given = start[name].as_f64().unwrap_or(0.0);
                let value = weight["end"].as_f64().unwrap();
                let is_tuned = name.starts_with("QueenBee") || name.starts_with("Spider");
                if !is_tuned || name.contains("InPlay") {
                    assert_eq!(value, given, "{strategy}: {name}");
                } else if name.starts_with("Spider") && name.contains("Move") {
                    assert!(value.abs() <= 0.01, "{strategy}: {name} is {value}");
                }
            }
        }
        let kinds = "SELECT count(DISTINCT weights) FROM individuals WHERE generation = 4";
        assert!(folder.number(kinds) >= 8.0);
    }
}

#[test]
fn a_start_outside_its_bounds_is_refused() {
    let bounds = json!({"'QueenBee.*Neighbor*'": {"low": -50}});
    let refusal = Folder::new(json!({"weights": {"bounds": bounds}})).refusal("tune run.toml");
    let expected = "start[0]: its QueenBee.FriendlyNeighborWeight, -100, is outside";
    assert!(refusal.contains(expected), "{refusal}");
}

fn dial_engine() -> Option<Value> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tuning/dial_engine.py");
    let python = program("python3")?;
    Some(json!({
        "command": format!("uhp:'{}' '{script}' '{BINARY}' starts.log", python.display()),
        "options": [
            {"name": "Level", "start": 1, "low": 0, "high": 10, "step": 1},
            {"name": "bias", "start": 0.5, "low": -1, "high": 1},
        ],
    }))
}

#[test]
fn an_engine_s_options_are_tuned_to_their_known_optimum() {
    let Some(engine) = dial_engine() else { return };
    let folder = Folder::new(json!({
        "generations": 8,
        "engine": engine,
        "max_plies": 60,
        "evolution": {"strategy": "genetic", "population": 16},
        "challenge": {"every": 8},
        "proof": {"pairs": 0, "final_pairs": 15},
    }));
    let summary = stdout(&folder.succeed("tune run.toml"));
    let champion = folder.json("champion.json");
    let [level, bias] = ["Level", "bias"].map(|name| champion["options"][name].as_f64().unwrap());
    assert!(
        (6.0..=8.0).contains(&level) && (bias + 0.5).abs() < 0.25,
        "{summary}"
    );
    assert!(summary.contains(&format!("Level = {level}")), "{summary}");
    assert!(
        summary.contains("over the start: +") && summary.contains("against the untuned engine"),
        "{summary}"
    );
    assert!(!folder.path("champion.xml").exists());

    // Hundreds of individuals took turns in a few processes.
    let starts = fs::read_to_string(folder.path("starts.log")).unwrap();
    assert!(starts.lines().count() < 60, "{starts}");

    let table = stdout(&folder.succeed("export --format csv"));
    assert!(table.contains(&format!("Level,{level}\r\n")), "{table}");
    assert!(
        folder
            .refusal("export --format mzinga")
            .contains("use json or csv")
    );
    let mut again = folder.command("match random --pairs 1 --depth 1 --game-type Base");
    let player = champion["player"].as_str().unwrap();
    assert!(again.arg(player).output().unwrap().status.success());

    folder.configure(json!({"generations": 1, "engine": engine, "start": ["run:1"]}));
    folder.succeed("tune run.toml");
    let starts = "SELECT count(*) FROM individuals WHERE run_id = 2 AND role = 'start'";
    assert_eq!(folder.number(starts), 17.0);
}

#[test]
fn options_that_the_engine_would_refuse_fail_before_any_game() {
    let Some(engine) = dial_engine() else { return };
    for (option, cause) in [
        (json!({"name": "Depth", "high": 5}), "it has Level, Bias"),
        (json!({"name": "Level", "high": 5}), "give `step = 1`"),
        (json!({"name": "Bias", "high": 50}), "kept Bias at 10"),
    ] {
        let mut engine = engine.clone();
        engine["options"] = json!([option]);
        for key in ["start", "low"] {
            engine["options"][0][key] = json!(1);
        }
        let folder = Folder::new(json!({"engine": engine}));
        let refusal = folder.refusal("tune run.toml");
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(folder.number("SELECT count(*) FROM runs"), 0.0);
    }
}

#[test]
fn a_posted_run_tunes_only_a_listed_engine_and_shows_its_options() {
    let Some(engine) = dial_engine() else { return };
    let folder = Folder::new(json!({}));
    let mut serve = folder.command("serve --allow-engine");
    let server = folder.start(serve.arg(engine["command"].as_str().unwrap()));
    let other = json!({"command": "touch ran", "options": engine["options"]});
    let url = format!("{}/api/runs", server.url);
    let reply = ureq::post(url).send_json(tiny(json!({"engine": other})));
    assert!(matches!(reply, Err(ureq::Error::StatusCode(422))));
    assert!(!folder.path("ran").exists());

    server.post("runs", tiny(json!({"engine": engine, "generations": 1})));
    let run = server.run_when(1, |run| run["state"] == "finished");
    assert_eq!(run["formats"], json!(["json", "csv"]));
    let champion = server.get(&format!("individuals/{}", run["champion"]["id"]));
    let exported = server.get("runs/1/champion")["options"]["Level"].to_string();
    assert_eq!(
        champion["options"][0],
        json!({"name": "Level", "value": exported})
    );
}
