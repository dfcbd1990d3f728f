//! The room that the database takes on its disk: counting it, and giving it back.

use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, FromRow, SqliteConnection};
use utoipa::ToSchema;

use super::{RunId, Store, StoreError, Write};

/// Pages that one step gives back. That is more than a step of a purge frees, since SQLite
/// searches its list of free pages for each.
const PAGES_IN_A_STEP: u32 = 2000;

/// A rewrite holds up every run, so it is made only if it keeps no more than this,
const MOST_BYTES_REWRITTEN: u64 = 4_000_000_000;
/// and no more than so many times what it gives back.
const MOST_REWRITTEN_FOR_A_FREE_BYTE: u64 = 10;
/// It makes a temporary copy and another in the log.
const COPIES_IN_A_REWRITE: u64 = 2;

/// What a run takes of the data folder's disk.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct DiskUse {
    /// Its rows in the database, with their indexes.
    pub used_bytes: u64,
    /// An estimate of that at its nearest limit. Null if it is finished, has no limit of
    /// generations, games or minutes, or has yet to show how fast it plays.
    pub expected_bytes: Option<u64>,
    /// What the database can still grow by. Null if the system does not say.
    pub free_bytes: Option<u64>,
    /// That the run will not fit, and what to set so that it does.
    pub warning: Option<String>,
}

#[derive(FromRow)]
pub(super) struct Pages {
    used_bytes: u64,
    free_bytes: u64,
    /// A database that version 0.3.0 or an older one made cannot, until it is rewritten.
    pub can_shrink: bool,
}

impl Pages {
    pub async fn of(connection: &mut SqliteConnection) -> sqlx::Result<Self> {
        let query = sqlx::query_as(
            "SELECT (page_count - freelist_count) * page_size AS used_bytes,
                 freelist_count * page_size AS free_bytes, auto_vacuum > 0 AS can_shrink
             FROM pragma_page_count, pragma_freelist_count, pragma_page_size, pragma_auto_vacuum",
        );
        query.fetch_one(connection).await
    }
}

/// The run that a transaction's rows are counted for.
pub(super) struct Account {
    run: RunId,
    used_before: u64,
}

impl Write {
    /// What this transaction adds to the database from now on, or takes from it, is the run's.
    pub(super) async fn open_account(&mut self, run: RunId) -> Result<(), StoreError> {
        self.settle_account().await?;
        let used_before = Pages::of(&mut self.tx).await?.used_bytes;
        self.account = Some(Account { run, used_before });
        Ok(())
    }

    pub(super) async fn settle_account(&mut self) -> Result<(), StoreError> {
        let Some(Account { run, used_before }) = self.account.take() else {
            return Ok(());
        };
        let used = Pages::of(&mut self.tx).await?.used_bytes;
        if used != used_before {
            let query = sqlx::query("UPDATE runs SET bytes = max(bytes + ?, 0) WHERE id = ?");
            let query = query.bind(used.cast_signed() - used_before.cast_signed());
            query.bind(run).execute(&mut *self.tx).await?;
        }
        Ok(())
    }

    /// Takes some free pages out of the file. Returns whether there were any.
    pub(super) async fn shrink_some(&mut self) -> Result<bool, StoreError> {
        let pages = Pages::of(&mut self.tx).await?;
        let has_work = pages.can_shrink && pages.free_bytes > 0;
        if has_work {
            let pragma = format!("PRAGMA incremental_vacuum({PAGES_IN_A_STEP})");
            let query = sqlx::query(AssertSqlSafe(pragma));
            query.execute(&mut *self.tx).await?;
        }
        Ok(has_work)
    }
}

impl Store {
    /// The room on the disk and that within the file. There is none if the system does not say.
    pub async fn free_bytes(&self) -> Result<Option<u64>, StoreError> {
        let pages = Pages::of(&mut *self.reader().pool.acquire().await?).await?;
        let on_disk = fs4::available_space(self.folder()).ok();
        Ok(on_disk.map(|bytes| bytes + pages.free_bytes))
    }

    /// Ends a purge: the file system gets the room that it has freed.
    pub async fn give_room_back(&self) -> Result<(), StoreError> {
        let mut writer = self.writer.acquire().await?;
        let pages = Pages::of(&mut writer).await?;
        let is_worth_it = pages.used_bytes <= MOST_REWRITTEN_FOR_A_FREE_BYTE * pages.free_bytes;
        if !pages.can_shrink && is_worth_it {
            let room = fs4::available_space(self.folder()).unwrap_or(0);
            if pages.used_bytes <= MOST_BYTES_REWRITTEN.min(room / COPIES_IN_A_REWRITE) {
                rewrite(&mut writer).await?;
            } else {
                tracing::warn!(
                    "the database is from an older hivetune and is too large to rewrite now, so it \
                     keeps the freed room for later games; `hivetune backup` writes a copy without it"
                );
            }
        }
        // The file is cut when its log is folded into it.
        let checkpoint = sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)");
        checkpoint.execute(&mut *writer).await?;
        Ok(())
    }
}

/// Leaves the free pages out, and lets the database shrink from then on.
async fn rewrite(writer: &mut SqliteConnection) -> sqlx::Result<()> {
    let rewrite = "PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM";
    let rewritten = sqlx::raw_sql(rewrite).execute(&mut *writer).await;
    let restore = sqlx::raw_sql("PRAGMA temp_store = MEMORY");
    restore.execute(writer).await.and(rewritten).map(drop)
}
