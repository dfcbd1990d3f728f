//! The names of a data folder's own files, which no command's output may replace.

use std::path::{Path, PathBuf};

pub const DATABASE: &str = "hivetune.db";
pub const LOCK: &str = "hivetune.lock";
/// The folder with each run's current champion, as `run-ID.json`.
pub const CHAMPIONS: &str = "champions";

/// What SQLite, and the making of a new database, add to the database's name.
const SUFFIXES: [&str; 5] = ["", "-wal", "-shm", "-journal", ".new"];

/// The data folder that has, or may at any time make, a file of its own at `path`.
pub fn owner_of(path: &Path) -> Option<PathBuf> {
    let path = resolve(path)?;
    // Many file systems take any letter case for the same name.
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let parent = path.parent()?;
    let is_database = name
        .strip_prefix(DATABASE)
        .is_some_and(|rest| SUFFIXES.contains(&rest));
    let number = name
        .strip_prefix("run-")
        .and_then(|rest| rest.strip_suffix(".json"));
    let is_champion = number.is_some_and(|number| number.parse::<u64>().is_ok())
        && parent.file_name()?.eq_ignore_ascii_case(CHAMPIONS);
    let folder = if is_champion {
        parent.parent()?
    } else {
        Some(parent).filter(|_| is_database || name == LOCK)?
    };
    let is_data_folder = folder.join(DATABASE).exists() || folder.join(LOCK).exists();
    is_data_folder.then(|| folder.to_owned())
}

/// Follows links, also where the file does not exist yet.
fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder)
}
