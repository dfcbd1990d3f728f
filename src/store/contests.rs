//! The `contests` table.

use super::{
    ContestId, ContestKind, IndividualId, Reader, RunId, RunState, StoreError, Write, now,
};
use crate::{arena::Search, stats::Pentanomial};

pub struct NewContest {
    pub run: RunId,
    pub generation: u32,
    pub kind: ContestKind,
    /// A and B. A tournament has none.
    pub sides: Option<[IndividualId; 2]>,
    pub search: Search,
    /// JSON, for an ad-hoc match.
    pub config: Option<String>,
    pub planned_pairs: u32,
}

#[derive(Clone, sqlx::FromRow)]
pub struct Contest {
    pub id: ContestId,
    pub run_id: RunId,
    pub generation: u32,
    pub kind: ContestKind,
    pub a_id: Option<IndividualId>,
    pub b_id: Option<IndividualId>,
    pub state: RunState,
    pub search: String,
    pub config: Option<String>,
    pub planned_pairs: u32,
    pub games: u64,
    pub forfeits: u64,
    p0: u64,
    p1: u64,
    p2: u64,
    p3: u64,
    p4: u64,
}

impl Contest {
    /// From A's side.
    pub fn pairs(&self) -> Pentanomial {
        Pentanomial([self.p0, self.p1, self.p2, self.p3, self.p4])
    }
}

impl Reader {
    pub async fn contest_row(&self, id: ContestId) -> Result<Option<Contest>, StoreError> {
        let query = sqlx::query_as("SELECT * FROM contests WHERE id = ?").bind(id);
        Ok(query.fetch_optional(&self.pool).await?)
    }

    /// What a run has played in one generation. Ad-hoc matches are no part of that.
    pub async fn contests_of_generation(
        &self,
        run: RunId,
        generation: u32,
    ) -> Result<Vec<Contest>, StoreError> {
        let query = sqlx::query_as(
            "SELECT * FROM contests WHERE run_id = ? AND generation = ? AND kind <> 'match'",
        );
        let query = query.bind(run).bind(generation);
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn running_matches(&self) -> Result<Vec<Contest>, StoreError> {
        let query = sqlx::query_as(
            "SELECT * FROM contests WHERE kind = 'match' AND state = 'running'
             AND run_id IN (SELECT id FROM runs) ORDER BY id",
        );
        Ok(query.fetch_all(&self.pool).await?)
    }
}

impl Write {
    pub async fn add_contest(&mut self, contest: NewContest) -> Result<Contest, StoreError> {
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
        .bind(contest.search.to_string())
        .bind(contest.config)
        .bind(now())
        .bind(contest.planned_pairs);
        Ok(query.fetch_one(&mut *self.tx).await?)
    }

    pub async fn end_contest(
        &mut self,
        id: ContestId,
        state: RunState,
        verdict: Option<&str>,
    ) -> Result<(), StoreError> {
        sqlx::query(
            "UPDATE contests SET state = ?, verdict = ? WHERE id = ? AND state = 'running'",
        )
        .bind(state)
        .bind(verdict)
        .bind(id)
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }
}
