//! An engine's values and template, from the files that people have to the end of a run.

use std::fs;

use serde_json::{Value, json};

use crate::support::{self, peak, stderr};

#[test]
fn a_run_takes_the_ranges_of_openbench_and_keeps_the_line_endings_of_its_template() {
    if support::program("python3").is_none() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    peak::install(folder.path());
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let run = |words: &str| {
        let mut command = support::hivetune();
        command.current_dir(&folder).args(words.split(' '));
        command.output().unwrap()
    };
    write("peak.txt.in", "\u{feff}values\r\n{A} {B}\r\n");
    write(
        "run.toml",
        &format!(
            r#"
            game_type = "Base"
            generations = 1
            evolution.population = 2
            challenge.pairs = 1
            proof.final_pairs = 0
            openings.build = 0
            [engine]
            command = "{}"
            template = "peak.txt.in"
            values_file = "values.csv"
            options = [{{ name = "B", high = 5 }}]
            "#,
            peak::command("file {file}")
        ),
    );
    write("values.csv", r#"{"A": "n/a", "B": 2}"#);
    let refusal = stderr(&run("tune run.toml"));
    assert!(
        refusal.contains("values.csv: line 1: A has no number"),
        "{refusal}"
    );

    write(
        "values.csv",
        "A, int, 1.0, 0.0, 4.0, 0.5, 0.002\r\nB,3,1,9,0.5,0.002\r\n",
    );
    let tuned = run("tune run.toml");
    assert!(tuned.status.success(), "{}", stderr(&tuned));
    let report = run("export parameters --format json").stdout;
    let report: Value = serde_json::from_slice(&report).unwrap();
    for (name, expected) in [("A", [1.0, 0.0, 4.0]), ("B", [3.0, 1.0, 5.0])] {
        let parameters = report["parameters"].as_array().unwrap();
        let found = parameters.iter().find(|row| row["name"] == name).unwrap();
        assert_eq!(
            json!([found["start"], found["low"], found["high"]]),
            json!(expected)
        );
    }
    let filled = fs::read_to_string(folder.path().join("champion-peak.txt")).unwrap();
    assert!(
        filled.starts_with("\u{feff}values\r\n") && filled.ends_with("\r\n"),
        "{filled:?}"
    );
}
