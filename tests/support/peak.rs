//! Run files that tune `peak_engine.py`, one for each way of passing values.

use std::{fs, path::Path, process::Command, sync::LazyLock};

use serde_json::Value;

use super::{BINARY, stdout};

pub const WAYS: [&str; 3] = ["flag", "env", "file"];

/// The `python3` on the path may be a wrapper that takes longer to start than a game to play.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let mut python = Command::new("python3");
    python.args(["-c", "import sys; print(sys.executable, end='')"]);
    stdout(&python.output().unwrap())
});

pub fn command(arguments: &str) -> String {
    format!("uhp:'{}' -IS peak.py '{BINARY}' {arguments}", *PYTHON)
}

/// Writes the engine, its template and `WAY.toml` for each way into `folder`.
pub fn install(folder: &Path) {
    let write = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    fs::create_dir_all(folder).unwrap();
    write("peak.py", include_str!("peak_engine.py"));
    write("peak.txt.in", "{other braces} {A} {B}\n");
    for (way, argument, setting) in [
        ("flag", "{params}", ""),
        ("env", "", r#"env = { "PEAK_{name}" = "{value}" }"#),
        ("file", "{file}", r#"template = "peak.txt.in""#),
    ] {
        let command = command(&format!("{way} {argument}"));
        let text = format!(
            r#"
            name = "{way}"
            game_type = "Base"
            generations = 5
            evolution = {{ population = 8, learning_rate = 0.8 }}
            challenge.pairs = 1
            proof.final_pairs = 1
            openings.build = 0
            [engine]
            command = "{command}"
            values = "A:1,B:3"
            options = [{{ name = "A", low = 0, high = 4 }}, {{ name = "B", low = 0, high = 4 }}]
            {setting}
            "#
        );
        write(&format!("{way}.toml"), &text);
    }
}

#[track_caller]
pub fn assert_is_best(champion: &Value) {
    assert_eq!(champion["options"], serde_json::json!({"A": 3, "B": 1}));
}
