//! Which run a `tune` command goes on with.

use serde_json::json;

use crate::{rig::Folder, support::stderr};

const WEIGHTS: &str =
    r#"{"weights": {"QueenBee.EnemyNeighborWeight": -100, "SoldierAnt.QuietMoveWeight": 1}}"#;

fn is_finished_already(folder: &Folder) -> bool {
    stderr(&folder.succeed("tune run.toml")).contains("already finished")
}

fn runs(folder: &Folder) -> f64 {
    folder.number("SELECT count(*) FROM runs")
}

#[test]
fn an_edit_of_any_file_that_the_run_reads_starts_a_new_run() {
    let folder = Folder::new(json!({
        "generations": 1, "start": ["start.json"], "proof": {"yardsticks": ["rival.json"]},
        "openings": {"book": "book.txt"},
    }));
    let book = "wS1;bS1 wS1-\nwG1;bS1 wG1-\nwA1;bS1 wA1-\nwB1;bS1 wB1-\nwB1;bG1 wB1-\n";
    for (name, text) in [
        ("start.json", WEIGHTS),
        ("rival.json", WEIGHTS),
        ("book.txt", book),
    ] {
        folder.write(name, text);
    }
    folder.succeed("tune run.toml");
    folder.write("start.json", format!("\u{feff}{WEIGHTS}\r\n"));
    assert!(is_finished_already(&folder));

    let other = WEIGHTS.replace("-100", "-50");
    for (name, text, why) in [
        ("start.json", &other, "its player start has changed"),
        ("rival.json", &other, "its player rival has changed"),
        (
            "book.txt",
            &book.replace("wA1", "wG1").replace("bS1", "bA1"),
            "its book has changed",
        ),
    ] {
        let before = runs(&folder);
        folder.write(name, text);
        let said = stderr(&folder.succeed("tune run.toml"));
        assert!(said.contains(why), "{said}");
        assert_eq!(runs(&folder), before + 1.0);
    }

    for (name, text) in [
        ("start.json", WEIGHTS),
        ("rival.json", WEIGHTS),
        ("book.txt", book),
    ] {
        folder.write(name, text);
    }
    assert!(is_finished_already(&folder));
    assert_eq!(folder.json("champion.json")["provenance"]["run_id"], 1);
    std::fs::remove_file(folder.path("start.json")).unwrap();
    assert!(is_finished_already(&folder));
}

#[test]
fn a_start_that_the_run_itself_rewrites_is_no_edit() {
    let folder = Folder::new(json!({"generations": 2, "start": ["champion.json"]}));
    folder.write("champion.json", WEIGHTS);
    folder.succeed("tune run.toml");
    assert_eq!(folder.json("champion.json")["provenance"]["generation"], 2);
    assert!(is_finished_already(&folder));
    folder.succeed("tune run.toml --generations 3");
    assert_eq!(
        folder.sql("SELECT concat_ws(' ', id, generation) FROM runs"),
        ["1 3"]
    );

    folder.write("champion.json", WEIGHTS.replace("-100", "-50"));
    assert!(!is_finished_already(&folder));
    assert_eq!(runs(&folder), 2.0);
}

#[test]
fn a_run_goes_on_under_a_version_with_another_built_in_champion() {
    let folder = Folder::new(json!({
        "generations": 1, "start": ["champion"],
        "proof": {"yardsticks": ["champion @depth=1", "rival.json"]},
    }));
    folder.write("rival.json", WEIGHTS);
    folder.succeed("tune run.toml");
    folder.sql(
        "UPDATE individuals SET network = NULL, player = NULL,
             weights = (SELECT weights FROM individuals WHERE role = 'hand')
         WHERE generation = 0 AND name LIKE 'champion%'",
    );
    assert!(is_finished_already(&folder));

    folder.write("rival.json", WEIGHTS.replace("-100", "-50"));
    assert!(!is_finished_already(&folder));
}
