//! A run's event log.

use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{
    Listed, Page, Time,
    listing::{Conditions, Listing},
};
use crate::store::{LogKind, Reader, RunId, StoreError};

#[derive(FromRow, Serialize, ToSchema)]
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

impl Reader {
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
