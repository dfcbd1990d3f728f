//! Opens a database for reading where SQLite cannot make its files beside it.
//!
//! Readers of a database with a write-ahead log share an index, which they keep in a file. A
//! folder that is read-only, or on a full disk, has no room for that. While no server has the
//! folder, there is nothing to share, and the database can be read without.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

use sqlx::{
    ConnectOptions, Connection,
    sqlite::{SqliteConnectOptions, SqliteLockingMode},
};

use super::{
    StoreError,
    database::{options, with_suffix},
    inspect::inspect,
    room::Pages,
};
use crate::formats::data_folder::{DATABASE, LOCK};

/// SQLite's layer for files that takes no locks.
const WITHOUT_LOCKS: &str = if cfg!(windows) {
    "win32-none"
} else {
    "unix-none"
};

pub(super) struct ReadAccess {
    pub options: SqliteConnectOptions,
    /// Keeps a server from starting while the database is read without SQLite's locks.
    pub folder_lock: Option<File>,
    pub schema: i64,
}

impl ReadAccess {
    /// Finds a way to read the database of `folder`, and checks its version.
    pub async fn find(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join(DATABASE);
        if !path.exists() {
            return Err(StoreError::Missing(path));
        }
        let usual = options(&path).read_only(true);
        let error = match inspect(&usual, false).await {
            Err(error @ StoreError::Open { .. }) => error,
            inspected => {
                return inspected.map(|schema| Self {
                    schema,
                    options: usual,
                    folder_lock: None,
                });
            }
        };
        let folder_lock = File::open(folder.join(LOCK)).ok();
        if folder_lock
            .as_ref()
            .is_some_and(|lock| lock.try_lock_shared().is_err())
        {
            return Err(error);
        }
        // A server that was killed leaves its last changes in the log.
        let has_log = fs::metadata(with_suffix(&path, "-wal")).is_ok_and(|log| log.len() > 0);
        let options = if has_log {
            usual
                .vfs(WITHOUT_LOCKS)
                .locking_mode(SqliteLockingMode::Exclusive)
        } else {
            usual.immutable(true)
        };
        Ok(Self {
            schema: inspect(&options, false).await?,
            options,
            folder_lock,
        })
    }

    /// Writes a consistent copy to `target`, which must be empty or absent. It is not synced.
    pub async fn copy_to(&self, target: &Path) -> Result<(), StoreError> {
        let cannot_write = |cause| StoreError::file("write", target)(cause);
        let Some(name) = target.to_str() else {
            return Err(cannot_write(io::Error::other("the path is not UTF-8")));
        };
        let copy = async {
            let mut connection = self.options.connect().await?;
            if !Pages::of(&mut connection).await?.can_shrink {
                // This changes only the copy.
                let query = sqlx::query("PRAGMA auto_vacuum = INCREMENTAL");
                query.execute(&mut connection).await?;
            }
            let query = sqlx::query("VACUUM INTO ?").bind(name);
            query.execute(&mut connection).await?;
            connection.close().await
        };
        copy.await.map_err(|error| match StoreError::from(error) {
            error if error.is_out_of_room() => cannot_write(io::Error::other(error)),
            error => error.about(self.options.get_filename()),
        })
    }
}
