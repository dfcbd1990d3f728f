//! The `contests` table.

use super::{
    ContestId, ContestKind, ContestRow, IndividualId, Reader, RunId, StoreError, Write, now,
};

pub struct NewContest {
    pub run: RunId,
    pub generation: u32,
    pub kind: ContestKind,
    /// A and B. A tournament has none.
    pub sides: Option<[IndividualId; 2]>,
    /// In words.
    pub search: String,
    /// JSON: what a challenge or a proof needs to go on after a restart.
    pub config: Option<String>,
    pub planned_pairs: u32,
}

impl Reader {
    pub async fn contest_row(&self, id: ContestId) -> Result<Option<ContestRow>, StoreError> {
        let query = sqlx::query_as("SELECT * FROM contests WHERE id = ?").bind(id);
        Ok(query.fetch_optional(&self.pool).await?)
    }

    /// What a run has played in one generation. Matches are no part of that.
    pub async fn contests_of_generation(
        &self,
        run: RunId,
        generation: u32,
    ) -> Result<Vec<ContestRow>, StoreError> {
        let query = sqlx::query_as(
            "SELECT * FROM contests WHERE run_id = ? AND generation = ? AND kind <> 'match'",
        );
        let query = query.bind(run).bind(generation);
        Ok(query.fetch_all(&self.pool).await?)
    }

    /// The challenges and proofs that a run has begun and not ended, oldest first.
    pub async fn open_trials(&self, run: RunId) -> Result<Vec<ContestRow>, StoreError> {
        let query = sqlx::query_as(
            "SELECT * FROM contests INDEXED BY contests_by_kind
             WHERE kind IN ('challenge', 'proof', 'final', 'ladder') AND run_id = ?
             AND state = 'running' ORDER BY id",
        );
        Ok(query.bind(run).fetch_all(&self.pool).await?)
    }
}

impl Write {
    pub async fn add_contest(&mut self, contest: NewContest) -> Result<ContestRow, StoreError> {
        let query = sqlx::query_as(
            "INSERT INTO contests (run_id, generation, kind, a_id, b_id, state, search, config,
                                   created_at, planned_pairs)
             VALUES (?, ?, ?, ?, ?, 'running', ?, ?, ?, ?) RETURNING *",
        )
        .bind(contest.run)
        .bind(contest.generation)
        .bind(contest.kind)
        .bind(contest.sides.map(|[a, _]| a))
        .bind(contest.sides.map(|[_, b]| b))
        .bind(contest.search)
        .bind(contest.config)
        .bind(now())
        .bind(contest.planned_pairs);
        Ok(query.fetch_one(&mut *self.tx).await?)
    }

    pub async fn end_contest(
        &mut self,
        id: ContestId,
        verdict: Option<&str>,
    ) -> Result<(), StoreError> {
        sqlx::query(
            "UPDATE contests SET state = 'finished', verdict = ? WHERE id = ? AND state = 'running'",
        )
        .bind(verdict)
        .bind(id)
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }
}
