//! Read-only connections, which work beside a live server. The other modules add the queries.

use std::{env, fs::File, path::Path, sync::Arc};

use sqlx::{
    SqlitePool,
    sqlite::{SqliteConnectOptions, SqlitePoolOptions},
};

use super::{
    StoreError,
    caches::{LoadedFeatureFiles, LoadedNetworks, SolvedLadders},
    database::{migrate_draft, newest_schema, options},
    read_only::ReadAccess,
};
use crate::formats::{atomic::ScratchFolder, data_folder::DATABASE};

const READERS: u32 = 4;

#[derive(Clone)]
pub struct Reader {
    pub(super) pool: SqlitePool,
    pub(super) networks: LoadedNetworks,
    pub(super) feature_files: LoadedFeatureFiles,
    pub(super) ladders: SolvedLadders,
    _hold: Arc<Hold>,
}

/// What a reader keeps for as long as it lives.
#[derive(Default)]
pub(super) struct Hold {
    _folder_lock: Option<File>,
    _migrated_copy: Option<ScratchFolder>,
}

impl Reader {
    /// Reading changes nothing, so a database of an older schema is migrated as a temporary copy.
    /// Its folder may be read-only, or in use by an older server.
    pub async fn open(folder: &Path) -> Result<Self, StoreError> {
        let access = ReadAccess::find(folder).await?;
        if access.schema == newest_schema() {
            let hold = Hold {
                _folder_lock: access.folder_lock,
                _migrated_copy: None,
            };
            return Ok(Self::connect(access.options, hold));
        }
        tracing::info!(
            "{} is from an older hivetune, so a temporary copy of it is migrated and read",
            folder.display()
        );
        let scratch =
            ScratchFolder::new().map_err(StoreError::file("make a folder in", &env::temp_dir()))?;
        let copy = scratch.path().join(DATABASE);
        access.copy_to(&copy).await?;
        migrate_draft(&copy, &folder.join(DATABASE)).await?;
        let hold = Hold {
            _folder_lock: None,
            _migrated_copy: Some(scratch),
        };
        Ok(Self::connect(options(&copy).read_only(true), hold))
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub(super) fn connect(options: SqliteConnectOptions, hold: Hold) -> Self {
        let pool = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            // A long list then crosses between threads in a few steps rather than in dozens.
            .connect_lazy_with(options.row_buffer_size(1000));
        Self {
            pool,
            networks: LoadedNetworks::default(),
            feature_files: LoadedFeatureFiles::default(),
            ladders: SolvedLadders::default(),
            _hold: Arc::new(hold),
        }
    }
}
