//! What every connection to the database shares: its schema, its options and its file names.

use std::path::{Path, PathBuf};

use sqlx::{ConnectOptions, migrate::Migrator, sqlite::SqliteConnectOptions};

pub(super) static MIGRATOR: Migrator = sqlx::migrate!();

pub(super) fn options(path: &Path) -> SqliteConnectOptions {
    SqliteConnectOptions::new()
        .filename(path)
        // A full folder for temporary files must not stop a run. None of ours is large.
        .pragma("temp_store", "MEMORY")
        .disable_statement_logging()
}

pub(super) fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
