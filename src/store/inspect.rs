//! The checks on a database before it is used.

use std::{fs, path::Path};

use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, SqliteConnection, sqlite::SqliteConnectOptions,
};

use super::{
    StoreError,
    database::{newest_schema, schema},
};

/// A larger database has only its small tables checked at start-up, which has to be quick.
const CHECKED_WHOLE_UP_TO_BYTES: u64 = 64 << 20;
const SMALL_TABLES: [&str; 5] = ["runs", "books", "checkpoints", "contests", "champions"];

/// Refuses a database that is foreign, newer or damaged, without writing to it. Returns its schema.
pub(super) async fn inspect(
    options: &SqliteConnectOptions,
    check_pages: bool,
) -> Result<i64, StoreError> {
    let path = options.get_filename();
    let inspection = async {
        let mut connection = options.connect().await?;
        let schema = check_version(&mut connection, path).await?;
        if check_pages {
            let file = fs::metadata(path).map_err(StoreError::file("read", path))?;
            if file.len() <= CHECKED_WHOLE_UP_TO_BYTES {
                check(&mut connection, path, "quick_check(1)").await?;
            } else {
                for table in SMALL_TABLES {
                    check(&mut connection, path, &format!("quick_check({table})")).await?;
                }
            }
        }
        connection.close().await?;
        Ok::<_, StoreError>(schema)
    };
    inspection.await.map_err(|error| error.about(path))
}

async fn check_version(connection: &mut SqliteConnection, path: &Path) -> Result<i64, StoreError> {
    let is_ours: bool = sqlx::query_scalar(
        "SELECT count(*) = 2 FROM sqlite_schema WHERE name IN ('_sqlx_migrations', 'runs')",
    )
    .fetch_one(&mut *connection)
    .await?;
    if !is_ours {
        return Err(StoreError::Damaged {
            path: path.to_owned(),
            cause: "it lacks hivetune's tables".to_owned(),
        });
    }
    let found = schema(connection).await?;
    let known = newest_schema();
    if found > known {
        let path = path.to_owned();
        return Err(StoreError::Newer { path, found, known });
    }
    Ok(found)
}

/// Runs one of SQLite's checking pragmas, which answer `ok` or list what is wrong.
pub(super) async fn check(
    connection: &mut SqliteConnection,
    path: &Path,
    pragma: &str,
) -> Result<(), StoreError> {
    let answer: String = sqlx::query_scalar(AssertSqlSafe(format!("PRAGMA {pragma}")))
        .fetch_one(connection)
        .await?;
    if answer == "ok" {
        return Ok(());
    }
    Err(StoreError::Damaged {
        path: path.to_owned(),
        cause: answer.lines().take(2).collect::<Vec<_>>().join(" "),
    })
}
