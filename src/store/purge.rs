//! Removing data: old moves, and deleted runs and matches a few rows at a time.

use super::{ContestId, JobId, RunId, Store, StoreError, Write};

/// The newest contests of run `?1`, and the newest games of those.
macro_rules! newest {
    (contests) => {
        "(SELECT id FROM contests WHERE run_id = ?1 ORDER BY id DESC LIMIT 50)"
    };
    (games) => {
        concat!(
            "(SELECT g.id FROM contests c CROSS JOIN games g
              ON g.id >= c.id << 21 AND g.id < (c.id + 1) << 21 WHERE c.id IN ",
            newest!(contests),
            " ORDER BY c.id DESC, g.id DESC LIMIT 2000)"
        )
    };
}

/// Each step removes a bounded number of the rows of run `?1`. Moves are found through their
/// games, and games through their contests. They go in order, so that each step frees whole pages.
const RUN_STEPS: [&str; 5] = [
    concat!(
        "DELETE FROM moves WHERE game_id IN ",
        newest!(games),
        "; DELETE FROM games WHERE id IN ",
        newest!(games),
        "; DELETE FROM contests AS c WHERE id IN ",
        newest!(contests),
        " AND NOT EXISTS (SELECT * FROM games g WHERE g.id >= c.id << 21 AND g.id < (c.id + 1) << 21)"
    ),
    "DELETE FROM individuals WHERE id IN (SELECT id FROM individuals WHERE run_id = ?1 LIMIT 2000)",
    "DELETE FROM ratings WHERE run_id = ?1 AND generation <
         (SELECT min(generation) + 10 FROM ratings WHERE run_id = ?1)",
    "DELETE FROM generations WHERE rowid IN
         (SELECT rowid FROM generations WHERE run_id = ?1 LIMIT 2000)",
    "DELETE FROM openings WHERE run_id = ?1; DELETE FROM events WHERE run_id = ?1;
     DELETE FROM champions WHERE run_id = ?1; DELETE FROM checkpoints WHERE run_id = ?1",
];

/// The same for match `?1`, whose games are one range of ids.
const MATCH_STEPS: [&str; 2] = [
    "DELETE FROM moves WHERE game_id IN
         (SELECT game_id FROM moves WHERE game_id >= ?1 << 21 AND game_id < (?1 + 1) << 21 LIMIT 2000)",
    "DELETE FROM games WHERE id IN
         (SELECT id FROM games WHERE id >= ?1 << 21 AND id < (?1 + 1) << 21 LIMIT 2000)",
];

/// The last steps for any job, whose kind is `?2`.
const JOB_STEPS: [&str; 2] = [
    "DELETE FROM networks WHERE rowid IN
         (SELECT rowid FROM networks WHERE job_id = ?1 AND job_kind = ?2 LIMIT 4)",
    "DELETE FROM books WHERE job_id = ?1 AND job_kind = ?2;
     DELETE FROM feature_files WHERE job_id = ?1 AND job_kind = ?2;
     DELETE FROM engine_setups WHERE job_id = ?1 AND job_kind = ?2;
     DELETE FROM engine_builds WHERE job_id = ?1 AND job_kind = ?2;
     DELETE FROM fruitless_starts WHERE job_id = ?1 AND job_kind = ?2;
     DELETE FROM purges WHERE job_id = ?1 AND job_kind = ?2",
];

impl Write {
    /// The job is gone at once; [`Store::purge_some`] removes the rest of its rows. Matches
    /// keep their copies of a run's individuals.
    pub async fn delete_job(&mut self, job: JobId) -> Result<(), StoreError> {
        let query = sqlx::query(match job {
            JobId::Run(_) => {
                "DELETE FROM runs WHERE id = ?1;
                 UPDATE contests SET run_id = ?3 WHERE kind = 'match' AND run_id = ?1;
                 UPDATE match_players SET individual_id = NULL, from_run = NULL WHERE from_run = ?1;
                 INSERT INTO purges VALUES (?2, ?1)"
            }
            JobId::Match(_) => {
                "DELETE FROM matches WHERE id = ?1; DELETE FROM contests WHERE id = ?1;
                 DELETE FROM match_players WHERE match_id = ?1;
                 DELETE FROM meetings WHERE match_id = ?1;
                 INSERT INTO purges VALUES (?2, ?1)"
            }
        });
        let query = query.bind(job.number()).bind(job.kind()).bind(RunId::NONE);
        query.execute(&mut *self.tx).await?;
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
    /// Removes a few rows of a deleted job and some free pages, so briefly that running runs do
    /// not notice. Returns whether there was anything to remove.
    pub async fn purge_some(&self) -> Result<bool, StoreError> {
        let mut write = self.write().await?;
        let next = sqlx::query_as("SELECT * FROM purges LIMIT 1");
        let Some(job) = next.fetch_optional(&mut *write.tx).await? else {
            let has_shrunk = write.shrink_some().await?;
            write.commit().await?;
            return Ok(has_shrunk);
        };
        let own_steps = match job {
            JobId::Run(_) => &RUN_STEPS[..],
            JobId::Match(_) => &MATCH_STEPS[..],
        };
        for &step in own_steps.iter().chain(&JOB_STEPS) {
            let query = sqlx::query(step).bind(job.number()).bind(job.kind());
            let done = query.execute(&mut *write.tx).await?;
            if done.rows_affected() > 0 {
                break;
            }
        }
        write.shrink_some().await?;
        write.commit().await?;
        Ok(true)
    }
}
