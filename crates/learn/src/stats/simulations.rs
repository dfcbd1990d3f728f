//! Seeded simulations: the intervals and the test err as often as they claim to.

use rand::RngExt;

use super::elo::score_of;
use super::*;
use crate::seed::{Stream, stream};

/// How the two games of a pair hang together.
#[derive(Clone, Copy, Debug)]
enum Link {
    Independent,
    /// The opening suits one player, with either colour.
    Agreeing,
    /// The opening suits one colour.
    Opposing,
}

const LINKS: [Link; 3] = [Link::Independent, Link::Agreeing, Link::Opposing];

/// The half-points that a player `lead` Elo ahead takes from one pair.
fn play(lead: f64, link: Link, random: &mut Stream) -> u8 {
    let score = score_of(lead);
    let half_draws = 0.4 * score * (1.0 - score);
    let game =
        |luck: f64| u8::from(luck < score - half_draws) + u8::from(luck < score + half_draws);
    let first = random.random::<f64>();
    let second = match link {
        Link::Agreeing if random.random_bool(0.7) => first,
        Link::Opposing if random.random_bool(0.7) => 1.0 - first,
        _ => random.random(),
    };
    game(first) + game(second)
}

fn play_many(pairs: u32, lead: f64, link: Link, random: &mut Stream) -> Pentanomial {
    let mut counts = Pentanomial::default();
    (0..pairs).for_each(|_| counts.add(play(lead, link, random)));
    counts
}

fn covers(estimate: Estimate, truth: f64) -> u32 {
    u32::from((estimate.low..=estimate.high).contains(&truth))
}

#[test]
fn a_match_interval_covers_the_truth_95_times_in_100() {
    let mut random = stream(1, "match coverage", [0, 0]);
    for link in LINKS {
        for (pairs, lead) in [(50, 0.0), (200, 60.0), (200, 300.0)] {
            let covered: u32 = (0..2000)
                .map(|_| covers(play_many(pairs, lead, link, &mut random).elo(), lead))
                .sum();
            println!("{link:?}, {pairs} pairs, lead {lead}: {covered} of 2000");
            assert!((1870..=1945).contains(&covered));
        }
    }
}

#[test]
fn rating_intervals_cover_the_truth_95_times_in_100() {
    const PLAYERS: usize = 21;
    let mut random = stream(1, "rating coverage", [0, 0]);
    for link in LINKS {
        let mut covered = 0;
        for _ in 0..500 {
            let truth = [(); PLAYERS].map(|()| random.random_range(-200.0..200.0));
            let mut encounters = Vec::new();
            for a in 0..PLAYERS {
                for b in [1, 3, 8].map(|step| (a + step) % PLAYERS) {
                    let pairs = play_many(4, truth[a] - truth[b], link, &mut random);
                    encounters.push(Encounter { a, b, pairs });
                }
            }
            let fitted = ratings(PLAYERS, &encounters, Some(0));
            covered += (1..PLAYERS)
                .map(|i| covers(fitted[i], truth[i] - truth[0]))
                .sum::<u32>();
        }
        println!("{link:?}: {covered} of 10000");
        assert!((9300..=9700).contains(&covered));
    }
}

#[test]
fn a_thousand_players_with_sampled_pairings_are_rated_in_order() {
    let mut random = stream(1, "large fit", [0, 0]);
    let truth: Vec<f64> = (0..1000).map(|i| f64::from(i) - 499.5).collect();
    let encounters: Vec<_> = (0..20_000)
        .map(|i| {
            let (a, b) = (i % 1000, random.random_range(0..1000_u32) as usize);
            let pairs = play_many(1, truth[a] - truth[b], Link::Opposing, &mut random);
            Encounter { a, b, pairs }
        })
        .collect();
    let fitted = ratings(1000, &encounters, None);
    let covered: u32 = fitted
        .into_iter()
        .zip(truth)
        .map(|(e, truth)| covers(e, truth))
        .sum();
    assert!((920..=980).contains(&covered), "{covered} of 1000");
}

#[test]
fn the_sequential_test_errs_about_5_times_in_100_at_either_bound() {
    let mut random = stream(1, "sprt errors", [0, 0]);
    let test = Sprt::new(0.0, 50.0).unwrap();
    for (lead, wrong) in [(0.0, Verdict::H1), (50.0, Verdict::H0)] {
        let mut errors = 0;
        for _ in 0..1000 {
            let mut pairs = Pentanomial::default();
            while test.verdict(&pairs).is_none() {
                pairs.add(play(lead, Link::Opposing, &mut random));
            }
            errors += u32::from(test.verdict(&pairs) == Some(wrong));
        }
        println!("lead {lead}: {errors} errors in 1000");
        assert!((25..=70).contains(&errors));
    }
}
