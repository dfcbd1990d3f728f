//! The learner: fits any model to the search scores and the results of games.
//!
//! One result says little about a position fifty plies earlier. So a position's target is
//! the result blended with what the searches of it and of later positions foresaw, as in
//! TD(λ). A few hundred games at a time become samples, and no more than a fixed amount
//! of those is kept, so memory does not grow with the games.
//!
//! A network's policy is fitted to the moves that the searches chose.
//!
//! The module is pure, and gives the same bits on any number of threads. It uses
//! [`crate::hive`], [`crate::eval`], [`crate::search`] and [`crate::stats`].

mod conversion;
mod descent;
mod games;
pub mod linear;
mod parameters;
mod policy;
mod samples;
mod study;
mod table;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::eval::{Meter, Model, Policy};
use crate::hive::{Board, GameType};
use crate::seed::{self, shuffle};
use crate::stats::ELO_PER_LOGIT;
use descent::{BATCH, Descent, LARGEST_BATCH};
pub use games::{TrainingGame, have_scores, positions};
use samples::{Sample, Sampler, Samples};
pub use study::{PartialFit, Study};
pub use table::{FORCED_SCORE, FittedWeight, RowError, TableFit, TableTask, fit_table};

/// How much of a position's target comes from further on, for games without search scores.
pub const DEFAULT_LAMBDA: f64 = 0.9;
pub const LAMBDA_WITH_SCORES: f64 = 0.8;
const LAMBDAS_OF_A_RUN: [f64; 2] = [0.9, 0.55];
const GAMES_FOR_HALF_THE_FALL: f64 = 1000.0;
/// Stored scores are those of earlier networks. A network's present opinion of a later position
/// is fresher, and passes what it learns back through a game within one fit.
const SHARE_OF_OWN_OPINION: f64 = 0.6;

/// The most games of one fit, and the most plies of the stored games that it reads. Those
/// take about 250 MB.
pub const MOST_GAMES: u32 = 500_000;
pub const MOST_PLIES: usize = 30_000_000;

/// Games whose positions are shuffled together. They take at most 50 MB.
const GAMES_AT_A_TIME: usize = 512;
/// Linear samples are small, and measuring them is most of a pass. They are kept from pass to
/// pass if they take no more than this.
const MOST_BYTES_KEPT: usize = 200 << 20;
/// A network's fit that would take more steps than this takes larger ones, which more threads share.
const ENOUGH_STEPS: usize = 6000;
/// The first steps are smaller, while Adam has seen few slopes.
const STEPS_TO_FULL_PACE: f32 = 20.0;

/// A network that has learnt from more games than this keeps only a part of each fit's change.
const GAMES_FOR_WHOLE_CHANGES: f32 = 500_000.0;
/// Hidden weights are stored as integers, so much of a smaller part would be rounded away.
const LEAST_SHARE_KEPT: f32 = 0.5;

/// A network's units, from so many games on.
const UNITS: [(u64, usize); 4] = [(0, 16), (8000, 32), (200_000, 64), (2_000_000, 128)];

pub struct Task<'a> {
    /// The policy learns from the first of them, so those should be the newest.
    pub games: &'a [TrainingGame],
    pub game_type: GameType,
    /// The model to go on from, in the units of the games' scores. The fit has its features.
    pub start: &'a Model,
    /// The size of the network, which is at least that of the start's; 0 for none.
    pub units: usize,
    /// From 0 to 1. At 1 every position's target is the result of its game.
    pub lambda: f64,
    /// How many of the games the start has not learnt from.
    pub new_games: u64,
    pub seed: u64,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    #[error("no game was won")]
    NoGameWon,
    #[error("a game has an illegal move")]
    IllegalMove,
    #[error("{0} games are too few to judge features by; it takes {least}", least = study::LEAST_GAMES)]
    TooFewGames(usize),
    #[error("the fit was stopped")]
    Stopped,
}

/// The lambda of a run's next fit, when its network has learnt from so many games. The scores of
/// a young network say little, and the results of games are all that it has.
pub fn lambda_for(games: u64) -> f64 {
    let [first, last] = LAMBDAS_OF_A_RUN;
    last + (first - last) / (1.0 + games as f64 / GAMES_FOR_HALF_THE_FALL)
}

/// The size of network that so many games can teach.
pub fn units_for(games: u64) -> usize {
    let reached = UNITS.iter().rfind(|&&(from, _)| games >= from);
    reached.map_or(0, |&(_, units)| units)
}

/// The model scores in Elo: 100 stands for the chances of a player who is 100 Elo stronger.
/// It is fitted on rayon's current threads, and `stop` is asked every millisecond or so.
pub fn fit(task: &Task, stop: &(dyn Fn() -> bool + Sync)) -> Result<Model, FitError> {
    let (set, game_type) = (task.start.weights.set(), task.game_type);
    let games = usable(task.games, game_type, stop)?;

    let network = task.start.network.as_ref();
    let mut policy = network.and_then(|network| network.policy().cloned());
    if task.units > 0 && have_scores(task.games) {
        let wanted = policy::MOST_GAMES.min(1 + task.new_games as usize);
        let recent = &games[..wanted.min(games.len())];
        let start = policy.as_ref().unwrap_or(Policy::built_in());
        policy = Some(policy::fit(start, recent, game_type, stop)?);
    }

    let sampler = Sampler {
        meter: Meter::new(set.clone(), game_type),
        game_type,
        with_inputs: task.units > 0,
        elo_per_unit: games::elo_per_unit(task.games),
        lambda: task.lambda,
        own_share: network.map_or(0.0, |_| SHARE_OF_OWN_OPINION),
    };
    // Linear weights whose units the games do not show are no guide.
    let elo_per_unit = match task.start.network {
        Some(_) => 1.0,
        None => sampler.elo_per_unit.unwrap_or(0.0),
    };
    let random = &mut seed::stream(task.seed, "fit", [0, 0]);
    let parameters =
        conversion::parameters_of(task.start, game_type, elo_per_unit, task.units, random);
    let inertia = inertia(task.start.experience(), games.len());
    let most_pace = most_pace(task.start.experience(), games.len());
    let scales = set
        .features_of(game_type)
        .map(|feature| (feature.scale / ELO_PER_LOGIT) as f32);
    let (passes, mut batch) = (passes(task), BATCH);
    if task.units > 0 {
        batch = (passes * positions(task.games) / ENOUGH_STEPS).clamp(BATCH, LARGEST_BATCH);
    }
    let mut descent = Descent::new(
        parameters.clone(),
        scales.collect(),
        positions(task.games) as f32 * inertia,
        batch,
    );
    if network.is_some() {
        descent.slow_down_for(passes * positions(task.games) / batch);
    }

    let bytes = positions(task.games) * sampler.bytes_for_a_position();
    let keeps_samples = task.units == 0 && bytes <= MOST_BYTES_KEPT;
    let mut games: Vec<_> = games
        .into_iter()
        .map(|game| (game, OnceLock::new()))
        .collect();
    let parts = games.len().div_ceil(GAMES_AT_A_TIME);
    let part_size = games.len().div_ceil(parts);
    let (mut steps, mut parts_done) = (0.0, 0.0);
    for _ in 0..passes {
        shuffle(&mut games, random);
        for part in games.chunks(part_size) {
            let opinion = |sample: Sample<'_>| descent.parameters.forecast(sample);
            let sampled = part.par_iter().map(|(game, kept)| {
                let measured = if keeps_samples {
                    kept.get_or_init(|| sampler.measure(game)).clone()
                } else {
                    sampler.measure(game)
                };
                sampler.with_targets(measured, game, opinion)
            });
            let sampled: Vec<Samples> = sampled.collect();
            let mut samples: Vec<_> = sampled.iter().flat_map(Samples::iter).collect();
            shuffle(&mut samples, random);
            let batches = samples.len().div_ceil(batch).max(1);
            for batch in samples.chunks(samples.len().div_ceil(batches).max(1)) {
                if stop() {
                    return Err(FitError::Stopped);
                }
                // The steps shrink to nothing, which averages the noise of the batches away.
                let left = 1.0 - parts_done / (passes * parts) as f64;
                parts_done += 1.0 / batches as f64;
                steps += 1.0;
                let pace = left as f32 * (steps / STEPS_TO_FULL_PACE).min(1.0);
                descent.step(batch, pace * most_pace);
            }
        }
    }
    let share = share_kept(task.start.experience());
    descent.parameters.keep(share, &parameters);
    let games = task.start.experience() + task.new_games;
    Ok(conversion::model_of(
        &descent.parameters,
        set,
        game_type,
        policy,
        games,
    ))
}

/// How many times the `games` of a fit its start has behind it. Half of those count, as the rest
/// were played by much weaker players.
fn inertia(experience: u64, games: usize) -> f32 {
    (experience as f32 / 2.0 / games as f32).max(1.0)
}

/// Adam's steps do not shrink with the evidence, so a few games would be learnt by heart. They move
/// a network in proportion to their share of what it knows. Beyond the games that one fit can read,
/// only the root of its experience counts, so that a long run goes on learning.
fn most_pace(experience: u64, games: usize) -> f32 {
    let within_reach = experience.min(MOST_GAMES.into());
    1.0 / (inertia(experience, games) * inertia(within_reach, games)).sqrt()
}

/// How much of its change a fit keeps. A young network gains most from all of it. An old one has
/// little left to learn, so much of the change is the chance of these games, and it would wander.
fn share_kept(experience: u64) -> f32 {
    (GAMES_FOR_WHOLE_CHANGES / experience as f32).clamp(LEAST_SHARE_KEPT, 1.0)
}

/// The games that have positions to learn from, once their moves have been checked.
fn usable<'a>(
    games: &'a [TrainingGame],
    game_type: GameType,
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<Vec<&'a TrainingGame>, FitError> {
    let games: Vec<_> = games
        .iter()
        .filter(|game| !game.plies().is_empty())
        .collect();
    if games.iter().all(|game| game.result() == 0.5) {
        return Err(FitError::NoGameWon);
    }
    games.par_iter().try_for_each(|game| {
        if stop() {
            Err(FitError::Stopped)
        } else {
            Board::from_recorded_moves(game_type, game.moves.iter().copied())
                .map(drop)
                .or(Err(FitError::IllegalMove))
        }
    })?;
    Ok(games)
}

/// A run's fits go on from each other, and so see each game several times. A fit from nothing
/// needs more passes, and more still if its own opinion has to stand in for search scores.
fn passes(task: &Task) -> usize {
    let is_from_nothing = task.new_games >= task.games.len() as u64 && task.start.network.is_none();
    let (steps, least, most) = match (have_scores(task.games), is_from_nothing) {
        (true, false) => (200, 2, 16),
        (true, true) => (300, 8, 16),
        (false, _) => (1000, 12, 60),
    };
    (steps * BATCH / positions(task.games).max(1)).clamp(least, most)
}

/// The share of the variance of the games' results, over their positions, that a fitted
/// model's scores explain.
pub fn explained(model: &Model, games: &[TrainingGame], game_type: GameType) -> f64 {
    let units = model.network.as_ref().map_or(0, |network| network.units());
    let random = &mut seed::stream(0, "fit", [0, 0]);
    let parameters = conversion::parameters_of(model, game_type, 1.0, units, random);
    let sampler = Sampler {
        meter: Meter::new(model.weights.set(), game_type),
        game_type,
        with_inputs: units > 0,
        elo_per_unit: None,
        lambda: 1.0,
        own_share: 0.0,
    };
    let (mut missed, mut varied) = (0.0, 0.0);
    for game in games {
        for sample in sampler
            .with_targets(sampler.measure(game), game, |_| 0.5)
            .iter()
        {
            missed += (game.result() - f64::from(parameters.forecast(sample))).powi(2);
            varied += (game.result() - 0.5).powi(2);
        }
    }
    1.0 - missed / varied
}
