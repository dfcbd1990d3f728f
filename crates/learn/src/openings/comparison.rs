//! How many games each way of choosing openings needs to tell players apart.

use std::collections::HashMap;

use rand::RngExt;

use super::{Key, OpeningRecords, Source};
use crate::hive::Outcome;
use crate::seed;

/// Standard errors between two players at which a 95% interval excludes 0 four times in five.
const SEPARATION: f64 = 1.960 + 0.842;
const RESAMPLES: u64 = 1000;
/// The adaptive choice is averaged over this many generations of a tenth of the book.
const GENERATIONS: u64 = 200;

/// One pair of games.
#[derive(Clone, Copy)]
pub struct Trial {
    pub opening: Key,
    /// With the first player as White, then as Black.
    pub outcomes: [Outcome; 2],
    /// Of both games together.
    pub plies: u32,
}

impl Trial {
    fn white_points(&self) -> [f64; 2] {
        self.outcomes.map(|outcome| match outcome {
            Outcome::WhiteWins => 1.0,
            Outcome::Draw => 0.5,
            Outcome::BlackWins => 0.0,
        })
    }

    /// The first player's points less 1.
    fn lead(&self) -> f64 {
        let [first, second] = self.white_points();
        first - second
    }
}

/// One way of choosing openings: for each matchup of two players, a trial of
/// each opening, in one order, with how often the method chooses it.
pub struct Method(Vec<Vec<(Trial, f64)>>);

impl Method {
    pub fn uniform(matchups: &[Vec<Trial>]) -> Method {
        let once_each = |trials: &Vec<Trial>| trials.iter().map(|&trial| (trial, 1.0)).collect();
        Method(matchups.iter().map(once_each).collect())
    }

    /// Each matchup chooses by the results of the other matchups alone. Its own
    /// would tell it exactly which games it is going to win.
    pub fn adaptive(matchups: &[Vec<Trial>], source: &Source) -> Method {
        let choose = |(own, trials): (usize, &Vec<Trial>)| {
            let mut tallies = OpeningRecords::new();
            let others = matchups
                .iter()
                .enumerate()
                .filter(|&(index, _)| index != own);
            for trial in others.flat_map(|(_, trials)| trials) {
                tallies
                    .entry(trial.opening)
                    .or_default()
                    .add(trial.outcomes);
            }
            let mut chosen = HashMap::new();
            for generation in 0..GENERATIONS {
                let series = source.tuning_series(generation, &tallies);
                for opening in series.take(trials.len().div_ceil(10)) {
                    *chosen.entry(opening.key).or_insert(0.0) += 1.0;
                }
            }
            let times = |trial: &Trial| chosen.get(&trial.opening).copied().unwrap_or(0.0);
            trials.iter().map(|trial| (*trial, times(trial))).collect()
        };
        Method(matchups.iter().enumerate().map(choose).collect())
    }

    pub fn draw_rate(&self) -> f64 {
        let draws = |trial: &Trial| {
            trial
                .outcomes
                .iter()
                .filter(|&&outcome| outcome == Outcome::Draw)
                .count()
        };
        self.mean(|trial| draws(trial) as f64 / 2.0)
    }

    pub fn white_score(&self) -> f64 {
        self.mean(|trial| trial.white_points().iter().sum::<f64>() / 2.0)
    }

    pub fn mean_plies(&self) -> f64 {
        self.mean(|trial| f64::from(trial.plies) / 2.0)
    }

    /// The games that show each matchup's first player to be the stronger. It is
    /// infinite where that player is not ahead.
    pub fn games_by_matchup(&self) -> Vec<f64> {
        self.games_on(&(0..self.openings()).collect::<Vec<_>>())
    }

    /// The geometric mean over the matchups, so that close and lopsided ones count alike.
    pub fn games_needed(&self) -> f64 {
        geometric_mean(&self.games_by_matchup())
    }

    /// A 95% interval for `games_needed` as a share of the baseline's. It
    /// resamples whole openings, because all matchups play the same ones.
    pub fn share_interval(&self, baseline: &Method, seed: u64) -> [f64; 2] {
        let share = |resample| {
            let mut random = seed::stream(seed, "opening bootstrap", [resample, 0]);
            let [own, base] = [self, baseline].map(|method| {
                let count = method.openings() as u32;
                let sample = (0..count).map(|_| random.random_range(0..count) as usize);
                geometric_mean(&method.games_on(&sample.collect::<Vec<_>>()))
            });
            // Two methods that both fail are level.
            if own == base { 1.0 } else { own / base }
        };
        let mut shares: Vec<f64> = (0..RESAMPLES).map(share).collect();
        shares.sort_by(f64::total_cmp);
        let tail = shares.len() / 40;
        [shares[tail], shares[shares.len() - 1 - tail]]
    }

    fn openings(&self) -> usize {
        self.0.first().map_or(0, Vec::len)
    }

    fn games_on(&self, openings: &[usize]) -> Vec<f64> {
        let games = |trials: &Vec<(Trial, f64)>| {
            let sample = || openings.iter().map(|&index| &trials[index]);
            let lead = weighted_mean(sample(), Trial::lead);
            let variance = weighted_mean(sample(), |trial| (trial.lead() - lead).powi(2));
            if lead <= 0.0 {
                return f64::INFINITY;
            }
            // Even a clean sweep takes one pair.
            2.0 * (variance * (SEPARATION / lead).powi(2)).max(1.0)
        };
        self.0.iter().map(games).collect()
    }

    fn mean(&self, value: impl Fn(&Trial) -> f64) -> f64 {
        weighted_mean(self.0.iter().flatten(), value)
    }
}

fn weighted_mean<'a>(
    trials: impl Iterator<Item = &'a (Trial, f64)>,
    value: impl Fn(&Trial) -> f64,
) -> f64 {
    let (sum, total) = trials.fold((0.0, 0.0), |(sum, total), (trial, weight)| {
        (sum + weight * value(trial), total + weight)
    });
    sum / total
}

fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
