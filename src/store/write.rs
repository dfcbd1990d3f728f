//! A write transaction. The files beside this one each add the methods for their tables.

use std::time::{SystemTime, UNIX_EPOCH};

use sqlx::{QueryBuilder, Sqlite, Transaction, query_builder::Separated};

use super::{LogKind, RunId, StoreError, room::Account};

const MOST_ROWS_A_STATEMENT: usize = 128;
const MOST_LOG_LINES_A_RUN: u32 = 10_000;

/// Dropping it without [`Write::commit`] changes nothing.
pub struct Write {
    pub(super) tx: Transaction<'static, Sqlite>,
    pub(super) account: Option<Account>,
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    let since = SystemTime::now().duration_since(UNIX_EPOCH);
    since.map_or(0, |since| since.as_millis() as i64)
}

impl Write {
    pub async fn commit(mut self) -> Result<(), StoreError> {
        self.settle_account().await?;
        Ok(self.tx.commit().await?)
    }

    /// Adds a line to a run's event log, which keeps the newest lines.
    pub async fn log(
        &mut self,
        run: RunId,
        kind: LogKind,
        message: &str,
    ) -> Result<(), StoreError> {
        sqlx::query(
            "INSERT INTO events (run_id, at, kind, message) VALUES (?1, ?2, ?3, ?4);
             DELETE FROM events WHERE run_id = ?1 AND id <=
                 (SELECT id FROM events WHERE run_id = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?5)",
        )
        .bind(run)
        .bind(now())
        .bind(kind)
        .bind(message)
        .bind(MOST_LOG_LINES_A_RUN)
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }

    /// Runs `INSERT INTO {table} VALUES ... {conflict}` and returns the last row's id.
    ///
    /// Every statement is a trip to SQLite's thread, so rows go many at a time; and
    /// in powers of two, so that a few prepared statements serve any number of rows.
    pub(super) async fn insert<T>(
        &mut self,
        table: &'static str,
        conflict: &'static str,
        mut rows: &[T],
        bind: impl Fn(Separated<'_, Sqlite, &'static str>, &T),
    ) -> Result<i64, StoreError> {
        let mut last_id = 0;
        while !rows.is_empty() {
            let count = 1 << rows.len().min(MOST_ROWS_A_STATEMENT).ilog2();
            let (chunk, rest) = rows.split_at(count);
            let mut query = QueryBuilder::new(format!("INSERT INTO {table} "));
            query.push_values(chunk, &bind).push(conflict);
            let done = query.build().execute(&mut *self.tx).await?;
            (last_id, rows) = (done.last_insert_rowid(), rest);
        }
        Ok(last_id)
    }
}
