//! The defaults of an engine run. Its games are few and dear, so nearly all go to the tournaments,
//! and the strategy is the one that learns the most from each.

use serde_json::Value;

use super::{RunConfig, TournamentFormat};
use crate::evolve::Kind;

/// From this many games on, a run can afford larger generations and proofs.
const MANY_GAMES: u64 = 8000;
const SMALL_POPULATION: u32 = 32;

/// A run file that sets one of these means the genetic algorithm.
const GENETIC_KEYS: [&str; 6] = [
    "selection",
    "parents",
    "crossover",
    "elites",
    "noise",
    "coupling",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Budget {
    Few,
    Many,
}

impl Budget {
    fn pick<T>(self, few: T, many: T) -> T {
        if self == Self::Few { few } else { many }
    }
}

type SetDefault = fn(&mut RunConfig, Budget);

const DEFAULTS: [(&str, SetDefault); 18] = [
    ("evolution.strategy", |it, _| {
        it.evolution.strategy = Kind::Spsa
    }),
    ("evolution.population", |it, budget| {
        it.evolution.population = budget.pick(SMALL_POPULATION, 64)
    }),
    ("evolution.mutation", |it, _| it.evolution.mutation = 0.5),
    ("evolution.mutation_half_life", |it, _| {
        it.evolution.mutation_half_life = 1000
    }),
    ("evolution.mutation_rate", |it, _| {
        it.evolution.mutation_rate = 0.8
    }),
    ("evolution.learning_rate", |it, _| {
        it.evolution.learning_rate = 0.7
    }),
    ("evolution.learning_half_life", |it, budget| {
        it.evolution.learning_half_life = budget.pick(30, 15)
    }),
    ("evolution.smoothing", |it, _| it.evolution.smoothing = 1000),
    ("tournament.format", |it, _| {
        it.tournament.format = TournamentFormat::Twins
    }),
    ("tournament.pairs", |it, _| it.tournament.pairs = 1),
    ("tournament.anchor_share", |it, _| {
        it.tournament.anchor_share = 0.0
    }),
    ("tournament.hall_of_fame", |it, _| {
        it.tournament.hall_of_fame = 0
    }),
    ("challenge.every", |it, budget| {
        it.challenge.every = budget.pick(30, 50)
    }),
    ("challenge.pairs", |it, budget| {
        it.challenge.pairs = budget.pick(40, 100)
    }),
    // A later guess is usually the better one, so it has only to show that it is no worse.
    ("challenge.sprt", |it, _| it.challenge.sprt = [-40.0, 10.0]),
    ("proof.pairs", |it, budget| {
        it.proof.pairs = budget.pick(0, 25)
    }),
    ("proof.final_pairs", |it, budget| {
        it.proof.final_pairs = budget.pick(200, 500)
    }),
    ("proof.search", |it, _| it.proof.search = it.search),
];

/// The keys of an engine run that its run file leaves to these defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unset(Vec<&'static str>);

impl RunConfig {
    pub(super) fn note_unset_for_an_engine(&mut self, written: &Value) {
        if self.engine.command.is_none() {
            return;
        }
        let evolution = &written["evolution"];
        let is_spsa = match evolution["strategy"].is_null() {
            true => GENETIC_KEYS.iter().all(|key| evolution[key].is_null()),
            false => self.evolution.strategy == Kind::Spsa,
        };
        let keys = DEFAULTS.iter().map(|&(key, _)| key);
        let is_for_spsa = |key: &str| key.starts_with("evolution.") || key == "tournament.format";
        let keys = keys.filter(|key| is_spsa || !is_for_spsa(key));
        self.unset = Unset(
            keys.filter(|key| !super::auto::is_set(key, written))
                .collect(),
        );
    }

    /// Gives an engine run's unset keys the defaults for its number of games.
    pub fn with_engine_defaults(self) -> Self {
        let by_generations = self
            .generations
            .map(|it| u64::from(it) * u64::from(SMALL_POPULATION));
        let games = self.stop.games.into_iter().chain(by_generations).min();
        // How many games some minutes hold is not known, and an engine may be slow.
        let is_few = games.map_or(self.stop.minutes.is_some(), |games| games < MANY_GAMES);
        self.with_defaults_for(Some(if is_few { Budget::Few } else { Budget::Many }))
    }

    /// With no budget the general defaults stay, as they did for engine runs of earlier versions.
    pub(super) fn with_defaults_for(mut self, budget: Option<Budget>) -> Self {
        let Unset(unset) = std::mem::take(&mut self.unset);
        for (key, set_default) in DEFAULTS {
            if let Some(budget) = budget.filter(|_| unset.contains(&key)) {
                set_default(&mut self, budget);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(keys: &str) -> RunConfig {
        let engine = "engine = {command = 'x', values = 'a:1'}";
        RunConfig::from_toml(&format!("{engine}\n{keys}")).unwrap()
    }

    #[test]
    fn defaults_follow_the_budget_and_give_way_to_the_run_file() {
        let chosen = |keys| {
            let it = config(keys).complete();
            (
                it.evolution.strategy,
                it.evolution.population,
                it.proof.final_pairs,
            )
        };
        assert_eq!(chosen("stop.games = 2000"), (Kind::Spsa, 32, 200));
        assert_eq!(chosen("stop.games = 20000"), (Kind::Spsa, 64, 500));
        assert_eq!(
            chosen("generations = 9\nproof.final_pairs = 500"),
            (Kind::Spsa, 32, 500)
        );
        assert_eq!(
            chosen("generations = 9\nevolution.elites = 2"),
            (Kind::Genetic, 64, 200)
        );
    }

    #[test]
    fn a_run_is_found_again_with_a_larger_budget_or_from_an_earlier_version() {
        let (short, long) = (config("stop.games = 2000"), config("stop.games = 20000"));
        assert!(short.clone().complete().plays_like(&long));
        assert!(
            short
                .clone()
                .with_defaults_for(None)
                .complete()
                .plays_like(&long)
        );
        assert!(
            !short
                .complete()
                .plays_like(&config("evolution.population = 64"))
        );
    }

    #[test]
    fn the_manual_shows_the_defaults_for_both_budgets() {
        let manual = include_str!("../../../docs/engines.md");
        let configs = [Budget::Few, Budget::Many].map(|it| config("").with_defaults_for(Some(it)));
        for (key, _) in DEFAULTS.iter().filter(|it| it.0 != "proof.search") {
            let (table, name) = key.split_once('.').unwrap();
            let [few, many] = configs
                .each_ref()
                .map(|it| serde_json::json!(it)[table][name].clone());
            let row = format!("|`{key}`|`{few}`|`{many}`|");
            assert!(manual.replace(' ', "").contains(&row), "{row}");
        }
    }
}
