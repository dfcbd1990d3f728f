//! Compares the strategies for engine runs on simulated games. `docs/results.md` has the results.

use std::collections::VecDeque;

use rand::RngExt;

use super::pairings::pairings;
use crate::{
    evolve::{Meaning, Strategy},
    run::{
        config::{Plan, RunConfig},
        schedule::{Progress, Schedule},
    },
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

    /// Values that miss the best ones at random, as a fit does, by about `elo`.
    fn fit(&self, elo: f64, random: &mut Stream) -> Vec<f64> {
        let costs = self.0.iter().flat_map(|parameter| parameter.costs);
        let error = (2.0 * elo / costs.sum::<f64>()).sqrt();
        let miss =
            |parameter: &Parameter| parameter.best + if random.random() { error } else { -error };
        self.0.iter().map(miss).collect()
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

/// An engine run, and what it is given.
#[derive(Clone, Copy)]
struct Experiment<'a> {
    keys: &'a str,
    parameters: usize,
    games: usize,
    breeds_ahead: bool,
    /// If there are fits, the Elo by which they fall short of the best.
    loss_of_fits: Option<f64>,
}

impl<'a> Experiment<'a> {
    fn new(keys: &'a str, parameters: usize, games: usize) -> Self {
        Self {
            keys,
            parameters,
            games,
            breeds_ahead: true,
            loss_of_fits: None,
        }
    }
}

/// The Elo that the best guess has gained after so many tournament games. An individual's fitness
/// is its score.
fn gain(plan: &Plan, experiment: Experiment, seed: u64) -> f64 {
    let engine = SimulatedEngine::new(
        experiment.parameters,
        &mut seed::stream(seed, "engine", [0, 0]),
    );
    let random = &mut seed::stream(seed, "games", [0, 0]);
    let genes = plan.subject.genome().genes.clone();
    let mut strategy = Strategy::new(&plan.evolution, genes, Meaning::Options, &[]);
    let (members, mut played) = (plan.evolution.population, 0);
    let progress = Progress::default();
    let ahead =
        Schedule { plan, progress }.generations_ahead() * u32::from(experiment.breeds_ahead);
    let (mut branches, mut next_fit) = (VecDeque::new(), 1);
    while played < experiment.games {
        if let Some(loss) = experiment.loss_of_fits.filter(|_| played >= next_fit) {
            strategy.add_immigrant(&engine.fit(loss, random));
            next_fit = played + played / 4;
        }
        branches.resize_with(ahead as usize + 1, || strategy.branch());
        let mut branch = branches.pop_front().unwrap();
        let offspring = branch.ask(random);
        strategy.take_up(branch);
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

/// The mean gain over some seeds, and half its 95% interval.
fn mean_gain(experiment: Experiment, seeds: std::ops::Range<u64>) -> [f64; 2] {
    let Experiment {
        keys,
        parameters,
        games,
        ..
    } = experiment;
    let option = |place| format!("{{name = 'p{place}', start = 0, low = -1, high = 1}}");
    let options = (0..parameters).map(option).collect::<Vec<_>>().join(",");
    let engine = format!("engine = {{command = 'x', options = [{options}]}}");
    let config = RunConfig::from_toml(&format!("{engine}\nstop.games = {games}\n{keys}"));
    let plan = Plan::new(config.unwrap()).unwrap();
    let gains: Vec<_> = seeds.map(|seed| gain(&plan, experiment, seed)).collect();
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
    let [by_default, _] = mean_gain(Experiment::new("", 30, 2000), 0..20);
    assert!(by_default > ELO_TO_GAIN / 2.0, "{by_default}");
    for keys in RIVALS {
        let [gain, _] = mean_gain(Experiment::new(keys, 30, 2000), 0..20);
        assert!(gain < by_default, "{keys}: {gain} against {by_default}");
    }
}

/// The genetic algorithm has the population and the games of a default run of linear weights.
#[test]
fn breeding_ahead_costs_less_than_five_elo() {
    let genetic = Experiment::new(
        "evolution.strategy = 'genetic'\ntournament.pairs = 2",
        30,
        10_000,
    );
    let with_fits = |loss| Experiment {
        loss_of_fits: Some(loss),
        ..genetic
    };
    let spsa = Experiment::new("", 30, 2000);
    for ahead in [spsa, genetic, with_fits(20.0), with_fits(100.0)] {
        let in_turn = Experiment {
            breeds_ahead: false,
            ..ahead
        };
        let [[gain, error], [before, its_error]] =
            [ahead, in_turn].map(|run| mean_gain(run, 0..40));
        let figures = format!("{gain:.0} ± {error:.0} against {before:.0} ± {its_error:.0}");
        println!("{:?}, fits {:?}: {figures}", ahead.keys, ahead.loss_of_fits);
        assert!(gain > before - 5.0, "{figures}");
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
            .map(|(parameters, games)| {
                mean_gain(Experiment::new(keys, parameters, games), 100..140)
            })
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
