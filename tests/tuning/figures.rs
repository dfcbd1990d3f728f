//! Each figure of a run comes from games, and its lead over the start is the same everywhere.

use serde_json::{Value, json};

use crate::{
    rig::{Folder, tiny},
    support::stdout,
};

/// The summary, the file and the API give the lead of the final proof against `opponent`.
fn assert_one_lead(folder: &Folder, summary: &str, opponent: &str) {
    let server = folder.serve();
    let run = server.get("runs/1");
    let mut proofs = run["champion"]["yardsticks"].as_array().unwrap().iter();
    let proof = proofs.find(|proof| proof["b"]["name"] == opponent).unwrap();
    assert_eq!(proof["games"], 60);

    let lead = &run["trend"]["over_start"];
    assert_eq!(
        (&lead["basis"], &lead["games"]),
        (&json!("games"), &json!(60))
    );
    let ladder = server.get("runs/1/ladder");
    let in_file = &folder.json("champion.json")["provenance"]["ladder"];
    for (key, key_in_file) in [("elo", "elo"), ("elo_low", "low"), ("elo_high", "high")] {
        assert_eq!(lead[key], proof[key]);
        assert_eq!(ladder.as_array().unwrap().last().unwrap()[key], proof[key]);
        assert_eq!(in_file["over_start"][key_in_file], proof[key]);
    }
    let first_figure = summary.lines().find(|line| line.starts_with("  ")).unwrap();
    let expected = format!("  over the start: {:+.1} [", proof["elo"].as_f64().unwrap());
    assert!(first_figure.starts_with(&expected), "{summary}");
    let against = format!("against {opponent}");
    assert_eq!(summary.matches(&against).count(), 1, "{summary}");
}

#[test]
fn the_lead_over_the_start_is_that_of_their_own_games_everywhere() {
    let folder = Folder::new(json!({"generations": 8, "proof": {"final_pairs": 30}}));
    let summary = stdout(&folder.succeed("tune run.toml"));
    assert_one_lead(&folder, &summary, "hand");
}

#[test]
fn a_start_that_is_no_yardstick_is_played_in_the_final_proof() {
    let settings = json!({"generations": 8, "start": ["w.json"], "proof": {"final_pairs": 30}});
    let folder = Folder::new(settings);
    let weights =
        json!({"format": 1, "features": "mzinga", "weights": {"QueenBee.InPlayWeight": 1}});
    folder.write("w.json", weights.to_string());
    let summary = stdout(&folder.succeed("tune run.toml"));
    assert_one_lead(&folder, &summary, "w");
}

#[test]
fn a_yardstick_that_plays_as_the_start_does_is_the_start_on_the_ladder() {
    let proof = json!({"yardsticks": ["champion"]});
    let settings = json!({"features": "network", "start": ["champion"], "proof": proof});
    let folder = Folder::new(settings);
    folder.succeed("tune run.toml --generations 2");
    // As if the few games of the ladder had all been won, and a long final proof had been level.
    folder.sql(
        "UPDATE contests SET p0 = 0, p1 = 0, p2 = 0, p3 = 0, p4 = 3 WHERE kind = 'ladder';
         UPDATE contests SET p0 = 300, p1 = 0, p2 = 400, p3 = 0, p4 = 300 WHERE kind = 'final'",
    );
    let ladder = folder.serve().get("runs/1/ladder");
    let champion = ladder.as_array().unwrap().last().unwrap();
    let sum = champion["steps"]["elo"].as_f64().unwrap();
    assert!(sum > 0.0 && sum < 15.0, "{ladder}");
}

#[test]
fn a_short_run_from_a_network_that_has_learnt_much_is_not_said_to_be_over() {
    for (start, trend) in [("hand", "flat"), ("champion", "early")] {
        let folder = Folder::new(json!({
            "features": "network", "start": [start], "generations": 22,
            "fit": {"every": 0}, "evolution": {"population": 4},
            "challenge": {"sprt": [380, 400]},
        }));
        folder.succeed("tune run.toml");
        assert_eq!(folder.serve().get("runs/1")["trend"]["state"], trend);
    }
}

#[test]
fn a_run_with_no_challenge_has_no_lead_and_no_trend() {
    let folder = Folder::new(json!({}));
    let server = folder.serve();
    let settings = json!({
        "start": ["champion"],
        "evolution": {"population": 2},
        "fit": {"every": 0},
        "challenge": {"every": 1000},
    });
    server.post("runs", tiny(settings));
    let run = server.reach_generation(1, 22);
    server.post("runs/1/stop", json!({}));
    assert_eq!(run["challenges"], 0);
    assert_eq!(run["trend"]["state"], "early");
    assert_eq!(run["trend"]["elo"], Value::Null);
    assert_eq!(run["trend"]["over_start"], Value::Null);
    assert_eq!(server.get("runs/1/ladder"), json!([]));
}

#[test]
fn measuring_a_champion_does_not_move_the_time_that_the_trend_is_taken_from() {
    let folder = Folder::new(json!({"generations": 12}));
    folder.succeed("tune run.toml");
    let trend = || folder.serve().get("runs/1")["trend"].clone();
    let before = trend();
    assert!(before["elo"].is_number(), "{before}");
    // As if the final proof had taken an hour.
    folder.sql(
        "UPDATE contests SET cpu_seconds = cpu_seconds + 3600 WHERE kind = 'final';
         UPDATE runs SET cpu_seconds = cpu_seconds + 3600",
    );
    assert_eq!(trend(), before);

    folder.succeed("tune run.toml --generations 13");
    let over = format!(
        "SELECT generation FROM individuals WHERE id = {}",
        trend()["over"]["id"]
    );
    assert!(folder.number(&over) < 12.0);
}

#[test]
fn diversity_does_not_depend_on_the_units_of_the_start() {
    let diversity = |factor: f64| {
        let folder = Folder::new(json!({"generations": 1, "start": ["w.json"]}));
        folder.succeed("export --from hand --game-type Base --out w.json");
        let mut start = folder.json("w.json");
        for weight in start["weights"].as_object_mut().unwrap().values_mut() {
            for phase in ["start", "end"] {
                weight[phase] = json!(weight[phase].as_f64().unwrap() * factor);
            }
        }
        folder.write("w.json", start.to_string());
        folder.succeed("tune run.toml");
        folder.number("SELECT diversity FROM generations")
    };
    let ratio = diversity(10_000.0) / diversity(1.0);
    assert!((0.99..1.01).contains(&ratio), "{ratio}");
}

#[test]
fn tune_says_what_its_champion_is_for() {
    let folder = Folder::new(json!({"generations": 1}));
    for (set, words) in [
        ("mzinga", "It is for Mzinga, which loads ./champion.xml"),
        (
            "rich",
            "the built-in network of `hivetune uhp` is far stronger",
        ),
        (
            "network",
            "It is for play, with `hivetune uhp --weights ./champion.json`",
        ),
    ] {
        let summary = stdout(&folder.succeed(&format!("tune run.toml --features {set}")));
        assert!(summary.contains(words), "{summary}");
    }
}
