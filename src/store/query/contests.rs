//! Contests between two individuals: challenges, proofs and matches.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, sqlite::SqliteRow};
use utoipa::ToSchema;

use super::{
    Elo, Individual, Listed, Page, Time, Who,
    listing::{Conditions, Listing},
    values::{json_list, run_or_none, run_or_null},
};
use crate::{
    stats::{Pentanomial, Sprt},
    store::{ContestId, ContestKind, IndividualId, Reader, RunId, RunState, StoreError},
};

/// A series of game pairs between A and B. Results are from A's side.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Contest)]
pub struct ContestSummary {
    pub id: ContestId,
    /// Null for a match, unless it is between two individuals and the run of A exists.
    #[serde(serialize_with = "run_or_null", deserialize_with = "run_or_none")]
    #[schema(value_type = Option<i64>, required)]
    pub run: RunId,
    pub generation: u32,
    pub kind: ContestKind,
    pub state: RunState,
    /// `won` or `lost` for a challenge; the cause if the contest failed.
    pub verdict: Option<String>,
    pub a: Who,
    pub b: Who,
    #[serde(skip)]
    pub against_hand: bool,
    /// The search limit, in words.
    pub search: String,
    pub created_at: Time,
    pub planned_games: u64,
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub forfeits: u64,
    /// Pairs in which A scored 0, ½, 1, 1½ and 2 points.
    pub pentanomial: [u64; 5],
    #[serde(flatten)]
    pub elo: Elo,
    /// The likelihood that A is the stronger.
    pub superiority: f64,
}

impl FromRow<'_, SqliteRow> for ContestSummary {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let mut pairs = Pentanomial::default();
        for (count, column) in pairs.0.iter_mut().zip(["p0", "p1", "p2", "p3", "p4"]) {
            *count = row.try_get(column)?;
        }
        Ok(Self {
            id: row.try_get("id")?,
            run: row.try_get("run_id")?,
            generation: row.try_get("generation")?,
            kind: row.try_get("kind")?,
            state: row.try_get("state")?,
            verdict: row.try_get("verdict")?,
            a: Who::read(row, "a_id", "a_name")?,
            b: Who::read(row, "b_id", "b_name")?,
            against_hand: row.try_get("against_hand")?,
            search: row.try_get("search")?,
            created_at: row.try_get("created_at")?,
            planned_games: 2 * row.try_get::<u64, _>("planned_pairs")?,
            games: row.try_get("games")?,
            wins: row.try_get("wins")?,
            draws: row.try_get("draws")?,
            losses: row.try_get("losses")?,
            forfeits: row.try_get("forfeits")?,
            pentanomial: pairs.0,
            elo: pairs.elo().into(),
            superiority: pairs.superiority(),
        })
    }
}

/// A's Elo after the first so many games of a contest.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Narrowing {
    pub games: u64,
    #[serde(flatten)]
    pub elo: Elo,
    /// The log-likelihood ratio, if the match has a sequential test.
    pub llr: Option<f64>,
}

const CONTESTS: Listing = Listing {
    table: "contests",
    columns: "t.*, a.name AS a_name, b.name AS b_name, b.role IS 'hand' AS against_hand",
    joins: "LEFT JOIN individuals a ON a.id = t.a_id LEFT JOIN individuals b ON b.id = t.b_id",
    order: "t.id DESC",
};

impl Reader {
    /// Newest first, without the tournaments.
    pub async fn contests(
        &self,
        run: RunId,
        kind: Option<ContestKind>,
        page: Page,
    ) -> Result<Listed<ContestSummary>, StoreError> {
        let conditions = Conditions::default()
            .number("t.run_id = ?", Some(run.0))
            .text("t.kind != ?", Some(ContestKind::Tournament))
            .text("t.kind = ?", kind);
        let mut listed = self.list(&CONTESTS, &conditions, page).await?;
        self.complete_matches(&mut listed.rows).await?;
        Ok(listed)
    }

    /// How many of the run's challenges have been decided.
    pub async fn decided_challenges(&self, run: RunId) -> Result<u64, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT count(*) FROM contests INDEXED BY contests_by_kind
             WHERE kind = 'challenge' AND run_id = ? AND verdict IN ('won', 'lost')",
        );
        Ok(query.bind(run).fetch_one(&self.pool).await?)
    }

    /// The search of the run's latest tournament, in words.
    pub async fn tournament_search(&self, run: RunId) -> Result<Option<String>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT search FROM contests INDEXED BY contests_by_kind
             WHERE kind = 'tournament' AND run_id = ? ORDER BY id DESC LIMIT 1",
        );
        Ok(query.bind(run).fetch_optional(&self.pool).await?)
    }

    /// The newest contests and matches in which the individual has played, on any side.
    pub async fn contests_of(
        &self,
        individual: &Individual,
        most: u32,
    ) -> Result<Vec<ContestSummary>, StoreError> {
        let ids: Vec<i64> = sqlx::query_scalar(
            "SELECT id FROM contests WHERE run_id = ?1 AND ?2 IN (a_id, b_id)
             UNION SELECT match_id FROM match_players JOIN matches ON id = match_id
                 WHERE from_run = ?1 AND individual_id = ?2
             ORDER BY 1 DESC LIMIT ?3",
        )
        .bind(individual.run)
        .bind(individual.id)
        .bind(most)
        .fetch_all(&self.pool)
        .await?;
        let conditions = Conditions::default().text(
            "t.id IN (SELECT value FROM json_each(?))",
            Some(json_list(ids)),
        );
        let mut contests = self.rows(&CONTESTS, &conditions, Page::first(most)).await?;
        self.complete_matches(&mut contests).await?;
        Ok(contests)
    }

    /// For each of these champions and each yardstick, the proof whose result is published:
    /// the largest finished one, or else the one under way. In order of champion, then yardstick.
    pub async fn proofs_of(
        &self,
        champions: &[IndividualId],
    ) -> Result<Vec<ContestSummary>, StoreError> {
        let conditions = Conditions::default().text(
            "t.a_id IN (SELECT value FROM json_each(?)) AND +t.kind IN ('proof', 'final') AND t.games > 0",
            Some(json_list(champions.iter().map(|id| id.0))),
        );
        let mut proofs: Vec<ContestSummary> = self
            .rows(&CONTESTS, &conditions, Page::first(u32::MAX))
            .await?;
        proofs.sort_by_key(|proof| {
            let merit = (proof.state == RunState::Finished, proof.games);
            (proof.a.id, proof.b.id, std::cmp::Reverse(merit))
        });
        proofs.dedup_by_key(|proof| (proof.a.id, proof.b.id));
        Ok(proofs)
    }

    /// The contest's result at up to `points` evenly spaced moments.
    pub async fn narrowing(
        &self,
        contest: &ContestSummary,
        sprt: Option<Sprt>,
        points: u64,
    ) -> Result<Vec<Narrowing>, StoreError> {
        let ids = contest.id.games();
        let pairs_a_step = (contest.games / 2).div_ceil(points).max(1);
        // A is White in the even game of a pair, and Black in the odd one after it.
        let counts: Vec<(i64, u8, u64)> = sqlx::query_as(
            "SELECT (even.id - ?1) / 2 / ?3 AS step, even.outcome + 2 - odd.outcome AS half_points, count(*)
             FROM games even JOIN games odd ON odd.id = even.id + 1
             WHERE even.id BETWEEN ?1 AND ?2 AND even.id % 2 = 0
             GROUP BY step, half_points ORDER BY step",
        )
        .bind(ids.start())
        .bind(ids.end())
        .bind(pairs_a_step.cast_signed())
        .fetch_all(&self.pool)
        .await?;
        let mut pairs = Pentanomial::default();
        let steps = counts.chunk_by(|one, other| one.0 == other.0).map(|step| {
            for &(_, half_points, count) in step {
                pairs.0[usize::from(half_points.min(4))] += count;
            }
            Narrowing {
                games: 2 * pairs.pairs(),
                elo: pairs.elo().into(),
                llr: sprt.map(|test| test.llr(&pairs)),
            }
        });
        Ok(steps.collect())
    }
}
