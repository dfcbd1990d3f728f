//! Reads a run's ladder, and keeps it until its games or its champions change.

use std::{collections::BTreeSet, sync::Arc};

use sqlx::FromRow;

use crate::{
    stats::Rung,
    store::{
        ContestKind, ContestRow, IndividualId, Reader, RunId, StoreError, caches::Basis,
        ladder::RunLadder,
    },
};

/// The newest so many champions are rated, and as many of the older ones. The work of a
/// rating grows with the cube of their number.
const MOST_RATED: usize = 150;

#[derive(FromRow)]
struct Twins {
    start: IndividualId,
    hand: IndividualId,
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

    async fn solve_ladder(&self, run: RunId) -> Result<RunLadder, StoreError> {
        let mut reigns = self.reigns(run, u32::MAX).await?;
        reigns.reverse();
        let older = reigns.len().saturating_sub(MOST_RATED);
        let is_rated =
            |place: usize| place >= older || place.is_multiple_of(older.div_ceil(MOST_RATED));
        let numbered = reigns.into_iter().enumerate();
        let reigns = Vec::from_iter(
            numbered
                .filter(|(place, _)| is_rated(*place))
                .map(|(_, it)| it),
        );
        let rated = BTreeSet::from_iter(reigns.iter().map(|reign| reign.id));

        let mut contests: Vec<ContestRow> = sqlx::query_as(
            "SELECT * FROM contests INDEXED BY contests_by_kind
             WHERE kind IN ('proof', 'final', 'ladder') AND run_id = ? AND state = 'finished'
             ORDER BY id",
        )
        .bind(run)
        .fetch_all(&self.pool)
        .await?;
        let is_rated = |id: Option<IndividualId>| id.is_some_and(|id| rated.contains(&id));
        contests.retain(|it| {
            is_rated(it.a_id) && (it.kind != ContestKind::Ladder || is_rated(it.b_id))
        });

        // A start that is `hand` is one player with that yardstick.
        let twins: Option<Twins> = sqlx::query_as(
            "SELECT s.id AS start, h.id AS hand FROM individuals h JOIN individuals s ON s.id = h.id + 1
             WHERE h.run_id = ? AND h.role = 'hand' AND s.name = h.name
             AND (SELECT lower(config ->> '$.start[0]') FROM runs WHERE id = h.run_id) = 'hand'",
        )
        .bind(run)
        .fetch_optional(&self.pool)
        .await?;
        let rung = |contest: &ContestRow| {
            let opponent = contest.b_id?;
            let twin = twins.as_ref().filter(|twins| twins.hand == opponent);
            Some(Rung {
                champion: contest.a_id?,
                opponent: twin.map_or(opponent, |twins| twins.start),
                is_yardstick: contest.kind != ContestKind::Ladder,
                pairs: contest.pairs(),
            })
        };
        let rungs = Vec::from_iter(contests.iter().filter_map(rung));
        Ok(RunLadder::new(reigns, contests, &rungs))
    }
}
