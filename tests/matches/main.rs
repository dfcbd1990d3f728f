//! `hivetune match`, from the built binary.

mod built_in;
#[cfg(unix)]
mod engines;
#[path = "../support/mod.rs"]
mod support;

use std::process::{Command, Output};

use serde_json::Value;

/// A match between `players`, with `flags` split at spaces.
fn command(players: &[&str], flags: &str) -> Command {
    let mut command = support::hivetune();
    command
        .arg("match")
        .args(players)
        .args(flags.split_whitespace());
    command
}

fn run(players: &[&str], flags: &str) -> Output {
    command(players, flags).output().unwrap()
}

#[track_caller]
fn report(players: &[&str], flags: &str) -> Value {
    let output = run(players, &format!("{flags} --json"));
    assert!(output.status.success(), "{}", support::stderr(&output));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn assert_refused(players: &[&str], flags: &str, code: i32, expected: &str) {
    let output = run(players, flags);
    let message = support::stderr(&output);
    assert_eq!(output.status.code(), Some(code), "{message}");
    assert!(
        message.contains(expected),
        "{expected:?} is not in: {message}"
    );
    assert_eq!(support::stdout(&output), "");
}
