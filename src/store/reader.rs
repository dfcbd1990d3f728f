//! Read-only connections, which work beside a live server. The other modules add the queries.

use std::{fs::File, path::Path, sync::Arc};

use sqlx::{SqlitePool, sqlite::SqlitePoolOptions};

use super::{
    StoreError,
    caches::{LoadedFeatureFiles, LoadedNetworks, SolvedLadders},
    read_only::ReadAccess,
};

const READERS: u32 = 4;

#[derive(Clone)]
pub struct Reader {
    pub(super) pool: SqlitePool,
    pub(super) networks: LoadedNetworks,
    pub(super) feature_files: LoadedFeatureFiles,
    pub(super) ladders: SolvedLadders,
    _folder_lock: Option<Arc<File>>,
}

impl Reader {
    pub async fn open(folder: &Path) -> Result<Self, StoreError> {
        Ok(Self::connect(ReadAccess::find(folder).await?))
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub(super) fn connect(access: ReadAccess) -> Self {
        let pool = SqlitePoolOptions::new()
            .max_connections(READERS)
            .test_before_acquire(false)
            // A long list then crosses between threads in a few steps rather than in dozens.
            .connect_lazy_with(access.options.row_buffer_size(1000));
        Self {
            pool,
            networks: LoadedNetworks::default(),
            feature_files: LoadedFeatureFiles::default(),
            ladders: SolvedLadders::default(),
            _folder_lock: access.folder_lock.map(Arc::new),
        }
    }
}
