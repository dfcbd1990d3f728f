//! What runs and matches have in common: a state, a share of the workers, and their starts.

use sqlx::FromRow;

use super::{JobId, JobKind, LogKind, Reader, RunId, RunState, StoreError, Write, now};

#[derive(FromRow)]
pub struct JobRow {
    #[sqlx(flatten)]
    pub id: JobId,
    pub state: RunState,
    pub share: u32,
    /// The run itself, or the one that lists the match, which may be [`RunId::NONE`].
    pub run: RunId,
    /// Whether the final proof of a run that is not running has been asked for.
    pub is_measuring: bool,
}

/// A run whose settings cannot be read gets a share of 1, and fails as soon as it starts.
macro_rules! jobs_where {
    ($condition:literal) => {
        concat!(
            "SELECT * FROM (
                 SELECT 'run' AS job_kind, id AS job_id, state, id AS run, is_measuring,
                     coalesce(iif(json_valid(config), config ->> 'share', NULL), 1) AS share
                 FROM runs
                 UNION ALL
                 SELECT 'match', id, m.state, run_id, FALSE, share
                 FROM matches m CROSS JOIN contests USING (id)
             ) WHERE ",
            $condition
        )
    };
}

impl Reader {
    pub async fn job(&self, job: JobId) -> Result<Option<JobRow>, StoreError> {
        let query = sqlx::query_as(jobs_where!("job_kind = ? AND job_id = ?"));
        let query = query.bind(job.kind()).bind(job.number());
        Ok(query.fetch_optional(&self.pool).await?)
    }

    /// Those that have games to play: the runs, then the matches, each oldest first.
    pub async fn active_jobs(&self) -> Result<Vec<JobRow>, StoreError> {
        let query = sqlx::query_as(jobs_where!(
            "state = 'running' OR is_measuring ORDER BY job_kind DESC, job_id"
        ));
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn count_jobs(&self, kind: JobKind, state: RunState) -> Result<u32, StoreError> {
        let query = sqlx::query_scalar(match kind {
            JobKind::Run => "SELECT count(*) FROM runs WHERE state = ?",
            JobKind::Match => "SELECT count(*) FROM matches WHERE state = ?",
        });
        Ok(query.bind(state).fetch_one(&self.pool).await?)
    }
}

impl Write {
    /// A run also gets a line in its log, and its measurement ends.
    pub async fn set_state(
        &mut self,
        job: JobId,
        state: RunState,
        message: Option<&str>,
    ) -> Result<(), StoreError> {
        let query = sqlx::query(match job.kind() {
            JobKind::Run => {
                "UPDATE runs SET state = ?1, message = ?2, updated_at = ?4 WHERE id = ?3"
            }
            JobKind::Match => "UPDATE matches SET state = ?1, message = ?2 WHERE id = ?3",
        });
        let query = query.bind(state).bind(message).bind(job.number());
        query.bind(now()).execute(&mut *self.tx).await?;
        let JobId::Run(run) = job else { return Ok(()) };

        if state == RunState::Running {
            self.mark_tuned(run).await?;
        }
        let mut line = state.to_string();
        if self.set_measuring(run, false).await? {
            line += match state {
                RunState::Running => ", and the measurement of its champion goes on as part of it",
                _ => ", which ends the measurement of its champion",
            };
        }
        if let Some(message) = message {
            line = format!("{line}: {message}");
        }
        self.log(run, LogKind::State, &line).await
    }

    /// Returns how many starts in a row have come to nothing before this one. That shows a job
    /// which keeps ending the process.
    pub async fn count_start(&mut self, job: JobId) -> Result<u32, StoreError> {
        let query = sqlx::query_scalar(
            "INSERT INTO fruitless_starts VALUES (?, ?, 1)
             ON CONFLICT DO UPDATE SET starts = starts + 1 RETURNING starts - 1",
        );
        let query = query.bind(job.kind()).bind(job.number());
        Ok(query.fetch_one(&mut *self.tx).await?)
    }

    pub async fn forget_starts(&mut self, job: JobId) -> Result<(), StoreError> {
        let query = sqlx::query("DELETE FROM fruitless_starts WHERE job_kind = ? AND job_id = ?");
        let query = query.bind(job.kind()).bind(job.number());
        query.execute(&mut *self.tx).await?;
        Ok(())
    }
}
