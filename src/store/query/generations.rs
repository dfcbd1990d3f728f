//! A run's generations, which are numbered from 1 without gaps.

use serde::Serialize;
use sqlx::FromRow;
use utoipa::ToSchema;

use super::{
    Elo, Listed, Page, RunRow, Time,
    listing::{Conditions, Listing},
    values::json_list,
};
use crate::{
    eval::Weights,
    store::{IndividualId, Reader, StoreError},
};

/// One rated generation. Its Elo is the population's mean against `hand`, from tournament games.
#[derive(FromRow, Serialize, ToSchema)]
pub struct Generation {
    pub generation: u32,
    pub finished_at: Time,
    /// The champion after this generation's challenge.
    #[sqlx(rename = "champion_id")]
    pub champion: IndividualId,
    #[sqlx(flatten)]
    #[serde(flatten)]
    pub elo: Elo,
    pub elo_min: f64,
    pub elo_median: f64,
    pub elo_max: f64,
    /// The standard deviation of the members' Elo.
    pub elo_spread: f64,
    /// The standard deviation of their weights, in units of each feature's scale.
    pub diversity: f64,
    pub games: u64,
    pub draw_rate: f64,
    pub white_score: f64,
    pub mean_plies: f64,
    pub forfeits: u64,
    pub total_games: u64,
    pub total_cpu_seconds: f64,
    pub total_elapsed_seconds: f64,
}

const GENERATIONS: Listing = Listing {
    table: "generations",
    columns: "t.generation, finished_at, champion_id, elo_mean AS elo, elo_low, elo_high, elo_min,
              elo_median, elo_max, elo_spread, diversity, games, forfeits,
              1.0 * draws / max(games, 1) AS draw_rate,
              (white_wins + 0.5 * draws) / max(games, 1) AS white_score,
              1.0 * plies / max(games, 1) AS mean_plies,
              total_games, total_cpu_seconds, total_elapsed_seconds",
    joins: "JOIN contests c ON c.id = t.contest_id",
    order: "t.generation",
};

impl Reader {
    /// Oldest first.
    pub async fn generations(
        &self,
        run: &RunRow,
        page: Page,
    ) -> Result<Listed<Generation>, StoreError> {
        let conditions = Conditions::default()
            .number("t.run_id = ?", Some(run.id.0))
            .number("t.generation > ?", Some(page.offset))
            .number("t.generation <= ?", Some(run.generation));
        let rows = self
            .rows(&GENERATIONS, &conditions, Page::first(page.limit))
            .await?;
        Ok(Listed {
            rows,
            total: run.generation.into(),
        })
    }

    /// At most `points` generations, evenly spaced from the first to the last.
    pub async fn thinned_generations(
        &self,
        run: &RunRow,
        points: u32,
    ) -> Result<Vec<Generation>, StoreError> {
        self.rows(&GENERATIONS, &thinned(run, points), Page::first(points))
            .await
    }

    /// The population's mean Elo in at most `points` generations.
    pub async fn sparkline(
        &self,
        run: &RunRow,
        points: u32,
    ) -> Result<Vec<(u32, f64)>, StoreError> {
        let mut query = thinned(run, points).between(
            "SELECT generation, elo_mean FROM generations t",
            "ORDER BY generation",
        );
        Ok(query.build_query_as().fetch_all(&self.pool).await?)
    }

    /// The population's mean weights and the champion's, in at most `points` generations.
    /// A run that tunes an engine has none.
    pub async fn trajectory(
        &self,
        run: &RunRow,
        points: u32,
    ) -> Result<Vec<(u32, Weights, Weights)>, StoreError> {
        let mut query = thinned(run, points).between(
            "SELECT t.generation, mean_weights, weights
             FROM generations t CROSS JOIN individuals i ON i.id = t.champion_id AND weights NOTNULL",
            "ORDER BY t.generation",
        );
        let rows: Vec<(u32, Vec<u8>, Vec<u8>)> =
            query.build_query_as().fetch_all(&self.pool).await?;
        let mut trajectory = Vec::new();
        for (generation, mean, champion) in rows {
            let mean = self.load_weights(&mean).await?;
            trajectory.push((generation, mean, self.load_weights(&champion).await?));
        }
        Ok(trajectory)
    }
}

fn thinned(run: &RunRow, points: u32) -> Conditions {
    Conditions::default()
        .number("t.run_id = ?", Some(run.id.0))
        .text(
            "t.generation IN (SELECT value FROM json_each(?))",
            Some(json_list(evenly_spaced(run.generation, points))),
        )
}

fn evenly_spaced(last: u32, points: u32) -> impl Iterator<Item = i64> {
    let (last, points) = (i64::from(last), i64::from(points.min(last)));
    (0..points)
        .rev()
        .map(move |back| last - back * (last - 1) / (points - 1).max(1))
}

#[cfg(test)]
mod tests {
    use super::evenly_spaced;

    #[test]
    fn thinning_keeps_both_ends_and_repeats_nothing() {
        let spaced = |last, points| evenly_spaced(last, points).collect::<Vec<_>>();
        assert_eq!(spaced(0, 5), [0; 0]);
        assert_eq!(spaced(1, 5), [1]);
        assert_eq!(spaced(4, 5), [1, 2, 3, 4]);
        assert_eq!(spaced(2001, 5), [1, 501, 1001, 1501, 2001]);
    }
}
