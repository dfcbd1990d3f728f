//! Turns a tournament's results into ratings and a summary. Pure.

use std::collections::BTreeMap;

use super::hall::Hall;
use crate::{
    contest::{OpeningSequence, Pairing},
    hive::Color,
    openings::Key,
    stats::{self, Encounter, Estimate, Pentanomial},
    store::{IndividualId, OpeningResult, Rating, Spread, StoredPair},
};

/// Rates `players`, of whom the first `members` are no anchors, with `hand` at 0.
pub fn rate(
    players: &[IndividualId],
    members: usize,
    hand: IndividualId,
    results: &[(Pairing, StoredPair)],
    hall: &mut Hall,
) -> (Vec<Rating>, Spread) {
    let mut games = vec![[0; 3]; players.len()];
    let mut encounters = Vec::with_capacity(results.len());
    for (pairing, pair) in results {
        let (a, b) = (pairing.a as usize, pairing.b as usize);
        let mut total = 0;
        for half_points in half_points(pair) {
            games[a][usize::from(half_points)] += 1;
            games[b][usize::from(2 - half_points)] += 1;
            total += half_points;
        }
        if a.min(b) >= members {
            hall.add_pair(players[a], players[b], total);
        } else {
            let mut pairs = Pentanomial::default();
            pairs.add(total);
            encounters.push(Encounter { a, b, pairs });
        }
    }

    let mut numbers: BTreeMap<_, _> = players.iter().copied().zip(0..).collect();
    for &(a, b, pairs) in hall.ladder() {
        let [a, b] = [a, b].map(|id| {
            let next = numbers.len();
            *numbers.entry(id).or_insert(next)
        });
        encounters.push(Encounter { a, b, pairs });
    }
    let hand = numbers[&hand];
    let elos = stats::ratings(numbers.len(), &encounters, Some(hand));
    let doubt = doubt_about_the_mean(numbers.len(), members, hand, &encounters);
    let spread = spread(&elos[..members], doubt);

    let mut ratings: Vec<_> = (players.iter().zip(elos).zip(games))
        .map(|((&individual, elo), games)| Rating {
            individual,
            rank: None,
            elo,
            games,
        })
        .collect();
    let mut best_first: Vec<_> = ratings[..members].iter_mut().collect();
    best_first.sort_by(|a, b| b.elo.elo.total_cmp(&a.elo.elo));
    for (rating, rank) in best_first.into_iter().zip(1..) {
        rating.rank = Some(rank);
    }
    (ratings, spread)
}

/// What A took from each game: 0, 1 or 2.
pub fn half_points(pair: &StoredPair) -> [u8; 2] {
    Color::ALL.map(|color| {
        let winner = pair.outcomes[color.index()].winner();
        winner.map_or(1, |winner| 2 * u8::from(winner == color))
    })
}

/// Half the width of the interval that the members would have if they were one player.
fn doubt_about_the_mean(players: usize, members: usize, hand: usize, all: &[Encounter]) -> f64 {
    let merge = |player: usize| player.saturating_sub(members - 1);
    let merged: Vec<_> = all
        .iter()
        .map(|&Encounter { a, b, pairs }| Encounter {
            a: merge(a),
            b: merge(b),
            pairs,
        })
        .collect();
    let as_one = stats::ratings(merge(players), &merged, Some(merge(hand)))[0];
    as_one.high - as_one.elo
}

fn spread(members: &[Estimate], doubt: f64) -> Spread {
    let mut elos: Vec<_> = members.iter().map(|member| member.elo).collect();
    elos.sort_by(f64::total_cmp);
    let ((mean, deviation), count) = (mean_and_deviation(&elos), elos.len());
    Spread {
        min: elos[0],
        median: f64::midpoint(elos[(count - 1) / 2], elos[count / 2]),
        max: elos[count - 1],
        mean: Estimate {
            elo: mean,
            low: mean - doubt,
            high: mean + doubt,
        },
        deviation,
    }
}

/// The population's mean genes, and the mean of their standard deviations, each in
/// units of its scale.
pub fn centre_and_diversity(members: &[Vec<f64>], scales: &[f64]) -> (Vec<f64>, f64) {
    let (mut centre, mut diversity) = (Vec::new(), 0.0);
    for (gene, scale) in scales.iter().enumerate() {
        let values: Vec<_> = members.iter().map(|genes| genes[gene]).collect();
        let (mean, deviation) = mean_and_deviation(&values);
        centre.push(mean);
        diversity += deviation / scale / scales.len() as f64;
    }
    (centre, diversity)
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values
        .iter()
        .map(|value| (value - mean) * (value - mean))
        .sum();
    (mean, (squares / count).sqrt())
}

/// The results of each book line that was played.
pub fn by_opening(
    openings: &OpeningSequence,
    results: &[(Pairing, StoredPair)],
) -> Vec<OpeningResult> {
    let mut lines = BTreeMap::<Key, OpeningResult>::new();
    for (pairing, pair) in results {
        let opening = openings.get(pairing.opening);
        if opening.in_book {
            let line = lines.entry(opening.key).or_insert_with(|| OpeningResult {
                key: opening.key,
                moves: opening.moves.clone(),
                tally: Default::default(),
                plies: 0,
            });
            line.tally.add(pair.outcomes);
            line.plies += pair.plies;
        }
    }
    lines.into_values().collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{
        hive::Outcome,
        run::{config::TournamentConfig, evolution::pairings::pairings},
        seed,
    };

    #[test]
    fn a_population_600_elo_above_hand_is_rated_so_through_the_ladder() {
        const MEMBERS: usize = 100;
        let mut truth: Vec<f64> = (0..MEMBERS).map(|place| 550.5 + place as f64).collect();
        truth.extend([0.0, 620.0, 450.0, 230.0]);
        let ids: Vec<_> = (0..truth.len() as i64).map(IndividualId).collect();
        let rules = TournamentConfig {
            pairs: 4,
            ladder_pairs: 2,
            ..TournamentConfig::default()
        };
        let (mut covered, mut errors) = (0, Vec::new());
        for seed in 0..20 {
            let (mut random, mut hall) = (seed::stream(seed, "test", [0, 0]), Hall::default());
            let mut generation = || {
                let drawn = pairings(&rules, MEMBERS as u32, 4, &mut random);
                let play = |pairing: Pairing| {
                    let lead = truth[pairing.a as usize] - truth[pairing.b as usize];
                    let outcomes = [lead, -lead].map(|whites_lead| {
                        if random.random_bool(1.0 / (1.0 + 10_f64.powf(-whites_lead / 400.0))) {
                            Outcome::WhiteWins
                        } else {
                            Outcome::BlackWins
                        }
                    });
                    (pairing, StoredPair { outcomes, plies: 0 })
                };
                let results: Vec<_> = drawn.into_iter().map(play).collect();
                rate(&ids, MEMBERS, ids[MEMBERS], &results, &mut hall)
                    .1
                    .mean
            };
            let mean = (0..15).map(|_| generation()).last().unwrap();
            covered += u32::from((mean.low..=mean.high).contains(&600.0));
            errors.push(mean.elo - 600.0);
        }
        let (bias, noise) = mean_and_deviation(&errors);
        assert!(
            covered >= 16 && bias.abs() < 60.0,
            "{covered} {bias} {noise}"
        );
    }
}
