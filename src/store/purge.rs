//! Removing data: old moves, and deleted runs and matches a few rows at a time.

use super::{ContestId, RunId, Store, StoreError, Write};

/// Each statement removes a bounded number of the rows of run `?1`. Their order matters:
/// games are found through their run, and moves through their games.
const PURGE_STEPS: [&str; 9] = [
    "DELETE FROM moves WHERE game_id IN
         (SELECT id FROM games WHERE run_id = ?1 ORDER BY ending, outcome, id LIMIT 2000);
     DELETE FROM games WHERE id IN
         (SELECT id FROM games WHERE run_id = ?1 ORDER BY ending, outcome, id LIMIT 2000)",
    "DELETE FROM individuals WHERE id IN (SELECT id FROM individuals WHERE run_id = ?1 LIMIT 2000)",
    "DELETE FROM ratings WHERE run_id = ?1 AND generation <
         (SELECT min(generation) + 10 FROM ratings WHERE run_id = ?1)",
    "DELETE FROM generations WHERE rowid IN
         (SELECT rowid FROM generations WHERE run_id = ?1 LIMIT 2000)",
    "DELETE FROM contests WHERE id IN (SELECT id FROM contests WHERE run_id = ?1 LIMIT 2000)",
    "DELETE FROM networks WHERE rowid IN (SELECT rowid FROM networks WHERE run_id = ?1 LIMIT 4)",
    "DELETE FROM openings WHERE run_id = ?1; DELETE FROM feature_files WHERE run_id = ?1",
    "DELETE FROM events WHERE run_id = ?1",
    "DELETE FROM champions WHERE run_id = ?1; DELETE FROM checkpoints WHERE run_id = ?1;
     DELETE FROM books WHERE run_id = ?1; DELETE FROM fruitless_starts WHERE run_id = ?1;
     DELETE FROM engine_setups WHERE run_id = ?1; DELETE FROM engine_builds WHERE run_id = ?1;
     DELETE FROM purges WHERE run_id = ?1",
];

impl Write {
    /// The run is gone at once; [`Store::purge_some`] removes the rest of its rows. Matches
    /// keep their copies of its individuals.
    pub async fn delete_run(&mut self, run: RunId) -> Result<(), StoreError> {
        sqlx::query(
            "DELETE FROM runs WHERE id = ?1; INSERT INTO purges (run_id) VALUES (?1);
             UPDATE contests SET run_id = ?2 WHERE kind = 'match' AND run_id = ?1;
             UPDATE match_players SET individual_id = NULL, from_run = NULL WHERE from_run = ?1",
        )
        .bind(run)
        .bind(RunId::NONE)
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }

    /// As [`Self::delete_run`].
    pub async fn delete_match(&mut self, id: ContestId) -> Result<(), StoreError> {
        sqlx::query(
            "DELETE FROM matches WHERE id = ?1; DELETE FROM contests WHERE id = ?1;
             DELETE FROM match_players WHERE match_id = ?1; DELETE FROM meetings WHERE match_id = ?1;
             INSERT INTO purges (run_id) VALUES (?2)",
        )
        .bind(id)
        .bind(id.as_owner())
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }

    /// Drops the moves of one generation's tournament and challenge. Proofs keep theirs.
    pub async fn drop_moves(&mut self, run: RunId, generation: u32) -> Result<(), StoreError> {
        let contests: Vec<ContestId> = sqlx::query_scalar(
            "SELECT id FROM contests INDEXED BY contests_by_generation
             WHERE run_id = ? AND generation = ? AND kind IN ('tournament', 'challenge')",
        )
        .bind(run)
        .bind(generation)
        .fetch_all(&mut *self.tx)
        .await?;
        for contest in contests {
            sqlx::query("DELETE FROM moves WHERE game_id BETWEEN ? AND ?")
                .bind(contest.games().start())
                .bind(contest.games().end())
                .execute(&mut *self.tx)
                .await?;
        }
        Ok(())
    }
}

impl Store {
    /// Removes a few rows of a deleted run, so briefly that running runs do not notice.
    /// Returns whether there was anything to remove.
    pub async fn purge_some(&self) -> Result<bool, StoreError> {
        let mut write = self.write().await?;
        let run: Option<RunId> = sqlx::query_scalar("SELECT run_id FROM purges LIMIT 1")
            .fetch_optional(&mut *write.tx)
            .await?;
        let Some(run) = run else { return Ok(false) };
        for step in PURGE_STEPS {
            let done = sqlx::query(step).bind(run).execute(&mut *write.tx).await?;
            if done.rows_affected() > 0 {
                break;
            }
        }
        write.commit().await?;
        Ok(true)
    }
}
