//! How a run's rows and its time will grow, by walking through its schedule. Pure.

use crate::{
    hive::INPUTS,
    run::{
        config::{AutoKey, Plan},
        schedule::{Progress, Schedule, nodes},
    },
};

/// A game's row with its indexes, and the row of its moves without them.
const BYTES_OF_A_RESULT: f64 = 58.0;
const BYTES_AROUND_MOVES: f64 = 20.0;
/// A move with its score.
const BYTES_OF_A_PLY: f64 = 2.0;
/// An individual's other columns, its indexes and its rating.
const BYTES_AROUND_A_PLAYER: f64 = 170.0;
/// A page holds only whole rows.
const PADDING_OF_A_PLAYER: f64 = 1.2;
/// The policy takes less than two units do, and is left out.
const BYTES_OF_A_NETWORKS_UNIT: f64 = 4.0 * INPUTS as f64;

/// The schedule has stopped growing after so many generations. From there the last of them are
/// repeated, in leaps that each go twice as far.
const GENERATIONS_WALKED: u64 = 1000;
const GENERATIONS_REPEATED: u64 = 300;
const LEAPS: u32 = 20;

/// What the size of a run's rows depends on, beside its settings.
#[derive(Clone, Copy, Default)]
pub struct Sizes {
    pub plies_of_a_game: f64,
    /// Its weights or its options.
    pub bytes_of_a_player: f64,
    /// The games that the network of its start has learnt from.
    pub experience: u64,
}

/// What a run has added since now.
#[derive(Clone, Copy, Default)]
pub struct Added {
    pub generations: f64,
    pub games: f64,
    /// How many games at the present search would take as long.
    pub time: f64,
    pub bytes: f64,
}

/// The same at points further and further on, beginning with none.
pub struct Growth(Vec<Added>);

impl Growth {
    /// For a run that has played so many `games`.
    pub fn new(plan: &Plan, games: u64, sizes: Sizes) -> Self {
        let mut walk = Walk::new(plan, games, sizes.experience);
        let mut growth = vec![walk.added(sizes)];
        let mut earlier = walk.counts;
        while walk.counts.generations < GENERATIONS_WALKED {
            if walk.counts.generations == GENERATIONS_WALKED - GENERATIONS_REPEATED {
                earlier = walk.counts;
            }
            walk.play_generation();
            growth.push(walk.added(sizes));
        }
        let stretch = walk.counts.since(earlier);
        for leap in 0..LEAPS {
            walk.repeat(stretch, 1 << leap);
            growth.push(walk.added(sizes));
        }
        Self(growth)
    }

    /// When the figure that `of` picks has come to `amount`.
    pub fn at(&self, of: fn(&Added) -> f64, amount: f64) -> Added {
        let next = self.0.partition_point(|added| of(added) < amount);
        let next = next.clamp(1, self.0.len() - 1);
        let (from, to) = (&self.0[next - 1], &self.0[next]);
        let share = (amount - of(from)) / (of(to) - of(from));
        let between = |from: f64, to: f64| from + share * (to - from);
        Added {
            generations: between(from.generations, to.generations),
            games: between(from.games, to.games),
            time: between(from.time, to.time),
            bytes: between(from.bytes, to.bytes),
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    generations: u64,
    /// Of tournaments and challenges, whose moves `keep_moves` drops.
    training_games: u64,
    proof_games: u64,
    units_of_networks: u64,
}

impl Counts {
    fn games(self) -> u64 {
        self.training_games + self.proof_games
    }

    fn since(self, earlier: Self) -> Self {
        Self {
            generations: self.generations - earlier.generations,
            training_games: self.training_games - earlier.training_games,
            proof_games: self.proof_games - earlier.proof_games,
            units_of_networks: self.units_of_networks - earlier.units_of_networks,
        }
    }
}

struct Walk<'a> {
    schedule: Schedule<'a>,
    counts: Counts,
    /// About how many a move takes as the walk begins.
    first_nodes: f64,
    /// As in [`Added`].
    time: f64,
}

impl<'a> Walk<'a> {
    fn new(plan: &'a Plan, games: u64, experience: u64) -> Self {
        let progress = Progress {
            experience,
            ..Progress::default()
        };
        let mut schedule = Schedule { plan, progress };
        let search = schedule.search();
        schedule.progress.add(games, search);
        let yardsticks = plan.proof.yardsticks.len() as u64;
        let counts = Counts {
            proof_games: 2 * yardsticks * u64::from(plan.proof.final_pairs),
            ..Counts::default()
        };
        Self {
            first_nodes: nodes(schedule.search()) as f64,
            time: counts.games() as f64,
            schedule,
            counts,
        }
    }

    /// How many times as long a game takes as at first.
    fn slowness(&self) -> f64 {
        nodes(self.schedule.search()) as f64 / self.first_nodes
    }

    /// Each time for a challenge is taken to bring one of full length, and a new champion.
    fn play_generation(&mut self) {
        let (plan, search) = (self.schedule.plan, self.schedule.search());
        let before = self.counts;
        let begins_step = self.schedule.progress.is_step_over();
        if begins_step {
            self.schedule.progress.begin_step(search);
        }
        let generation = self.counts.generations + 1;
        let is_due = |key, every: u32| {
            if plan.is_auto(key) {
                begins_step
            } else {
                generation.is_multiple_of(every.into())
            }
        };
        let mut games = self.schedule.games_of_a_tournament();
        if is_due(AutoKey::ChallengeEvery, plan.challenge.every) {
            let yardsticks = plan.proof.yardsticks.len() as u32;
            let pairs = 2 * self.schedule.ladder_pairs() + yardsticks * self.schedule.proof_pairs();
            games += 2 * u64::from(self.schedule.challenge_pairs());
            self.counts.proof_games += 2 * u64::from(pairs);
        }
        if is_due(AutoKey::FitEvery, plan.fit.every) {
            self.counts.units_of_networks += self.schedule.units(0) as u64;
        }
        self.counts.generations = generation;
        self.counts.training_games += games;
        self.time += self.slowness() * self.counts.since(before).games() as f64;
        self.schedule.progress.add(games, search);
    }

    fn repeat(&mut self, stretch: Counts, times: u64) {
        self.counts.generations += times * stretch.generations;
        self.counts.training_games += times * stretch.training_games;
        self.counts.proof_games += times * stretch.proof_games;
        self.counts.units_of_networks += times * stretch.units_of_networks;
        let slowness = self.slowness();
        // Its work stays, since the schedule no longer grows with that.
        self.schedule.progress.games += times * stretch.training_games;
        self.time += slowness.midpoint(self.slowness()) * (times * stretch.games()) as f64;
    }

    /// The most games of tournaments and challenges that have their moves at one time.
    fn games_with_moves(&self) -> u64 {
        let (plan, progress) = (self.schedule.plan, self.schedule.progress);
        let Some(generations) = plan.keep_moves else {
            return u64::MAX;
        };
        let kept = (u64::from(generations) + 1) * self.schedule.games_of_a_tournament();
        if plan.subject.learner().is_none() {
            return kept;
        }
        // Moves stay until a later fit has been planned without them.
        let read = u64::from(self.schedule.fit_games());
        kept.max(progress.games.min(2 * read))
    }

    fn added(&self, sizes: Sizes) -> Added {
        let counts = self.counts;
        let games = counts.games() as f64;
        let with_moves = counts.training_games.min(self.games_with_moves()) + counts.proof_games;
        let generations = counts.generations as f64;
        let players = generations * f64::from(self.schedule.plan.evolution.population + 1);
        let bytes = games * BYTES_OF_A_RESULT
            + with_moves as f64 * (BYTES_AROUND_MOVES + BYTES_OF_A_PLY * sizes.plies_of_a_game)
            + players * (BYTES_AROUND_A_PLAYER + PADDING_OF_A_PLAYER * sizes.bytes_of_a_player)
            + counts.units_of_networks as f64 * BYTES_OF_A_NETWORKS_UNIT;
        Added {
            generations,
            games,
            time: self.time,
            bytes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::RunConfig;

    /// The games that a run plays in the time of ten million at its first search.
    fn games_in_time(toml: &str, experience: u64) -> f64 {
        let plan = Plan::new(RunConfig::from_toml(toml).unwrap()).unwrap();
        let sizes = Sizes {
            plies_of_a_game: 60.0,
            bytes_of_a_player: 1000.0,
            experience,
        };
        let growth = Growth::new(&plan, 0, sizes);
        growth.at(|added| added.time, 1e7).games
    }

    #[test]
    fn a_search_that_grows_leaves_time_for_fewer_games() {
        for steady in ["", "features = 'network'\nsearch.nodes = 50"] {
            assert!((games_in_time(steady, 0) / 1e7 - 1.0).abs() < 1e-9);
        }
        // These solve the integral of the schedule's nodes, without the few proofs.
        for (experience, games) in [(0, 1.63e6), (500_000, 4.48e6)] {
            let foreseen = games_in_time("features = 'network'", experience);
            assert!((0.95..1.1).contains(&(foreseen / games)), "{foreseen}");
        }
    }
}
