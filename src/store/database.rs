//! What every connection to the database shares: its schema, its options and its file names.

use std::path::{Path, PathBuf};

use sqlx::{
    ConnectOptions, SqliteConnection, SqlitePool,
    migrate::Migrator,
    sqlite::{
        SqliteAutoVacuum, SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions,
        SqliteSynchronous,
    },
};

use super::{RunId, StoreError};
use crate::formats::engine_values;

const LAST_SCHEMA_OF_0_3: i64 = 8;

static MIGRATOR: Migrator = sqlx::migrate!();

pub(super) fn newest_schema() -> i64 {
    MIGRATOR.iter().map(|step| step.version).max().unwrap_or(0)
}

/// Migrates a database that nobody else can see yet, and leaves it as one synced file. `path`
/// is what errors call it.
pub(super) async fn migrate_draft(draft: &Path, path: &Path) -> Result<(), StoreError> {
    let drafting = options(draft)
        .create_if_missing(true)
        // Only a database that is made so can give room back without being rewritten.
        .auto_vacuum(SqliteAutoVacuum::Incremental)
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

/// All in one transaction, so that after a failure the older version can still open the database.
pub(super) async fn migrate(pool: &SqlitePool, path: &Path) -> Result<(), StoreError> {
    let migration = async {
        let mut tx = pool.begin().await?;
        let has_tables: bool = sqlx::query_scalar("SELECT count(*) > 0 FROM sqlite_schema")
            .fetch_one(&mut *tx)
            .await?;
        let needs_respelling = has_tables && schema(&mut tx).await? <= LAST_SCHEMA_OF_0_3;
        MIGRATOR.run(&mut *tx).await?;
        if needs_respelling {
            respell_engine_values(&mut tx).await?;
        }
        tx.commit().await
    };
    migration
        .await
        .map_err(|error| StoreError::from(error).about(path))
}

pub(super) async fn schema(connection: &mut SqliteConnection) -> sqlx::Result<i64> {
    let query = sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM _sqlx_migrations");
    query.fetch_one(connection).await
}

/// A run reads its `engine.values` at every start, and version 0.3.0 read some texts otherwise.
/// Those are rewritten, so that the run keeps its parameters.
async fn respell_engine_values(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let runs: Vec<(RunId, String, Option<String>)> = sqlx::query_as(
        "SELECT id, config ->> '$.engine.values', config ->> '$.engine.template_text' FROM runs
         WHERE iif(json_valid(config), json_type(config, '$.engine.values'), NULL) = 'text'",
    )
    .fetch_all(&mut *connection)
    .await?;
    for (run, values, template) in runs {
        if let Some(values) = engine_values::respell(&values, template.as_deref()) {
            let query = sqlx::query(
                "UPDATE runs SET config = json_set(config, '$.engine.values', ?) WHERE id = ?",
            );
            query
                .bind(values)
                .bind(run)
                .execute(&mut *connection)
                .await?;
        }
    }
    Ok(())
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
