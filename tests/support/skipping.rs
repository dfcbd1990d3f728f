//! Visible skips, for the tests of every crate.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, thread};

/// Says that the calling test cannot run here, or fails it under `HIVETUNE_REQUIRE_ALL=1`.
#[allow(dead_code, reason = "the tests of the rules need no other program")]
pub fn skip(why: &str) {
    assert!(
        env::var_os("HIVETUNE_REQUIRE_ALL").is_none_or(|value| value != "1"),
        "HIVETUNE_REQUIRE_ALL=1, but {why}"
    );
    report_skip(why);
}

/// For what no installation can supply, such as a kind of processor or the reference data.
pub fn report_skip(why: &str) {
    // The test harness captures `eprintln!`, but not this.
    let test = thread::current();
    let line = format!("SKIPPED {}: {why}\n", test.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// The folder of outside reference data, or a visible skip, since a lone clone has none.
/// If the folder is there, a file that it lacks fails the test that reads it.
pub fn reference() -> Option<PathBuf> {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let workspace = folders.find(|folder| folder.join("Cargo.lock").is_file());
    let folder = workspace.unwrap().join("../shared/reference");
    if !folder.is_dir() {
        report_skip("../shared/reference is missing");
        return None;
    }
    Some(folder)
}
