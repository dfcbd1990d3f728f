//! The `tune` command as a user meets it.

use std::net::TcpListener;

use serde_json::json;

use crate::{
    rig::{DATABASE, Folder},
    support::{stderr, stdout},
};

#[test]
fn tune_leaves_a_champion_whose_elo_comes_from_the_final_proof() {
    let folder = Folder::new(json!({"name": "night", "seed": 7}));
    let output = folder.succeed("tune run.toml --generations 3 --out out");
    assert!(stdout(&output).contains("over 10 fresh games at depth 1, quiescence 1"));
    assert!(stderr(&output).contains("listening on http://127.0.0.1:"));
    for words in [
        "Dashboard: http://127.0.0.1:",
        "\"hand\" is",
        "\"g25.best\" is",
    ] {
        assert!(stdout(&output).contains(words), "{words}");
    }

    let champion = folder.json("out/champion.json");
    let provenance = &champion["provenance"];
    assert_eq!(provenance["run"], "night");
    assert_eq!(provenance["seed"], 7);
    assert_eq!(provenance["games"], 10);
    assert_eq!(provenance["opponent"], "hand");
    assert!(provenance["elo_low"].as_f64() < provenance["elo_high"].as_f64());
    assert_eq!(champion, folder.json("hivetune-data/champions/run-1.json"));
    folder.succeed("match out/champion.json out/champion.xml --game-type Base --pairs 1 --depth 1");
    folder.assert_sound();
}

#[test]
fn a_set_that_mzinga_cannot_hold_gets_no_xml() {
    for set in ["classic", "rich"] {
        let folder = Folder::new(json!({"features": set, "generations": 1}));
        folder.succeed("tune run.toml");
        assert_eq!(folder.json("champion.json")["features"], set);
        assert!(!folder.path("champion.xml").exists());
    }
}

#[test]
fn the_same_command_exports_again_and_more_generations_extend_the_run() {
    let folder = Folder::new(json!({}));
    folder.succeed("tune run.toml --generations 3");
    let record = folder.record();
    std::fs::remove_file(folder.path("champion.json")).unwrap();
    for generations in [3, 2] {
        let again = folder.succeed(&format!("tune run.toml --generations {generations}"));
        assert!(stderr(&again).contains("already finished"));
        assert!(folder.path("champion.json").exists());
        assert_eq!(folder.record(), record);
    }

    folder.succeed("tune run.toml --generations 5");
    folder.succeed("tune run.toml --generations 1 --seed 2");
    let runs = folder.sql("SELECT concat_ws(' ', id, state, generation) FROM runs");
    assert_eq!(runs, ["1 finished 5", "2 finished 1"]);
    folder.assert_sound();
}

#[test]
fn an_interrupted_run_with_other_settings_is_paused_and_not_lost() {
    let folder = Folder::new(json!({}));
    let mut first = folder.start(&mut folder.command("tune run.toml --generations 100000"));
    first.reach_generation(1, 1);
    first.process.signal("INT");
    assert_eq!(first.exit().code(), Some(1));
    assert!(first.log().contains("the same command goes on"));

    folder.succeed("tune run.toml --generations 1 --seed 2");
    assert_eq!(folder.sql("SELECT state FROM runs"), ["paused", "finished"]);
}

#[test]
fn mistakes_are_reported_before_any_game() {
    let folder = Folder::new(json!({"search": {"dept": 2}}));
    let refusal = folder.refusal("tune run.toml");
    assert!(
        refusal.contains("run.toml: search.dept: unknown field"),
        "{refusal}"
    );
    assert!(folder.refusal("tune nowhere.toml").contains("nowhere.toml"));

    folder.configure(json!({}));
    assert!(
        folder
            .refusal("tune run.toml --out run.toml/out")
            .contains("run.toml/out")
    );
    assert!(
        folder
            .refusal("tune run.toml --data run.toml/data")
            .contains("data folder")
    );
    let busy = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = busy.local_addr().unwrap().to_string();
    assert!(
        folder
            .refusal(&format!("tune --listen {address}"))
            .contains(&address)
    );
    assert!(!folder.path(DATABASE).exists());

    folder.configure(json!({"start": ["hand", "lost.json"]}));
    let refusal = folder.refusal("tune run.toml");
    assert!(
        refusal.contains("start[1]") && refusal.contains("lost.json"),
        "{refusal}"
    );
    assert_eq!(folder.number("SELECT count(*) FROM runs"), 0.0);
}

#[test]
fn the_scheduler_s_simulation_prints_its_turns() {
    let csv = stdout(&Folder::new(json!({})).succeed("schedule 1 3 --turns 8"));
    let who: Vec<_> = csv
        .lines()
        .map(|line| line.split(',').nth(1).unwrap())
        .collect();
    assert_eq!(who[0], "who");
    for turns in who[1..].chunks(4) {
        assert_eq!(turns.iter().filter(|&&who| who == "run 2").count(), 3);
    }
}
