//! Starts and yardsticks.

use std::fs;

use serde_json::json;

use crate::{
    rig::{Folder, tiny},
    support::{BINARY, program, stdout},
};

fn weights(in_play: i32) -> String {
    let weights = json!({"QueenBee.EnemyNeighborWeight": -90, "Spider.InPlayWeight": in_play});
    json!({"format": 1, "features": "mzinga", "weights": weights}).to_string()
}

#[test]
fn a_run_goes_on_when_the_files_that_it_began_with_are_gone() {
    let folder = Folder::new(json!({
        "start": ["profiles"],
        "proof": {"yardsticks": ["hand", "old.json", "random"]},
        "openings": {"book": "lines.txt"},
    }));
    folder.write("runs/profiles/a.json", weights(1));
    folder.write("runs/profiles/b.json", weights(2));
    folder.write("runs/old.json", weights(3));
    folder.succeed("book build --game-type Base --size 30 --out runs/lines.txt");
    fs::rename(folder.path("run.toml"), folder.path("runs/run.toml")).unwrap();
    folder.succeed("tune runs/run.toml --generations 1");
    let cast = "SELECT concat(role, ' ', name) FROM individuals WHERE generation = 0";
    let expected = [
        "hand hand",
        "start a",
        "start b",
        "yardstick old",
        "yardstick random",
    ];
    assert_eq!(folder.sql(cast), expected);

    fs::remove_dir_all(folder.path("runs/profiles")).unwrap();
    fs::remove_file(folder.path("runs/old.json")).unwrap();
    fs::remove_file(folder.path("runs/lines.txt")).unwrap();
    let summary = stdout(&folder.succeed("tune runs/run.toml --generations 2"));
    assert!(summary.contains("2 generations"), "{summary}");
    assert_eq!(summary.matches("  against ").count(), 3, "{summary}");
    assert!(summary.contains("Elo (95%) against a, over"), "{summary}");
    for opponent in ["hand", "old", "random"] {
        assert!(
            summary.contains(&format!("  against {opponent}:")),
            "{summary}"
        );
    }
}

#[test]
fn a_run_starts_from_an_earlier_run_s_champion_and_population() {
    let folder = Folder::new(json!({"generations": 2}));
    folder.succeed("tune run.toml");
    folder.configure(json!({"generations": 1, "start": ["run:1"]}));
    folder.succeed("tune run.toml");
    let starts =
        folder.sql("SELECT hex(weights) FROM individuals WHERE run_id = 2 AND role = 'start'");
    let champion = "SELECT hex(weights) FROM individuals
                    WHERE id = (SELECT champion_id FROM runs WHERE id = 1)";
    let population = "SELECT hex(weights) FROM ratings JOIN individuals ON id = individual_id
                      WHERE ratings.run_id = 1 AND ratings.generation = 2 AND rank ORDER BY rank";
    assert_eq!(
        starts,
        [folder.sql(champion), folder.sql(population)].concat()
    );
}

#[test]
fn an_engine_s_forfeits_are_stored_counted_and_shown() {
    let Some(python) = program("python3") else {
        return;
    };
    let mock = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/matches/mock_engine.py");
    let engine = format!("uhp:'{}' '{mock}' '{BINARY}' cheat", python.display());
    let proof = json!({"yardsticks": [engine], "pairs": 0, "final_pairs": 2});
    let folder = Folder::new(json!({"generations": 1, "proof": proof}));
    let summary = stdout(&folder.succeed("tune run.toml"));
    assert!(summary.contains("4 of them forfeited"), "{summary}");
    assert_eq!(folder.number("SELECT forfeits FROM runs"), 4.0);
    assert_eq!(
        folder.number("SELECT count(*) FROM games WHERE fault LIKE 'illegal%'"),
        4.0
    );
    assert_eq!(
        folder.number("SELECT count(*) FROM events WHERE kind = 'fault'"),
        4.0
    );
}

#[test]
fn a_command_that_is_no_engine_fails_at_the_start() {
    let folder = Folder::new(json!({"proof": {"yardsticks": ["uhp:true"]}}));
    assert!(
        folder
            .refusal("tune run.toml")
            .contains("proof.yardsticks[0]")
    );
    assert_eq!(folder.number("SELECT count(*) FROM runs"), 0.0);
}

#[test]
fn a_posted_run_may_name_only_what_the_operator_lists() {
    let folder = Folder::new(json!({}));
    folder.write("listed.json", weights(1));
    folder.write("other.json", weights(2));
    let server = folder.start(&mut folder.command("serve --allow-file listed.json"));
    for config in [
        json!({"start": ["other.json"]}),
        json!({"proof": {"yardsticks": ["other.json"]}}),
        json!({"proof": {"yardsticks": ["uhp:touch ran"]}}),
        json!({"openings": {"book": "other.json"}}),
    ] {
        let reply = ureq::post(format!("{}/api/runs", server.url)).send_json(tiny(config));
        assert!(
            matches!(reply, Err(ureq::Error::StatusCode(422))),
            "{reply:?}"
        );
    }
    assert!(!folder.path("ran").exists());

    let start = json!(["listed.json", {"name": "sent", "content": weights(3)}]);
    let run = server.post("runs", tiny(json!({"start": start, "generations": 1})));
    assert_eq!(
        run["config"]["start"],
        json!(["listed.json", "individual:3"])
    );
}
