//! `analyze`, `eval`, `records` and `uhp`, through the real binary.

mod analyze;
mod engine;
mod eval;
mod perft;
mod project;
mod records;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod templates;
mod training;
mod values;

use std::io::{Seek, Write};
use std::process::Output;

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/files/samples");

/// Runs the binary in the folder of samples, with `input` on its stdin.
fn run(args: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_ref()).unwrap();
    stdin.rewind().unwrap();
    let mut command = support::hivetune();
    command.current_dir(SAMPLES).args(args).stdin(stdin);
    command.output().unwrap()
}

/// The stdout of a run that must succeed.
fn succeed(args: &[&str], input: impl AsRef<[u8]>) -> String {
    let output = run(args, input);
    assert!(output.status.success(), "{}", support::stderr(&output));
    support::stdout(&output)
}
