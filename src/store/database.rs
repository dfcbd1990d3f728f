//! What every connection to the database shares: its schema, its options and its file names.

use std::path::{Path, PathBuf};

use sqlx::{
    ConnectOptions, SqlitePool,
    migrate::Migrator,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::StoreError;

static MIGRATOR: Migrator = sqlx::migrate!();

pub(super) fn newest_schema() -> i64 {
    MIGRATOR.iter().map(|step| step.version).max().unwrap_or(0)
}

/// Migrates a database that nobody else can see yet, and leaves it as one synced file. `path`
/// is what errors call it.
pub(super) async fn migrate_draft(draft: &Path, path: &Path) -> Result<(), StoreError> {
    let drafting = options(draft)
        .create_if_missing(true)
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Normal);
    let pool = SqlitePoolOptions::new()
        .max_connections(1)
        .connect_lazy_with(drafting);
    migrate(&pool, path).await?;
    sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)")
        .execute(&pool)
        .await?;
    pool.close().await;
    Ok(())
}

pub(super) async fn migrate(pool: &SqlitePool, path: &Path) -> Result<(), StoreError> {
    MIGRATOR.run(pool).await.map_err(|error| StoreError::Open {
        path: path.to_owned(),
        cause: error.to_string(),
    })
}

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
