//! Reads a run's ladder, and keeps it until its games or its champions change.

use std::{collections::BTreeSet, sync::Arc};

use sqlx::FromRow;

use super::tuning_time::TuningTime;
use crate::{
    stats::{Estimate, Rung},
    store::{
        ContestKind, ContestRow, Individual, IndividualId, Reader, RunId, StoreError,
        caches::Basis,
        ladder::{Gains, Prospect, RunLadder, Trend, prospect},
        rows::{Reign, RunRow},
    },
};

/// The newest so many champions are rated, and as many of the older ones. The work of a
/// rating grows with the cube of their number.
const MOST_RATED: usize = 150;

/// One champion for the latter half of a run is a flat trend only in a run of so many
/// generations, and once it has beaten off so many challengers in that half.
const LEAST_GENERATIONS: u32 = 20;
const LEAST_DEFENCES: u32 = 2;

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

    /// There are none while the games say nothing about the latter half of the run.
    pub async fn gains(&self, run: &RunRow) -> Result<Option<Gains>, StoreError> {
        let ladder = self.ladder(run.id).await?;
        let time = TuningTime::of(self, run.id).await?;
        let half_time = time.at(run.generation).await? / 2.0;
        let Some(earlier) = time.reign_at(ladder.reigns(), half_time).await? else {
            return Ok(None);
        };
        // A starting network gains little until a run has played as many games as it has learnt from.
        let may_be_flat = run.games >= ladder.experience_of_start;
        let gains = |trend, over_last_doubling| Gains {
            trend: match trend {
                Trend::Flat if !may_be_flat => Trend::Early,
                trend => trend,
            },
            earlier: earlier.id,
            earlier_name: earlier.name.clone(),
            generations: run.generation.saturating_sub(earlier.generation),
            over_last_doubling,
        };
        if earlier.id == run.champion_id {
            let Some(since) = self.defended_since(run.id).await? else {
                return Ok(None);
            };
            let is_flat = run.generation >= LEAST_GENERATIONS && time.at(since).await? > half_time;
            return Ok(is_flat.then(|| gains(Trend::Flat, None)));
        }
        let newest = ladder
            .over_start()
            .filter(|(newest, _)| newest.id > earlier.id);
        let gain = newest.and_then(|(newest, _)| ladder.lead(newest.id, earlier.id));
        Ok(gain.map(|gain| gains(Trend::of_gain(gain), Some(gain))))
    }

    /// There is none until a challenge has been decided. `gains` are the run's own.
    pub async fn prospect(
        &self,
        run: &RunRow,
        gains: Option<&Gains>,
    ) -> Result<Option<Prospect>, StoreError> {
        let ladder = self.ladder(run.id).await?;
        let time = TuningTime::of(self, run.id).await?;
        let mut seconds = time.at(run.generation).await?;
        let mut champions = vec![run.champion_id];
        for _ in 0..prospect::DOUBLINGS {
            seconds /= 2.0;
            let Some(earlier) = time.reign_at(ladder.reigns(), seconds).await? else {
                break;
            };
            champions.push(earlier.id);
            // The run had gained nothing before its start.
            if earlier.generation == 0 {
                break;
            }
        }
        let mut doublings = Vec::new();
        for ends in prospect::ends_of_doublings(&champions) {
            doublings.push(match ends {
                Some(ends) => self.gain_between(run.id, &ladder, ends).await?,
                None => None,
            });
        }
        // The trend's gain is known before the newest champion has been rated.
        if let Some(gain) = gains.and_then(|gains| gains.over_last_doubling)
            && let Some(last) = doublings.first_mut()
        {
            *last = Some(gain);
        }
        let trend = gains.map_or(Trend::Early, |gains| gains.trend);
        Ok(Prospect::new(trend, &doublings))
    }

    /// What a run has gained from one of its champions to a later one or the same. That is their
    /// distance on its `ladder`, or else what its challenges say. No clock has a part in it.
    pub async fn gain_between(
        &self,
        run: RunId,
        ladder: &RunLadder,
        [earlier, later]: [IndividualId; 2],
    ) -> Result<Option<Estimate>, StoreError> {
        if earlier == later {
            let query = sqlx::query_scalar(
                "SELECT coalesce(sum(games), 0) FROM contests INDEXED BY contests_by_kind
                 WHERE kind = 'challenge' AND run_id = ? AND b_id = ? AND verdict = 'lost'",
            );
            let games = query.bind(run).bind(later).fetch_one(&self.pool).await?;
            return Ok(prospect::gain_of_a_defence(games));
        }
        if let Some(lead) = ladder.lead(later, earlier) {
            return Ok(Some(lead));
        }
        let query = sqlx::query_as(
            "SELECT * FROM contests INDEXED BY contests_by_kind
             WHERE kind = 'challenge' AND run_id = ? AND a_id > ? AND a_id <= ? AND verdict = 'won'
             ORDER BY id",
        );
        let query = query.bind(run).bind(earlier).bind(later);
        let wins: Vec<ContestRow> = query.fetch_all(&self.pool).await?;
        let leads: Vec<_> = wins.iter().map(|win| win.pairs().elo()).collect();
        Ok(prospect::gain_of_wins(&leads))
    }

    /// The generation from which on enough challengers have lost, if so many have.
    async fn defended_since(&self, run: RunId) -> Result<Option<u32>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT generation FROM contests INDEXED BY contests_by_kind
             WHERE kind = 'challenge' AND run_id = ? AND verdict = 'lost'
             ORDER BY id DESC LIMIT 1 OFFSET ?",
        );
        let query = query.bind(run).bind(LEAST_DEFENCES - 1);
        Ok(query.fetch_optional(&self.pool).await?)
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
        let reigns: Vec<Reign> = numbered
            .filter_map(|(place, reign)| is_rated(place).then_some(reign))
            .collect();
        let rated: BTreeSet<IndividualId> = reigns.iter().map(|reign| reign.id).collect();

        let mut contests: Vec<ContestRow> = sqlx::query_as(
            "SELECT * FROM contests INDEXED BY contests_by_kind
             WHERE kind IN ('proof', 'final', 'ladder') AND run_id = ? AND state = 'finished'
             ORDER BY id",
        )
        .bind(run)
        .fetch_all(&self.pool)
        .await?;
        let is_rated = |id: Option<IndividualId>| id.is_some_and(|id| rated.contains(&id));
        contests.retain(|row| {
            is_rated(row.a_id) && (row.kind != ContestKind::Ladder || is_rated(row.b_id))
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
        let mut rungs: Vec<_> = contests.iter().filter_map(rung).collect();
        let start = match reigns.first() {
            Some(start) => self.load_individual(start.id).await?,
            None => None,
        };
        let mut experience = 0;
        if let Some((start, _)) = start {
            experience = start.agent.model().map_or(0, |model| model.experience());
            self.merge_twins(&start, &mut rungs).await?;
        }
        Ok(RunLadder::new(reigns, contests, &rungs, experience))
    }

    /// Counts the games against a yardstick that plays as `start` does as games against `start`.
    async fn merge_twins(
        &self,
        start: &Individual,
        rungs: &mut [Rung<IndividualId>],
    ) -> Result<(), StoreError> {
        let proofs = rungs.iter().filter(|rung| rung.is_yardstick);
        let mut yardsticks: BTreeSet<IndividualId> = proofs.map(|rung| rung.opponent).collect();
        yardsticks.remove(&start.id);
        for id in yardsticks {
            let yardstick = self.load_individual(id).await?;
            if yardstick.is_some_and(|(yardstick, _)| is_twin(start, &yardstick)) {
                for rung in rungs.iter_mut() {
                    if rung.opponent == id && rung.champion != start.id {
                        rung.opponent = start.id;
                    }
                }
            }
        }
        Ok(())
    }
}

fn is_twin(start: &Individual, yardstick: &Individual) -> bool {
    start.agent.is_copy_of(&yardstick.agent) && start.own_search == yardstick.own_search
}
