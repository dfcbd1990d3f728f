//! What a generation leaves behind: its checkpoint, ratings, summary and results by opening.

use super::{ContestId, IndividualId, Reader, RunId, StoreError, Write, codec, now};
use crate::{
    eval::Weights,
    hive::Move,
    openings::{Key, OpeningRecord, OpeningRecords},
    stats::Estimate,
};

pub struct Generation {
    pub number: u32,
    pub tournament: ContestId,
    pub elo: Spread,
    pub diversity: f64,
    pub mean_weights: Weights,
    pub ratings: Vec<Rating>,
    pub openings: Vec<OpeningResult>,
}

/// The members' Elo.
pub struct Spread {
    pub min: f64,
    pub median: f64,
    pub max: f64,
    pub mean: Estimate,
    pub deviation: f64,
}

pub struct Rating {
    pub individual: IndividualId,
    /// An anchor has none.
    pub rank: Option<u32>,
    pub elo: Estimate,
    /// Losses, draws and wins.
    pub games: [u32; 3],
}

pub struct OpeningResult {
    pub key: Key,
    pub moves: Vec<Move>,
    pub tally: OpeningRecord,
    pub plies: u32,
}

impl Reader {
    /// The newest generation that was begun, and the JSON that was saved with it.
    pub async fn checkpoint(&self, run: RunId) -> Result<Option<(u32, String)>, StoreError> {
        let query = sqlx::query_as("SELECT generation, state FROM checkpoints WHERE run_id = ?");
        Ok(query.bind(run).fetch_optional(&self.pool).await?)
    }

    /// The most that the last doubling may have gained, as the run last judged it for `stop.gain`.
    pub async fn most_gain(&self, run: RunId) -> Result<Option<f64>, StoreError> {
        let query = sqlx::query_scalar(
            "SELECT CAST(state ->> 'most_gain' AS REAL) FROM checkpoints
             WHERE run_id = ? AND json_valid(state)",
        );
        Ok(query.bind(run).fetch_optional(&self.pool).await?.flatten())
    }

    /// The run's games and seconds on the clock when `generation` was rated, if it was.
    pub async fn totals_at(
        &self,
        run: RunId,
        generation: u32,
    ) -> Result<Option<(u64, f64)>, StoreError> {
        let query = sqlx::query_as(
            "SELECT total_games, total_elapsed_seconds FROM generations
             WHERE run_id = ? AND generation = ?",
        );
        let query = query.bind(run).bind(generation);
        Ok(query.fetch_optional(&self.pool).await?)
    }

    pub async fn tallies(&self, run: RunId) -> Result<OpeningRecords, StoreError> {
        let rows: Vec<(i64, u32, u32, u32, u32, u32)> = sqlx::query_as(
            "SELECT key, pairs, white_wins, black_wins, draws, alike FROM openings WHERE run_id = ?",
        )
        .bind(run)
        .fetch_all(&self.pool)
        .await?;
        let tallies = rows
            .into_iter()
            .map(|(key, pairs, white_wins, black_wins, draws, alike)| {
                let tally = OpeningRecord {
                    pairs,
                    white_wins,
                    black_wins,
                    draws,
                    alike,
                };
                (Key(key as u64), tally)
            });
        Ok(tallies.collect())
    }
}

impl Write {
    pub async fn set_checkpoint(
        &mut self,
        run: RunId,
        generation: u32,
        state: String,
    ) -> Result<(), StoreError> {
        sqlx::query("REPLACE INTO checkpoints (run_id, generation, state) VALUES (?, ?, ?)")
            .bind(run)
            .bind(generation)
            .bind(state)
            .execute(&mut *self.tx)
            .await?;
        Ok(())
    }

    /// Its tournament's games must have been added, for it copies the run's totals. Contests that
    /// are still open are left out of the games, since how far they have come is a matter of timing.
    pub async fn add_generation(
        &mut self,
        run: RunId,
        generation: &Generation,
    ) -> Result<(), StoreError> {
        let Generation { number, elo, .. } = generation;
        let mut query = sqlx::query(
            "UPDATE runs SET generation = ?2 WHERE id = ?1;
             INSERT INTO generations (run_id, generation, contest_id, finished_at, mean_weights,
                 elo_min, elo_median, elo_max, elo_mean, elo_low, elo_high, elo_spread, diversity,
                 champion_id, total_games, total_cpu_seconds, total_elapsed_seconds)
             SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13,
                 champion_id,
                 games - (SELECT coalesce(sum(c.games), 0) FROM contests c INDEXED BY contests_by_kind
                     WHERE kind IN ('challenge', 'proof', 'final', 'ladder') AND run_id = ?1
                     AND c.state = 'running'),
                 cpu_seconds, elapsed_seconds FROM runs WHERE id = ?1",
        )
        .bind(run)
        .bind(number)
        .bind(generation.tournament)
        .bind(now())
        .bind(codec::encode_weights(&generation.mean_weights));
        let Estimate {
            elo: mean,
            low,
            high,
        } = elo.mean;
        for figure in [elo.min, elo.median, elo.max, mean, low, high, elo.deviation] {
            query = query.bind(figure);
        }
        let query = query.bind(generation.diversity);
        query.execute(&mut *self.tx).await?;

        let table = "ratings (run_id, generation, individual_id, rank, elo, elo_low, elo_high, \
                     losses, draws, wins)";
        self.insert(table, "", &generation.ratings, |mut row, rating| {
            row.push_bind(run)
                .push_bind(number)
                .push_bind(rating.individual)
                .push_bind(rating.rank)
                .push_bind(rating.elo.elo)
                .push_bind(rating.elo.low)
                .push_bind(rating.elo.high);
            for count in rating.games {
                row.push_bind(count);
            }
        })
        .await?;
        self.add_opening_results(run, &generation.openings).await
    }

    async fn add_opening_results(
        &mut self,
        run: RunId,
        results: &[OpeningResult],
    ) -> Result<(), StoreError> {
        let table =
            "openings (run_id, key, moves, pairs, white_wins, black_wins, draws, alike, plies)";
        let add_up = " ON CONFLICT DO UPDATE SET pairs = pairs + excluded.pairs,
            white_wins = white_wins + excluded.white_wins,
            black_wins = black_wins + excluded.black_wins, draws = draws + excluded.draws,
            alike = alike + excluded.alike, plies = plies + excluded.plies";
        self.insert(table, add_up, results, |mut row, result| {
            row.push_bind(run)
                .push_bind(result.key.0 as i64)
                .push_bind(codec::encode_moves(&result.moves))
                .push_bind(result.tally.pairs)
                .push_bind(result.tally.white_wins)
                .push_bind(result.tally.black_wins)
                .push_bind(result.tally.draws)
                .push_bind(result.tally.alike)
                .push_bind(result.plies);
        })
        .await?;
        Ok(())
    }
}
