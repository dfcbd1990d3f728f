//! Keeps each run's ladder until its games or its champions change.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use sqlx::FromRow;

use super::RunLadder;
use crate::store::{Reader, RunId, StoreError};

/// Totals over all that a ladder is made from. Any change to that makes one of them grow.
#[derive(Clone, Copy, PartialEq, FromRow)]
struct Basis {
    contests: i64,
    games: i64,
    champion: Option<i64>,
    /// A champion's CPU time is known once its generation has been rated.
    dated_champions: i64,
}

type Solved = HashMap<RunId, (Basis, Arc<RunLadder>)>;

#[derive(Clone, Default)]
pub struct SolvedLadders(Arc<Mutex<Solved>>);

impl SolvedLadders {
    fn lock(&self) -> MutexGuard<'_, Solved> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reader {
    pub async fn ladder(&self, run: RunId) -> Result<Arc<RunLadder>, StoreError> {
        // The basis is read first. So a ladder may be newer than its basis, and is never older.
        let basis: Basis = sqlx::query_as(
            "SELECT count(*) AS contests, coalesce(sum(games), 0) AS games,
                 (SELECT champion_id FROM runs WHERE id = ?1) AS champion,
                 (SELECT count(*) FROM champions JOIN generations USING (run_id, generation)
                  WHERE run_id = ?1) AS dated_champions
             FROM contests INDEXED BY contests_by_kind
             WHERE kind IN ('proof', 'final', 'ladder') AND run_id = ?1 AND state = 'finished'",
        )
        .bind(run)
        .fetch_one(&self.pool)
        .await?;
        let known = self.ladders.lock().get(&run).cloned();
        if let Some((_, ladder)) = known.filter(|(then, _)| *then == basis) {
            return Ok(ladder);
        }
        let ladder = Arc::new(self.solve_ladder(run).await?);
        self.ladders.lock().insert(run, (basis, ladder.clone()));
        Ok(ladder)
    }

    /// Frees the memory of a deleted run's ladder.
    pub fn forget_ladder(&self, run: RunId) {
        self.ladders.lock().remove(&run);
    }
}
