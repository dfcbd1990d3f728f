//! Runs, and the champions that they have crowned.

use super::{
    Listed, Page, Reign, RunRow,
    listing::{Conditions, Listing},
};
use crate::store::{Reader, RunId, RunState, StoreError};

const RUNS: Listing = Listing {
    table: "runs",
    columns: "t.*",
    joins: "",
    order: "t.id DESC",
};

const REIGNS: Listing = Listing {
    table: "champions",
    columns: "i.id, i.name, t.generation, coalesce(g.total_games, 0) AS total_games,
              coalesce(g.total_cpu_seconds, 0.0) AS total_cpu_seconds",
    joins: "JOIN individuals i ON i.id = t.individual_id
            LEFT JOIN generations g ON g.run_id = t.run_id AND g.generation = t.generation",
    order: "t.generation DESC",
};

impl Reader {
    /// Newest first.
    pub async fn run_rows(
        &self,
        state: Option<RunState>,
        page: Page,
    ) -> Result<Listed<RunRow>, StoreError> {
        self.list(
            &RUNS,
            &Conditions::default().text("t.state = ?", state),
            page,
        )
        .await
    }

    /// The newest `most` champions, the reigning one first.
    pub async fn reigns(&self, run: RunId, most: u32) -> Result<Vec<Reign>, StoreError> {
        let conditions = Conditions::default().number("t.run_id = ?", Some(run.0));
        self.rows(&REIGNS, &conditions, Page::first(most)).await
    }
}
