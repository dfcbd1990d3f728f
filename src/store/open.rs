//! Opens a data folder: its lock, its connections and its migrations.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
    sync::Arc,
    time::Duration,
};

use sqlx::{
    SqlitePool,
    sqlite::{SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{
    Reader, StoreError, Write,
    database::{migrate, migrate_draft, options, with_suffix},
    inspect::inspect,
    reader::Hold,
};
use crate::formats::data_folder::{DATABASE, LOCK};

/// The one writer of a data folder.
#[derive(Clone)]
pub struct Store {
    pub(super) writer: SqlitePool,
    reader: Reader,
    folder: Arc<Path>,
    /// Of the database and of its log, as they were opened.
    files: [Option<FileId>; 2],
    _lock: Arc<File>,
}

impl Store {
    /// Creates the folder and its database if they are not there.
    pub async fn open(folder: &Path) -> Result<Self, StoreError> {
        let lock = lock(folder)?;
        let path = folder.join(DATABASE);
        let reading = options(&path).read_only(true);
        if path.exists() {
            inspect(&reading, true).await?;
        } else {
            create(&path).await?;
        }
        let writing = options(&path)
            .journal_mode(SqliteJournalMode::Wal)
            // What has been reported must survive a power cut too.
            .synchronous(SqliteSynchronous::Full)
            // On macOS a plain sync leaves the data in the drive's cache.
            .pragma("fullfsync", "ON")
            // A long backup makes the log grow; this gives the room back afterwards.
            .pragma("journal_size_limit", (64 << 20).to_string())
            .pragma("wal_autocheckpoint", "4000")
            .pragma("cache_size", "-8000");
        let writer = SqlitePoolOptions::new()
            .max_connections(1)
            .idle_timeout(None)
            .max_lifetime(None)
            .acquire_timeout(Duration::from_secs(600))
            .test_before_acquire(false)
            .connect_with(writing)
            .await
            .map_err(|error| StoreError::from(error).about(&path))?;
        migrate(&writer, &path).await?;
        Ok(Self {
            writer,
            reader: Reader::connect(reading, Hold::default()),
            files: file_ids(folder),
            folder: folder.into(),
            _lock: Arc::new(lock),
        })
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// SQLite goes on writing to files that have been removed, and all of that is then lost.
    pub fn check_in_place(&self) -> Result<(), StoreError> {
        if file_ids(&self.folder) != self.files {
            return Err(StoreError::Gone(self.folder.join(DATABASE)));
        }
        Ok(())
    }

    pub async fn write(&self) -> Result<Write, StoreError> {
        self.check_in_place()?;
        Ok(Write {
            tx: self.writer.begin_with("BEGIN IMMEDIATE").await?,
            account: None,
        })
    }

    /// The writer goes last, so that it folds the log into the database file.
    pub async fn close(&self) {
        self.reader.close().await;
        self.writer.close().await;
    }
}

/// A device, and the number of a file on it.
type FileId = (u64, u64);

/// The files are not opened, since closing any handle of one would drop SQLite's locks on it.
#[cfg(unix)]
fn file_ids(folder: &Path) -> [Option<FileId>; 2] {
    use std::os::unix::fs::MetadataExt;

    ["", "-wal"].map(|suffix| {
        let file = fs::metadata(with_suffix(&folder.join(DATABASE), suffix)).ok()?;
        Some((file.dev(), file.ino()))
    })
}

/// Elsewhere a file that is open cannot be removed.
#[cfg(not(unix))]
fn file_ids(_: &Path) -> [Option<FileId>; 2] {
    [None; 2]
}

/// The system lets go of the lock when the process ends, however it ends.
fn lock(folder: &Path) -> Result<File, StoreError> {
    fs::create_dir_all(folder).map_err(StoreError::file("create the data folder", folder))?;
    let path = folder.join(LOCK);
    let file = File::create(&path).map_err(StoreError::file("write in the data folder", folder))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(StoreError::InUse(folder.to_owned())),
        Err(TryLockError::Error(cause)) => Err(StoreError::file("lock", &path)(cause)),
    }
}

/// Builds the database under another name, so that a crash never leaves half of one.
async fn create(path: &Path) -> Result<(), StoreError> {
    let draft = with_suffix(path, ".new");
    for database in [path, &draft] {
        // SQLite would apply a deleted database's log to the new one.
        for suffix in ["", "-journal", "-wal", "-shm"] {
            let leftover = with_suffix(database, suffix);
            match fs::remove_file(&leftover) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    return Err(StoreError::file("remove", &leftover)(error));
                }
                _ => {}
            }
        }
    }
    migrate_draft(&draft, path).await?;
    fs::rename(&draft, path).map_err(StoreError::file("create", path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn commits_are_fully_synced_and_no_connection_uses_temporary_files() {
        const IN_MEMORY: i64 = 2;
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).await.unwrap();
        for (pool, pragma, expected) in [
            (&store.writer, "PRAGMA fullfsync", 1),
            (&store.writer, "PRAGMA temp_store", IN_MEMORY),
            (&store.reader.pool, "PRAGMA temp_store", IN_MEMORY),
        ] {
            let value: i64 = sqlx::query_scalar(pragma).fetch_one(pool).await.unwrap();
            assert_eq!(value, expected, "{pragma}");
        }
    }
}
