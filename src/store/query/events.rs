//! A run's event log.

use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{
    Listed, Page, Time,
    listing::{Conditions, Listing},
};
use crate::store::{LogKind, Reader, RunId, StoreError};

#[derive(FromRow, Serialize, Deserialize, ToSchema)]
pub struct LogEntry {
    pub id: i64,
    pub at: Time,
    pub kind: LogKind,
    pub message: String,
}

const EVENTS: Listing = Listing {
    table: "events",
    columns: "t.*",
    joins: "",
    order: "t.id DESC",
};

/// The most warnings that are shown with a run. Its log has them all.
const MOST_WARNINGS: u32 = 20;

impl Reader {
    /// The newest warnings of a run, each once.
    pub async fn warnings(&self, run: RunId) -> Result<Vec<String>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT message FROM events WHERE run_id = ? AND kind = 'warning'
             GROUP BY message ORDER BY max(id) DESC LIMIT ?",
        );
        let query = query.bind(run).bind(MOST_WARNINGS);
        Ok(query.fetch_all(&self.pool).await?)
    }

    /// The warnings about a run's players and book, which follow the entry for its start.
    pub async fn first_warnings(&self, run: RunId) -> Result<Vec<String>, StoreError> {
        let query =
            sqlx::query_as("SELECT * FROM events WHERE run_id = ? ORDER BY id LIMIT ? OFFSET 1");
        let query = query.bind(run).bind(MOST_WARNINGS);
        let entries: Vec<LogEntry> = query.fetch_all(&self.pool).await?;
        let warnings = entries
            .into_iter()
            .take_while(|entry| entry.kind == LogKind::Warning);
        Ok(warnings.map(|entry| entry.message).collect())
    }

    /// Newest first.
    pub async fn log(
        &self,
        run: RunId,
        kind: Option<LogKind>,
        page: Page,
    ) -> Result<Listed<LogEntry>, StoreError> {
        let conditions = Conditions::default()
            .number("t.run_id = ?", Some(run.0))
            .text("t.kind = ?", kind);
        self.list(&EVENTS, &conditions, page).await
    }
}
