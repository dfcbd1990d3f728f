//! A run's verdict, and stopping it once a doubling gains little.

use serde_json::{Value, json};

use crate::{
    server::{Server, feeble, rows, tiny_run},
    support::{stderr, wait_for},
};

fn with_least_gain(gain: u32) -> Value {
    tiny_run(json!({
        "generations": 60,
        "stop": {"gain": gain},
        "max_plies": 40,
        "fit": {"every": 0},
        "evolution": {"population": 4},
        "tournament": {"pairs": 1},
    }))
}

#[test]
fn every_finished_run_has_a_verdict_and_a_forecast() {
    let server = Server::start();
    let no_ladder = json!({"pairs": 0, "final_pairs": 0});
    for changes in [
        json!({"generations": 1}),
        json!({"start": ["champion"]}),
        json!({"start": [feeble("zero.json", "mzinga")], "proof": no_ladder}),
    ] {
        let run = server.finish(tiny_run(changes));
        let (trend, next) = (&run["trend"], &run["trend"]["next_doubling"]);
        assert!(trend["verdict"].is_string(), "{trend}");
        let figures = ["elo_low", "elo", "elo_high"].map(|key| next[key].as_f64().unwrap());
        // So few games leave much open.
        assert!(
            figures.is_sorted() && figures[2] - figures[0] > 50.0,
            "{trend}"
        );
        let shown = server.stdout("runs show latest");
        let forecast = format!("is likely to give {:+} [", figures[1].round());
        assert!(shown.contains(&forecast), "{shown}");
    }
}

#[test]
fn a_run_stops_at_its_least_gain_whatever_its_pauses_and_goes_on_once_that_is_lifted() {
    let server = Server::start();
    let run = server.finish(with_least_gain(600));
    assert_eq!(
        run["message"],
        "its last doubling surely gained less than 600 Elo"
    );
    let generation = run["generation"].as_u64().unwrap();
    assert!((20..60).contains(&generation), "{generation}");
    let limit = rows(&run["limits"]).last().unwrap();
    assert!(
        limit["key"] == "gain" && limit["reached"] == true && limit["used"].as_f64() < Some(600.0)
    );

    server.post("/api/runs/1/clone", json!({})).ok();
    let mut paused_at = 0;
    let clone = wait_for("the clone", || {
        let now = server.json("/api/runs/2");
        if now["generation"].as_u64() > Some(paused_at) {
            paused_at = now["generation"].as_u64().unwrap();
            // Both are refused if it has just finished.
            server.post("/api/runs/2/pause", json!({}));
            server.post("/api/runs/2/resume", json!({}));
        }
        (now["state"] == "finished").then_some(now)
    });
    for key in ["generation", "games", "limits"] {
        assert_eq!(clone[key], run[key], "{key}");
    }

    let extended = server.output("runs extend 1 2");
    assert!(stderr(&extended).contains("less than 600 Elo, so that limit is lifted"));
    assert_eq!(server.finished("/api/runs/1")["generation"], generation + 2);
}

#[test]
fn a_run_does_not_stop_for_a_gain_that_its_games_cannot_tell() {
    let mut config = with_least_gain(10);
    config["generations"] = json!(30);
    let server = Server::start();
    let run = server.finish(config);
    assert_eq!(run["message"], "reached generation 30");
    assert!(rows(&run["limits"])[1]["used"].as_f64() > Some(10.0));

    let refused = server.post("/api/runs", with_least_gain(0));
    refused.refused(422, Some("stop.gain"), "from 5 to 1000");
    let flag = server.output("tune --stop-gain 2");
    assert!(
        stderr(&flag).contains("from 5 to 1000"),
        "{}",
        stderr(&flag)
    );
}
