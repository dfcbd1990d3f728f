//! How large a run's games and players are, for an estimate of the disk that it needs.

use sqlx::FromRow;

use crate::store::{IndividualId, Reader, RunId, StoreError};

/// The newest may have only a few games so far.
const TOURNAMENTS: u32 = 4;

/// The mean game of a run's newest tournaments.
#[derive(Clone, Copy, FromRow)]
pub struct UsualGame {
    pub plies: f64,
    pub cpu_seconds: f64,
}

impl Reader {
    pub async fn usual_game(&self, run: RunId) -> Result<Option<UsualGame>, StoreError> {
        let query = sqlx::query_as(
            "SELECT total(plies) / sum(games) AS plies, total(cpu_seconds) / sum(games) AS cpu_seconds
             FROM (SELECT games, plies, cpu_seconds FROM contests INDEXED BY contests_by_kind
                   WHERE kind = 'tournament' AND run_id = ? ORDER BY id DESC LIMIT ?)
             HAVING sum(games) > 0",
        );
        let query = query.bind(run).bind(TOURNAMENTS);
        Ok(query.fetch_optional(&self.pool).await?)
    }

    /// Of its weights or its options, without a network.
    pub async fn bytes_of_player(&self, id: IndividualId) -> Result<u32, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT coalesce(length(weights), 0) + coalesce(length(player), 0)
             FROM individuals WHERE id = ?",
        );
        let bytes = query.bind(id).fetch_optional(&self.pool).await?;
        Ok(bytes.unwrap_or(0))
    }
}
