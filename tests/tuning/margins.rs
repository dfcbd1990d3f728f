//! A run that tunes the margins of the selective search.

use hivetune::eval::Margins;
use serde_json::{Value, json};

use crate::{rig::Folder, support::stdout};

fn margins_run() -> Value {
    json!({
        "margins": ["FUTILITY_*", "quiescence_margin"],
        "start": ["hand @margin.order_history=7"],
        "generations": 2,
        "search": {"depth": 2},
    })
}

/// The SQL for a margin of an individual.
fn stored(margin: &str) -> String {
    let place = Margins::TABLE.iter().position(|row| row.name == margin);
    format!("player ->> {}", place.unwrap())
}

#[test]
fn only_the_named_margins_evolve_and_the_seed_decides_them() {
    let [one, other] = [(); 2].map(|()| Folder::new(margins_run()));
    let summary = stdout(&one.succeed("tune run.toml --workers 1"));
    assert!(summary.contains("futility_per_ply"), "{summary}");
    other.succeed("tune run.toml --workers 3");
    assert_eq!(one.record(), other.record());

    let members = "FROM individuals WHERE role = 'member'";
    let kinds = |column: &str| one.number(&format!("SELECT count(DISTINCT {column}) {members}"));
    assert!(kinds(&stored("futility_margin")) > 3.0);
    assert_eq!(
        [kinds("weights"), kinds(&stored("reduction_base"))],
        [1.0; 2]
    );

    let champion = one.json("champion.json");
    assert_eq!(
        [&champion["format"], &champion["margins"]["order_history"]],
        [4, 7]
    );
    one.succeed("match champion.json hand --nodes 100 --search selective --pairs 1");
}

#[test]
fn a_run_that_tunes_weights_keeps_the_margins_of_its_start() {
    let start = ["hand @margin.order_history=7"];
    let folder = Folder::new(json!({"start": start, "generations": 3, "fit": {"every": 1}}));
    folder.succeed("tune run.toml");
    let margin = stored("order_history");
    let others = format!("SELECT count(*) FROM individuals WHERE {margin} IS NOT 7");
    assert_eq!(
        folder.number(&others),
        1.0,
        "only the yardstick has the default"
    );
}

#[test]
fn mistakes_about_margins_are_named() {
    for (changes, cause) in [
        (
            json!({"margins": ["futile"]}),
            "margins: `futile` matches none of",
        ),
        (
            json!({"margins": ["*"], "search": {"kind": "exact"}}),
            "search.kind: the exact search",
        ),
        (
            json!({"margins": ["*"], "weights": {"freeze": ["*.InPlayWeight"]}}),
            "only one of",
        ),
        (
            json!({"start": ["bad.json"]}),
            "margins: futility_depth must be a whole number from 0 to 8",
        ),
    ] {
        let folder = Folder::new(changes);
        folder.write(
            "bad.json",
            r#"{"weights": {}, "margins": {"futility_depth": 9}}"#,
        );
        let message = folder.refusal("tune run.toml");
        assert!(message.contains(cause), "{message}");
    }
}
