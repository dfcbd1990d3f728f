//! The defaults of an engine run. Its games are few and dear, so nearly all go to the tournaments,
//! and the strategy is the one that learns the most from each.

use crate::{
    evolve::Kind,
    run::config::{RunConfig, RunFile, TournamentFormat},
};

/// From this many games on, a run can afford larger generations and proofs.
const MANY_GAMES: u64 = 8000;
const SMALL_POPULATION: u32 = 32;

/// A run file that sets one of these means the genetic algorithm.
const GENETIC_KEYS: [&str; 6] = [
    "evolution.selection",
    "evolution.parents",
    "evolution.crossover",
    "evolution.elites",
    "evolution.noise",
    "evolution.coupling",
];

pub fn apply(settings: &mut RunConfig, file: &RunFile) {
    // A schedule would spend the games too freely.
    settings.auto.clear();
    let has_few_games = has_few_games(settings);
    let by_budget = |few, many| if has_few_games { few } else { many };
    let is_spsa = if file.has("evolution.strategy") {
        settings.evolution.strategy == Kind::Spsa
    } else {
        !GENETIC_KEYS.iter().any(|key| file.has(key))
    };
    macro_rules! defaults {
        ($($table:ident.$key:ident = $value:expr;)+) => {$(
            if !file.has(concat!(stringify!($table), ".", stringify!($key))) {
                settings.$table.$key = $value;
            }
        )+};
    }
    if is_spsa {
        defaults! {
            evolution.strategy = Kind::Spsa;
            evolution.population = by_budget(SMALL_POPULATION, 64);
            evolution.mutation = 0.5;
            evolution.mutation_half_life = 1000;
            evolution.mutation_rate = 0.8;
            evolution.learning_rate = 0.7;
            evolution.learning_half_life = by_budget(30, 15);
            evolution.smoothing = 1000;
            tournament.format = TournamentFormat::Twins;
        }
    }
    defaults! {
        tournament.pairs = 1;
        tournament.anchor_share = 0.0;
        tournament.hall_of_fame = 0;
        challenge.every = by_budget(30, 50);
        challenge.pairs = by_budget(40, 100);
        // A later guess is usually the better one, so it has only to show that it is no worse.
        challenge.sprt = [-40.0, 10.0];
        proof.pairs = by_budget(0, 25);
        proof.final_pairs = by_budget(200, 500);
        proof.search = settings.search;
    }
}

fn has_few_games(settings: &RunConfig) -> bool {
    let generations = settings.generations.map(u64::from);
    let by_generations = generations.map(|count| count * u64::from(SMALL_POPULATION));
    match settings.stop.games.into_iter().chain(by_generations).min() {
        Some(games) => games < MANY_GAMES,
        // How many games some minutes hold is not known, and an engine may be slow.
        None => settings.stop.minutes.is_some(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::run::config::keys;

    fn settings(keys: &str) -> RunConfig {
        let engine = "engine = {command = 'x', values = 'a:1'}";
        RunConfig::from_toml(&format!("{engine}\n{keys}")).unwrap()
    }

    #[test]
    fn defaults_follow_the_budget_and_give_way_to_the_run_file() {
        let chosen = |keys| {
            let RunConfig {
                evolution, proof, ..
            } = settings(keys);
            (evolution.strategy, evolution.population, proof.final_pairs)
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
    fn the_manual_shows_the_defaults_for_both_budgets() {
        let manual = include_str!("../../../docs/engines.md").replace(' ', "");
        let runs = ["generations = 1", ""].map(|keys| json!(settings(keys)));
        let own = keys::all()
            .iter()
            .filter(|key| key.has_engine_default && key.key != "auto");
        let own: Vec<_> = own.collect();
        assert_eq!(own.len(), 17);
        for key in own {
            let [few, many] = runs.each_ref().map(|run| key.value_in(run));
            let row = format!("|`{}`|`{few}`|`{many}`|", key.key);
            assert!(manual.contains(&row), "{row}");
        }
    }
}
