use rand::RngExt;
use rand_distr::StandardNormal;

use super::method::{KINDS, Kind};
use super::settings::Crossover;
use super::*;
use crate::seed;

const OPTIMUM: [f64; 6] = [3.0, -200.0, 0.02, 15.0, -1.0, 0.0];
const SCALES: [f64; 6] = [1.0, 100.0, 0.01, 10.0, 1.0, 5.0];

fn settings(strategy: Kind) -> Settings {
    Settings {
        strategy,
        population: 41,
        mutation: 0.5,
        ..Settings::default()
    }
}

fn options(settings: &Settings, genes: [Gene; 6]) -> Strategy {
    Strategy::new(
        settings,
        genes.to_vec(),
        Meaning::Options,
        &[vec![0.0, 0.0, 0.0, 0.0, 0.0, 7.0]],
    )
}

/// The squared distance to the optimum in units of scale; it is 22 at the start.
fn loss(genes: &[f64]) -> f64 {
    let misses = genes
        .iter()
        .zip(OPTIMUM)
        .zip(SCALES)
        .map(|((gene, best), scale)| (gene - best) / scale);
    misses.map(|miss| miss * miss).sum()
}

fn tell_noisily(
    strategy: &mut Strategy,
    offspring: &[Offspring],
    loss: impl Fn(&[f64]) -> f64,
    stream: &mut seed::Stream,
) {
    let noisy = |child: &Offspring| stream.sample::<f64, _>(StandardNormal) - loss(&child.genes);
    strategy.tell(&offspring.iter().map(noisy).collect::<Vec<_>>());
}

/// Runs the `generations` on the loss with noise, and returns every offspring.
fn evolve(
    strategy: &mut Strategy,
    generations: std::ops::Range<u64>,
    loss: impl Fn(&[f64]) -> f64,
) -> Vec<Offspring> {
    let mut all = Vec::new();
    for generation in generations {
        let stream = &mut seed::stream(1, "test", [generation, 0]);
        let offspring = strategy.ask(stream);
        tell_noisily(strategy, &offspring, &loss, stream);
        all.extend(offspring);
    }
    all
}

#[test]
fn each_strategy_finds_the_optimum_of_a_noisy_problem() {
    let two_parents = |crossover| Settings {
        parents: 2,
        crossover,
        ..settings(Kind::Genetic)
    };
    let variants = [
        two_parents(Crossover::Average),
        two_parents(Crossover::Uniform),
    ];
    for settings in KINDS.iter().copied().map(settings).chain(variants) {
        let mut strategy = options(&settings, SCALES.map(Gene::free));
        evolve(&mut strategy, 0..150, loss);
        let left = loss(&strategy.recommend().genes);
        assert!(left < 0.2, "{left} with {settings:?}");
    }
}

#[test]
fn each_strategy_resumes_from_its_saved_state_to_the_same_result() {
    for &kind in KINDS {
        let mut unbroken = options(&settings(kind), SCALES.map(Gene::free));
        let mut broken = unbroken.clone();
        evolve(&mut unbroken, 0..12, loss);
        for generation in 0..12 {
            evolve(&mut broken, generation..generation + 1, loss);
            broken = serde_json::from_str(&serde_json::to_string(&broken).unwrap()).unwrap();
        }
        assert_eq!(broken.recommend(), unbroken.recommend(), "{kind:?}");
    }
}

#[test]
fn frozen_genes_stay_and_bounded_ones_end_at_their_bound() {
    for &kind in KINDS {
        let mut genes = SCALES.map(Gene::free);
        (genes[0].high, genes[1].low, genes[5].scale) = (Some(1.0), Some(-50.0), 0.0);
        let mut strategy = options(&settings(kind), genes);
        for child in evolve(&mut strategy, 0..100, loss) {
            assert!(
                child.genes[0] <= 1.0 && child.genes[1] >= -50.0 && child.genes[5] == 7.0,
                "{child:?}"
            );
        }
        let best = strategy.recommend().genes;
        assert!(best[0] > 0.7 && best[1] < -20.0, "{kind:?}: {best:?}");
    }
}

#[test]
fn a_gene_with_two_values_is_varied_however_small_the_mutations() {
    let gene = Gene {
        scale: 0.5,
        low: Some(0.0),
        high: Some(1.0),
        step: 1.0,
    };
    for &kind in KINDS {
        let settings = Settings {
            mutation: 0.01,
            ..settings(kind)
        };
        let mut strategy = Strategy::new(&settings, vec![gene], Meaning::Options, &[vec![0.0]]);
        let all = evolve(&mut strategy, 0..60, |genes| 1.0 - genes[0].round());
        assert_eq!(strategy.recommend().genes[0].round(), 1.0, "{kind:?}");
        let last = &all[all.len() - 82..];
        assert!(last.iter().any(|child| child.genes[0] < 0.5), "{kind:?}");
    }
}

#[test]
fn weights_find_the_right_direction_in_any_units() {
    let length = |genes: &[f64]| {
        genes
            .iter()
            .zip(SCALES)
            .map(|(gene, scale)| (gene / scale).powi(2))
            .sum::<f64>()
            .sqrt()
    };
    let turned = |genes: &[f64]| {
        loss(
            &genes
                .iter()
                .map(|gene| gene * length(&OPTIMUM) / length(genes))
                .collect::<Vec<_>>(),
        )
    };
    for (&kind, unit) in KINDS.iter().zip([1e6, 1e-6, 1.0].into_iter().cycle()) {
        let start = SCALES.map(|scale| scale * unit).to_vec();
        let mut strategy = Strategy::new(
            &settings(kind),
            SCALES.map(Gene::free).to_vec(),
            Meaning::Weights,
            std::slice::from_ref(&start),
        );
        evolve(&mut strategy, 0..100, turned);
        let best = strategy.recommend().genes;
        assert!(turned(&best) < turned(&start) / 40.0, "{kind:?}: {best:?}");
        assert!(
            (length(&best) / length(&start) - 1.0).abs() < 0.05,
            "{kind:?}: {best:?}"
        );
    }
}

#[test]
fn the_genetic_algorithm_keeps_starts_and_elites_and_names_parents() {
    let settings = Settings {
        population: 8,
        elites: 2,
        parents: 2,
        ..Settings::default()
    };
    let starts = [vec![1.0, 2.0], vec![-3e6, 1e6]];
    let mut strategy = Strategy::new(
        &settings,
        vec![Gene::free(1.0); 2],
        Meaning::Weights,
        &starts,
    );
    let stream = &mut seed::stream(1, "test", [0, 0]);
    let first = strategy.ask(stream);
    assert_eq!(
        (first[1].origin, &first[1].genes),
        (Origin::Start(1), &starts[1])
    );
    strategy.tell(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let second = strategy.ask(stream);
    assert_eq!(
        (second[0].origin, &second[0].genes),
        (Origin::Elite, &first[7].genes)
    );
    assert_eq!(second[1].parents, [6]);
    for child in &second[2..] {
        assert!(
            child.parents.len() == 2 && child.parents.iter().all(|&place| place >= 4),
            "{child:?}"
        );
    }
}

#[test]
fn the_population_follows_a_good_immigrant_and_not_a_poor_one() {
    // Many more genes than a few generations can place by mutation alone.
    let best: Vec<_> = (0..200)
        .map(|gene| if gene % 4 < 2 { 1.0 } else { -1.0 })
        .collect();
    let miss = |genes: &[f64]| -> f64 {
        let misses = genes.iter().zip(&best).map(|(a, b)| (a - b) * (a - b));
        misses.sum::<f64>() / 20.0
    };
    let left = |immigrant: Option<f64>| {
        let (genes, start) = (vec![Gene::free(1.0); 200], vec![1.0; 200]);
        let mut strategy = Strategy::new(&Settings::default(), genes, Meaning::Weights, &[start]);
        if let Some(factor) = immigrant {
            let scaled: Vec<_> = best.iter().map(|gene| gene * factor).collect();
            if let Some(genes) = strategy.adopt(&scaled) {
                strategy.add_immigrant(&genes);
            }
        }
        let all = evolve(&mut strategy, 0..4, miss);
        let immigrants = all.iter().filter(|child| child.origin == Origin::Immigrant);
        assert_eq!(immigrants.count(), usize::from(immigrant.is_some()));
        miss(&strategy.recommend().genes)
    };
    let (alone, helped, misled) = (left(None), left(Some(1000.0)), left(Some(-1.0)));
    assert!(
        helped < alone / 4.0 && misled < 1.2 * alone,
        "{alone} {helped} {misled}"
    );
}

/// Like [`evolve`] from the first generation, with `ahead` more bred than have been told.
fn evolve_ahead(strategy: &mut Strategy, generations: u64, ahead: usize) -> Vec<Offspring> {
    let (mut all, mut branches) = (Vec::new(), std::collections::VecDeque::new());
    for generation in 0..generations {
        branches.resize_with(ahead + 1, || strategy.branch());
        let mut branch = branches.pop_front().unwrap();
        let stream = &mut seed::stream(1, "test", [generation, 0]);
        let offspring = branch.ask(stream);
        strategy.take_up(branch);
        *strategy = serde_json::from_str(&serde_json::to_string(strategy).unwrap()).unwrap();
        tell_noisily(strategy, &offspring, loss, stream);
        all.extend(offspring);
    }
    all
}

#[test]
fn a_branch_that_is_taken_up_at_once_changes_nothing() {
    for &kind in KINDS {
        let mut asked = options(&settings(kind), SCALES.map(Gene::free));
        asked.add_immigrant(&OPTIMUM);
        let mut branched = asked.clone();
        assert_eq!(
            evolve_ahead(&mut branched, 12, 0),
            evolve(&mut asked, 0..12, loss)
        );
        assert_eq!(branched, asked, "{kind:?}");
    }
}

#[test]
fn generations_that_were_bred_before_a_move_to_an_immigrant_do_not_undo_it() {
    let mut strategy = options(&settings(Kind::Genetic), SCALES.map(Gene::free));
    let halfway = OPTIMUM.map(|gene| gene / 2.0);
    strategy.add_immigrant(&halfway);
    let mut early = strategy.branch();
    let stream = &mut seed::stream(1, "test", [0, 0]);
    let first = strategy.ask(stream);
    tell_noisily(&mut strategy, &first, loss, stream);
    strategy.add_immigrant(&OPTIMUM);
    strategy.move_to_immigrant();

    let second = early.ask(stream);
    strategy.take_up(early);
    tell_noisily(&mut strategy, &second, loss, stream);
    let left = loss(&strategy.recommend().genes);
    assert!(left < loss(&halfway) / 4.0, "{left}");
}

#[test]
fn generations_that_are_bred_ahead_do_not_overshoot_an_immigrant_or_a_better_start() {
    let (settings, genes) = (settings(Kind::Genetic), SCALES.map(Gene::free));
    let mut with_immigrant = options(&settings, genes);
    with_immigrant.add_immigrant(&OPTIMUM);
    let starts = [vec![0.0; 6], OPTIMUM.to_vec()];
    let two_starts = Strategy::new(&settings, genes.to_vec(), Meaning::Options, &starts);
    for (mut strategy, immigrants) in [(with_immigrant, 1), (two_starts, 0)] {
        let all = evolve_ahead(&mut strategy, 5, 3);
        let left = loss(&strategy.recommend().genes);
        assert!(left < 8.0, "{left} with {immigrants} immigrants");
        let is_immigrant = |child: &&Offspring| child.origin == Origin::Immigrant;
        assert_eq!(all.iter().filter(is_immigrant).count(), immigrants);
    }
}
