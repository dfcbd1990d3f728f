//! Ratings for many players at once: a Bradley-Terry fit by Newton's method.

use serde::{Deserialize, Serialize};

use super::elo::{ELO_PER_LOGIT, Estimate, Z_95, score_of};
use super::laplacian::Laplacian;
use super::pentanomial::{Pentanomial, floored};

/// The precision of a weak prior, by which ratings lie about 600 Elo from their mean. It
/// keeps sweeps and unconnected players finite, and a few games outweigh it.
const PRIOR: f64 = 1.0 / (600.0 * 600.0);

/// The furthest that one Newton step may move a rating; a longer one could overshoot.
const LONGEST_STEP: f64 = 300.0;

/// The pairs that two players have played against each other, from `a`'s side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Encounter {
    pub a: usize,
    pub b: usize,
    pub pairs: Pentanomial,
}

/// The rating of each of `players`, relative to the `anchor` or else to their mean.
///
/// The result does not depend on how `encounters` are ordered, split or turned round.
pub fn ratings(players: usize, encounters: &[Encounter], anchor: Option<usize>) -> Vec<Estimate> {
    ratings_with_prior(players, encounters, anchor, PRIOR)
}

/// `prior` is the precision by which ratings are held to their mean.
pub(super) fn ratings_with_prior(
    players: usize,
    encounters: &[Encounter],
    anchor: Option<usize>,
    prior: f64,
) -> Vec<Estimate> {
    let encounters = merged(encounters);
    let elos = fit(players, &encounters, prior);

    let mut reference = vec![1.0 / players as f64; players];
    if let Some(anchor) = anchor {
        reference.fill(0.0);
        reference[anchor] = 1.0;
    }
    let zero: f64 = reference.iter().zip(&elos).map(|(r, elo)| r * elo).sum();
    let expected = expected_scores(&elos, &encounters);
    let trials = trials_per_pair(players, &encounters, &expected);
    let variances =
        information(players, &encounters, &expected, trials, prior).variances(reference);

    let estimate = |(elo, variance): (f64, f64)| {
        let (elo, reach) = (elo - zero, Z_95 * variance.sqrt());
        Estimate {
            elo,
            low: elo - reach,
            high: elo + reach,
        }
    };
    elos.into_iter().zip(variances).map(estimate).collect()
}

/// One encounter for each two players, in order, with `a < b`.
fn merged(encounters: &[Encounter]) -> Vec<Encounter> {
    let mut merged: Vec<_> = encounters
        .iter()
        .filter(|encounter| encounter.a != encounter.b)
        .map(|&Encounter { a, b, pairs }| Encounter {
            a: a.min(b),
            b: a.max(b),
            pairs: if a < b { pairs } else { pairs.flipped() },
        })
        .collect();
    merged.sort_unstable_by_key(|encounter| (encounter.a, encounter.b));
    merged.dedup_by(|next, kept| {
        let same = (next.a, next.b) == (kept.a, kept.b);
        if same {
            kept.pairs += next.pairs;
        }
        same
    });
    merged
}

fn fit(players: usize, encounters: &[Encounter], prior: f64) -> Vec<f64> {
    let mut elos = vec![0.0; players];
    for _ in 0..100 {
        let expected = expected_scores(&elos, encounters);
        let mut gradient: Vec<f64> = elos.iter().map(|elo| -prior * elo).collect();
        for (&Encounter { a, b, pairs }, score) in encounters.iter().zip(&expected) {
            let surplus = 2.0 * (pairs.total() - pairs.pairs() as f64 * score) / ELO_PER_LOGIT;
            gradient[a] += surplus;
            gradient[b] -= surplus;
        }
        let steps = information(players, encounters, &expected, 2.0, prior).solve(gradient);
        let longest = steps
            .iter()
            .fold(0.0, |longest, step| step.abs().max(longest));
        let share = LONGEST_STEP / longest.max(LONGEST_STEP);
        for (elo, step) in elos.iter_mut().zip(steps) {
            *elo += share * step;
        }
        if longest < 1e-4 {
            break;
        }
    }
    elos
}

fn expected_scores(elos: &[f64], encounters: &[Encounter]) -> Vec<f64> {
    let expected = |encounter: &Encounter| score_of(elos[encounter.a] - elos[encounter.b]);
    encounters.iter().map(expected).collect()
}

/// The curvature of the log-posterior, if a pair is worth `trials` win-or-lose games.
fn information(
    players: usize,
    encounters: &[Encounter],
    expected: &[f64],
    trials: f64,
    prior: f64,
) -> Laplacian {
    let edges = encounters.iter().zip(expected).map(|(encounter, score)| {
        let variance = trials * encounter.pairs.pairs() as f64 * score * (1.0 - score);
        (
            encounter.a,
            encounter.b,
            variance / (ELO_PER_LOGIT * ELO_PER_LOGIT),
        )
    });
    Laplacian::new(players, prior, edges.collect())
}

/// How many independent win-or-lose games a pair is worth, judged by how far the pairs
/// stray from the fit: 1 if its games always agree, over 2 if they draw or split by colour.
fn trials_per_pair(players: usize, encounters: &[Encounter], expected: &[f64]) -> f64 {
    let (mut pairs, mut squares, mut greatest_squares) = (0.0, 0.0, 0.0);
    for (encounter, &score) in encounters.iter().zip(expected) {
        let count = encounter.pairs.pairs() as f64;
        pairs += count;
        squares += encounter.pairs.squares(score);
        greatest_squares += count * score * (1.0 - score);
    }
    // Each fitted rating takes up one pair's worth of the straying.
    let free = (pairs + 1.0 - players as f64).max(0.0) / pairs.max(1.0);
    (floored(free * greatest_squares) / floored(squares)).max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn met(a: usize, b: usize, counts: [u64; 5]) -> Encounter {
        Encounter {
            a,
            b,
            pairs: Pentanomial(counts),
        }
    }

    #[test]
    fn two_players_get_the_figures_of_their_match() {
        let encounter = met(1, 0, [40, 90, 400, 170, 300]);
        let (fitted, direct) = (ratings(2, &[encounter], Some(0)), encounter.pairs.elo());
        assert_eq!(
            fitted[0],
            Estimate {
                elo: 0.0,
                low: 0.0,
                high: 0.0
            }
        );
        assert!((fitted[1].elo - direct.elo).abs() < 0.1, "{fitted:?}");
        assert!((fitted[1].low - direct.low).abs() < 0.1, "{fitted:?}");
    }

    #[test]
    fn leads_and_doubts_add_up_along_a_chain() {
        let chain = [1, 2, 3, 4].map(|a| met(a, a - 1, [0, 0, 3000, 4000, 3000]));
        let fitted = ratings(5, &chain, Some(0));
        let reach = |estimate: Estimate| estimate.high - estimate.elo;
        assert!((fitted[4].elo - 4.0 * 190.85).abs() < 1.0, "{fitted:?}");
        assert!((reach(fitted[4]) / reach(fitted[1]) - 2.0).abs() < 0.01);
    }

    #[test]
    fn sweeps_and_strangers_stay_finite() {
        let sweeps = [
            met(0, 1, [0, 0, 0, 0, 1_000_000]),
            met(1, 2, [0, 0, 0, 0, 1]),
        ];
        let fitted = ratings(4, &sweeps, None);
        assert!(fitted[0].elo > fitted[1].elo && fitted[1].elo > fitted[2].elo);
        assert!(fitted.iter().map(|e| e.elo).sum::<f64>().abs() < 1e-6);
        for estimate in fitted {
            assert!(
                (500.0..3000.0).contains(&(estimate.high - estimate.low)),
                "{estimate}"
            );
        }
        assert!(ratings(0, &[], None).is_empty());
    }

    #[test]
    fn equal_players_are_rated_exactly_alike() {
        let draws = [met(0, 1, [0, 0, 9, 0, 0]), met(1, 2, [0, 0, 9, 0, 0])];
        assert!(ratings(3, &draws, Some(1)).iter().all(|e| e.elo == 0.0));
    }

    #[test]
    fn the_order_of_results_changes_no_bit() {
        let whole = [met(0, 1, [1, 2, 3, 4, 5]), met(1, 2, [3, 0, 1, 0, 1])];
        let parts = [
            met(2, 1, [1, 0, 1, 0, 3]),
            met(1, 0, [5, 4, 0, 0, 0]),
            met(0, 1, [1, 2, 3, 0, 0]),
        ];
        assert_eq!(ratings(3, &whole, Some(2)), ratings(3, &parts, Some(2)));
    }
}
