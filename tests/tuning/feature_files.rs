//! Feature files in runs and weights files, and what `worth` and `fit --select` say of them.

use std::fs;

use serde_json::{Value, json};

use crate::{rig::Folder, support::stdout};

/// What decides games, the same again, and something that says next to nothing.
const TERMS: &str = r#"
[[feature]]
name = "Siege"
count = "pieces"
require = { bug = "QueenBee" }
sum = "neighbors"

[[feature]]
name = "SiegeAgain"
count = "pieces"
require = { bug = "QueenBee" }
sum = "queen_neighbors"

[[feature]]
name = "Mobile"
count = "pieces"
require = { in_play = true, moves = ">= 1" }

[[feature]]
name = "Idle"
count = "pieces"
require = { bug = "Spider", own_queen_distance = 9 }
"#;

fn json_of(folder: &Folder, words: &str) -> Value {
    serde_json::from_slice(&folder.succeed(words).stdout).unwrap()
}

#[test]
fn a_run_and_its_champion_need_the_feature_file_no_longer() {
    for base in ["mzinga", "network"] {
        let folder = Folder::new(json!({"generations": 2, "features": "terms.toml"}));
        folder.write("terms.toml", format!("base = '{base}'\n{TERMS}"));
        folder.succeed("tune run.toml");
        fs::remove_file(folder.path("terms.toml")).unwrap();

        folder.succeed("export --out exported.json");
        let champion = folder.json("exported.json");
        assert_eq!(champion["features"]["feature"][0]["name"], "Siege");
        assert!(champion["weights"]["Mobile"].is_object(), "{champion}");
        let words = "match champion.json random --game-type Base --depth 1 --pairs 2 --json";
        assert_eq!(json_of(&folder, words)["games"], 4);
    }
}

#[test]
fn a_look_alike_has_a_gain_of_its_own_but_is_neither_unique_nor_selected() {
    let folder = Folder::new(json!({}));
    folder.write("terms.toml", TERMS);
    folder.write("base.toml", &TERMS[TERMS.rfind("[[feature]]").unwrap()..]);
    folder.succeed(
        "selfplay --weights hand --game-type Base --depth 1 --quiescence 0 --positions 40000 --out games.npz",
    );

    let words = "worth terms.toml games.npz --game-type Base --base base.toml --only siege --pairs 20 --depth 1 --json";
    let report = json_of(&folder, words);
    let candidate = |name: &str| {
        let mut candidates = report["candidates"].as_array().unwrap().iter();
        candidates
            .find(|candidate| candidate["name"] == name)
            .unwrap()
    };
    for name in ["Siege", "SiegeAgain"] {
        let gain = candidate(name)["gain"]["low"].as_f64().unwrap();
        let unique_gain = candidate(name)["unique_gain"]["percent"].as_f64().unwrap();
        assert!(gain > 3.0 && unique_gain.abs() < 0.3, "{report}");
    }
    assert_eq!(candidate("Siege")["games"], 40);
    assert!(
        candidate("Siege")["elo_low"].as_f64() > Some(0.0),
        "{report}"
    );
    assert_eq!(candidate("Mobile")["games"], 0);

    let words = "fit games.npz --game-type Base --features terms.toml --select 2 --out best.toml";
    let table = stdout(&folder.succeed(words));
    assert!(
        table.contains("\nMobile ") && table.matches("\nSiege").count() == 1,
        "{table}"
    );
    let words = "match best.toml random --game-type Base --depth 1 --pairs 20 --json";
    assert!(json_of(&folder, words)["elo_low"].as_f64() > Some(100.0));
    folder.succeed("tune run.toml --features best.toml --generations 1");
    assert_eq!(
        folder.json("champion.json")["weights"]
            .as_object()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn worth_checks_its_names_before_it_plays() {
    let folder = Folder::new(json!({}));
    folder.write("terms.toml", TERMS);
    for (words, cause) in [
        (
            "worth terms.toml --only Sige",
            "the candidates are Idle, Mobile, Siege, SiegeAgain",
        ),
        (
            "worth terms.toml --base rich",
            "the set has to include its base",
        ),
        (
            "worth terms.toml --base terms.toml",
            "has no feature that the base lacks",
        ),
        ("worth terms.toml --games 3", "3 games are too few"),
        ("worth missing.toml", "missing.toml"),
    ] {
        let refusal = folder.refusal(words);
        assert!(refusal.contains(cause), "{words}: {refusal}");
    }
}
