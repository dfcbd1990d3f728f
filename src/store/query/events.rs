//! A run's event log.

use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{
    Listed, Page, Time,
    listing::{Conditions, Listing},
};
use crate::store::{Reader, RunId, StoreError};

#[derive(FromRow, Serialize, ToSchema)]
pub struct LogEntry {
    pub id: i64,
    pub at: Time,
    /// `state`, `champion`, `proof`, `fault` or `warning`.
    pub kind: String,
    pub message: String,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum LogKind {
    State,
    Champion,
    Proof,
    Fault,
    Warning,
}

const EVENTS: Listing = Listing { table: "events", columns: "t.*", joins: "", order: "t.id DESC" };

impl Reader {
    /// Newest first.
    pub async fn log(&self, run: RunId, kind: Option<LogKind>, page: Page) -> Result<Listed<LogEntry>, StoreError> {
        let kind = kind.map(|kind| match kind {
            LogKind::State => "state",
            LogKind::Champion => "champion",
            LogKind::Proof => "proof",
            LogKind::Fault => "fault",
            LogKind::Warning => "warning",
        });
        let conditions = Conditions::default().number("t.run_id = ?", Some(run.0)).text("t.kind = ?", kind);
        self.list(&EVENTS, &conditions, page).await
    }
}
