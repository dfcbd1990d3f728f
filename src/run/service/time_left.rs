//! How long a run has still to go.

use super::{
    Service,
    growth::{Added, Growth, Sizes},
};
use crate::{
    run::{RunConfig, config::Plan},
    store::{StoreError, query::RunRow},
};

impl Service {
    /// Until the nearest limit that is sure to come. `config` are the run's settings.
    pub async fn seconds_left(
        &self,
        run: &RunRow,
        config: &RunConfig,
    ) -> Result<Option<f64>, StoreError> {
        let by_clock = config.stop.minutes;
        let by_clock = by_clock.map(|minutes| 60.0 * minutes - run.elapsed_seconds);
        let by_play = self.times_as_long_again(run, config).await?;
        let by_play = by_play.map(|times| times * run.elapsed_seconds);
        let nearest = by_clock.into_iter().chain(by_play).reduce(f64::min);
        Ok(nearest.map(|seconds| seconds.max(0.0)))
    }

    /// The time to its limit of games or generations, as a multiple of its time so far.
    async fn times_as_long_again(
        &self,
        run: &RunRow,
        config: &RunConfig,
    ) -> Result<Option<f64>, StoreError> {
        let has_a_limit = config.generations.is_some() || config.stop.games.is_some();
        let plan = has_a_limit.then(|| Plan::new(config.clone()).ok());
        let Some(plan) = plan.flatten() else {
            return Ok(None);
        };
        let experience = self.reader().ladder(run.id).await?.experience_of_start;
        let growth = whole_run(&plan, experience);
        let by_generations = config.generations.and_then(|most| {
            let ends = [run.generation, most].map(f64::from);
            rest(&growth, |added| added.generations, ends)
        });
        let by_games = config.stop.games.and_then(|most| {
            let ends = [run.games, most].map(|games| games as f64);
            rest(&growth, |added| added.games, ends)
        });
        Ok(by_generations.into_iter().chain(by_games).reduce(f64::min))
    }
}

fn whole_run(plan: &Plan, experience: u64) -> Growth {
    let sizes = Sizes {
        experience,
        ..Sizes::default()
    };
    Growth::new(plan, 0, sizes)
}

/// The time until `of` has gone from `now` to `limit`, divided by the time until it came to `now`.
/// So the machine's speed cancels out, and so does most of what the schedule gets wrong.
fn rest(growth: &Growth, of: fn(&Added) -> f64, [now, limit]: [f64; 2]) -> Option<f64> {
    let time = |amount| growth.at(of, amount).time;
    (now > 0.0).then(|| (time(limit) - time(now)) / (time(now) - time(0.0)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rest_by_games(toml: &str, ends: [f64; 2]) -> Option<f64> {
        let plan = Plan::new(RunConfig::from_toml(toml).unwrap()).unwrap();
        rest(&whole_run(&plan, 0), |added| added.games, ends)
    }

    #[test]
    fn games_at_one_search_take_equally_long() {
        let rest = rest_by_games("", [1e4, 4e4]).unwrap();
        assert!((rest - 3.0).abs() < 1e-9, "{rest}");
        assert_eq!(rest_by_games("", [0.0, 4e4]), None);
    }

    #[test]
    fn a_network_s_later_games_take_longer() {
        // A real run had played these after 18 and 168 CPU-minutes.
        let rest = rest_by_games("features = 'network'", [116e3, 557e3]).unwrap();
        let minutes = 18.0 * (1.0 + rest);
        assert!((0.8..1.25).contains(&(minutes / 168.0)), "{minutes}");
    }
}
