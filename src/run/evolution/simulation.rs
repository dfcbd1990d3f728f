//! Compares the strategies for engine runs on simulated games. `docs/engines.md` has the results.

use rand::RngExt;

use super::pairings::pairings;
use crate::{
    evolve::{Meaning, Strategy},
    run::config::{Plan, RunConfig},
    seed::{self, Stream},
    stats::score_of,
};

/// How far every simulated engine starts below its best.
const ELO_TO_GAIN: f64 = 200.0;
const DRAW_RATE: f64 = 0.2;

/// An engine whose parameters start at 0, in a range from −1 to 1.
struct SimulatedEngine(Vec<Parameter>);

struct Parameter {
    best: f64,
    /// The Elo that is lost for each squared unit below the best value, and above it.
    costs: [f64; 2],
}

impl SimulatedEngine {
    /// Its parameters differ thirtyfold in weight, and an error to one side may cost up to four
    /// times as much as one to the other.
    fn new(parameters: usize, random: &mut Stream) -> Self {
        let mut engine = Self(Vec::new());
        for _ in 0..parameters {
            let weight = libm::pow(30.0, random.random());
            let skew = libm::pow(2.0, random.random_range(-1.0..1.0));
            engine.0.push(Parameter {
                best: random.random_range(-0.8..0.8),
                costs: [weight * skew, weight / skew],
            });
        }
        let factor = ELO_TO_GAIN / engine.loss(&vec![0.0; parameters]);
        for parameter in &mut engine.0 {
            parameter.costs = parameter.costs.map(|cost| cost * factor);
        }
        engine
    }

    /// The Elo by which these values fall short of the best.
    fn loss(&self, values: &[f64]) -> f64 {
        let loss = |(parameter, value): (&Parameter, &f64)| {
            let error = value - parameter.best;
            parameter.costs[usize::from(error > 0.0)] * error * error
        };
        self.0.iter().zip(values).map(loss).sum()
    }
}

/// The points by which a player with this `lead` in Elo wins a pair of games.
fn play_pair(lead: f64, random: &mut Stream) -> f64 {
    let score = score_of(lead);
    let draws = 4.0 * DRAW_RATE * score * (1.0 - score);
    let mut game = || match random.random::<f64>() {
        luck if luck < score - draws / 2.0 => 1.0,
        luck if luck < score + draws / 2.0 => 0.0,
        _ => -1.0,
    };
    game() + game()
}

/// The Elo that the best guess has gained after so many tournament games. An individual's fitness
/// is its score.
fn gain(plan: &Plan, parameters: usize, games: usize, seed: u64) -> f64 {
    let engine = SimulatedEngine::new(parameters, &mut seed::stream(seed, "engine", [0, 0]));
    let random = &mut seed::stream(seed, "games", [0, 0]);
    let genes = plan.subject.genome().genes.clone();
    let mut strategy = Strategy::new(&plan.evolution, genes, Meaning::Options, &[]);
    let (members, mut played) = (plan.evolution.population, 0);
    while played < games {
        let offspring = strategy.ask(random);
        let mut losses: Vec<_> = offspring
            .iter()
            .map(|child| engine.loss(&child.genes))
            .collect();
        // The one anchor is the start.
        losses.push(ELO_TO_GAIN);
        let mut scores = vec![0.0; losses.len()];
        for pairing in pairings(&plan.tournament, members, 1, random) {
            let (a, b) = (pairing.a as usize, pairing.b as usize);
            let lead = play_pair(losses[b] - losses[a], random);
            scores[a] += lead;
            scores[b] -= lead;
            played += 2;
        }
        strategy.tell(&scores[..members as usize]);
    }
    ELO_TO_GAIN - engine.loss(&strategy.recommend().genes)
}

/// The mean gain of an engine run with these `keys` over some seeds, and half its 95% interval.
fn mean_gain(keys: &str, parameters: usize, games: usize, seeds: std::ops::Range<u64>) -> [f64; 2] {
    let option = |place| format!("{{name = 'p{place}', start = 0, low = -1, high = 1}}");
    let options = (0..parameters).map(option).collect::<Vec<_>>().join(",");
    let engine = format!("engine = {{command = 'x', options = [{options}]}}");
    let config = RunConfig::from_toml(&format!("{engine}\nstop.games = {games}\n{keys}"));
    let plan = Plan::new(config.unwrap()).unwrap();
    let gains: Vec<_> = seeds
        .map(|seed| gain(&plan, parameters, games, seed))
        .collect();
    let count = gains.len() as f64;
    let mean = gains.iter().sum::<f64>() / count;
    let squares: f64 = gains.iter().map(|gain| (gain - mean).powi(2)).sum();
    [mean, 1.96 * (squares / (count - 1.0) / count).sqrt()]
}

const RIVALS: [&str; 3] = [
    "tournament.format = 'sampled'",
    "evolution.strategy = 'genetic'",
    "evolution.strategy = 'cma_es'",
];

#[test]
fn the_defaults_gain_the_most_from_few_games() {
    let [by_default, _] = mean_gain("", 30, 2000, 0..20);
    assert!(by_default > ELO_TO_GAIN / 2.0, "{by_default}");
    for keys in RIVALS {
        let [gain, _] = mean_gain(keys, 30, 2000, 0..20);
        assert!(gain < by_default, "{keys}: {gain} against {by_default}");
    }
}

/// It prints the table of the manual. These seeds played no part in choosing the defaults.
#[test]
#[ignore = "takes minutes"]
fn no_rival_clearly_beats_the_defaults_with_many_parameters() {
    let row = |keys: &str| {
        let sizes = [2000, 20_000]
            .into_iter()
            .flat_map(|games| [3, 30, 100].map(|parameters| (parameters, games)));
        let gains: Vec<_> = sizes
            .map(|(parameters, games)| mean_gain(keys, parameters, games, 100..140))
            .collect();
        let cells: String = gains
            .iter()
            .map(|[gain, error]| format!(" {gain:.0} ± {error:.0} |"))
            .collect();
        println!("| `{keys}` |{cells}");
        gains
    };
    let by_default = row("");
    for keys in RIVALS {
        let cells = row(keys).into_iter().zip(&by_default).enumerate();
        // With three parameters, every strategy comes close to the best.
        for (_, ([gain, error], [ours, our_error])) in cells.filter(|(place, _)| place % 3 > 0) {
            assert!(
                gain - error < ours + our_error,
                "{keys}: {gain} against {ours}"
            );
        }
    }
}
