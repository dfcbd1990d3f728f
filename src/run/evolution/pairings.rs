//! Who meets whom in a tournament. Pure.
//!
//! Players are numbered with the members first and the anchors after them.

use rand::RngExt;

use crate::{
    contest::Pairing,
    run::config::{TournamentConfig, TournamentFormat},
    seed::{self, Stream},
};

pub fn pairings(
    rules: &TournamentConfig,
    members: u32,
    anchors: u32,
    random: &mut Stream,
) -> Vec<Pairing> {
    let mut rounds = Vec::new();
    for _ in 0..rules.ladder_pairs {
        let ladder = round_robin(anchors).into_iter().flatten();
        rounds.push(ladder.map(|(a, b)| (members + a, members + b)).collect());
    }
    let first_anchor = random.random_range(0..anchors);
    for turn in 0..rules.pairs {
        let anchor = members + (first_anchor + turn) % anchors;
        match rules.format {
            TournamentFormat::Sampled => {
                let all = (0..members).collect();
                rounds.push(sampled_round(all, anchor, rules.anchor_share, random));
            }
            TournamentFormat::Twins => {
                rounds.push(round_of_twins(members, anchor, rules.anchor_share, random));
            }
            TournamentFormat::RoundRobin => {
                rounds.extend(round_robin(members));
                let against = |anchor| (0..members).map(|member| (member, anchor)).collect();
                rounds.extend((members..members + anchors).map(against));
            }
        }
    }
    rounds.retain(|round| !round.is_empty());

    let mut pairings = Vec::new();
    for (round, number) in rounds.into_iter().zip(0..) {
        for (a, b) in round {
            let own = pairings.len() as u32;
            let opening = if rules.shared_openings { number } else { own };
            pairings.push(Pairing { a, b, opening });
        }
    }
    pairings
}

/// Every member plays one pair. At least one meets the anchor, which ties the ratings to it.
fn sampled_round(
    mut order: Vec<u32>,
    anchor: u32,
    share: f64,
    random: &mut Stream,
) -> Vec<(u32, u32)> {
    let members = order.len() as u32;
    seed::shuffle(&mut order, random);
    let wanted = ((share * f64::from(members)).round() as u32).clamp(1, members);
    let (anchored, rest) = order.split_at((wanted + (members - wanted) % 2) as usize);
    let anchored = anchored.iter().map(|&member| (member, anchor));
    anchored
        .chain(rest.chunks(2).map(|two| (two[0], two[1])))
        .collect()
}

/// Twins are the members `2k` and `2k + 1`. They differ more than strangers do, so a game between
/// them says twice as much about a slope. It says nothing about a peak, so a quarter of the members
/// play a sampled round instead.
fn round_of_twins(members: u32, anchor: u32, share: f64, random: &mut Stream) -> Vec<(u32, u32)> {
    let mut twins: Vec<_> = (0..members / 2).map(|k| (2 * k, 2 * k + 1)).collect();
    seed::shuffle(&mut twins, random);
    let parted = twins.split_off(twins.len() * 3 / 4);
    let mut others: Vec<_> = parted.into_iter().flat_map(|(a, b)| [a, b]).collect();
    others.extend((members % 2 == 1).then_some(members - 1));
    let share = share * f64::from(members) / others.len() as f64;
    twins.extend(sampled_round(others, anchor, share, random));
    twins
}

/// Rounds in which nobody plays twice, and after which everyone has met everyone once.
fn round_robin(players: u32) -> Vec<Vec<(u32, u32)>> {
    // An odd number stand in a circle. Each round one of them meets the extra player,
    // if there is one, and the others meet across the circle.
    let circle = (players - 1) | 1;
    let round = |single: u32| {
        let across = (1..=circle / 2)
            .map(|step| ((single + step) % circle, (single + circle - step) % circle));
        let extra = (circle < players).then_some((single, circle));
        across.chain(extra).collect()
    };
    (0..circle).map(round).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn draw(format: TournamentFormat, members: u32, anchors: u32) -> Vec<Pairing> {
        let rules = TournamentConfig {
            format,
            pairs: 3,
            anchor_share: 0.25,
            ladder_pairs: 3,
            hall_of_fame: 3,
            shared_openings: true,
            ..TournamentConfig::default()
        };
        pairings(
            &rules,
            members,
            anchors,
            &mut seed::stream(1, "test", [0, 0]),
        )
    }

    #[test]
    fn in_a_round_robin_every_two_players_meet_equally_often_on_different_openings() {
        for (members, anchors) in [(2, 1), (3, 2), (8, 3), (9, 4)] {
            let pairings = draw(TournamentFormat::RoundRobin, members, anchors);
            for a in 0..members + anchors {
                for b in 0..a {
                    let met = pairings
                        .iter()
                        .filter(|pairing| [(a, b), (b, a)].contains(&(pairing.a, pairing.b)));
                    assert_eq!(
                        met.map(|pairing| pairing.opening)
                            .collect::<BTreeSet<_>>()
                            .len(),
                        3
                    );
                }
            }
            let players = (members + anchors) as usize;
            assert_eq!(pairings.len(), 3 * players * (players - 1) / 2);
        }
    }

    #[test]
    fn in_a_round_of_twins_everyone_plays_once_and_three_quarters_meet_their_twin() {
        for members in [2, 3, 32, 33] {
            let round = round_of_twins(members, 99, 0.0, &mut seed::stream(1, "test", [0, 0]));
            let mut players: Vec<_> = round.iter().flat_map(|&(a, b)| [a, b]).collect();
            players.sort_unstable();
            assert_eq!(players.pop(), Some(99));
            players.retain(|&player| player != 99);
            assert_eq!(players, (0..members).collect::<Vec<_>>());
            let twins = round.iter().filter(|(a, b)| a / 2 == b / 2).count() as u32;
            assert!(twins >= members / 2 * 3 / 4);
        }
    }

    #[test]
    fn in_sampled_rounds_every_member_plays_the_same_openings() {
        for members in [2, 3, 16, 17] {
            let pairings = draw(TournamentFormat::Sampled, members, 1);
            for member in 0..members {
                let own = pairings
                    .iter()
                    .filter(|pairing| pairing.a == member || pairing.b == member);
                assert_eq!(
                    own.map(|pairing| pairing.opening).collect::<Vec<_>>(),
                    [0, 1, 2]
                );
            }
            let anchored = pairings
                .iter()
                .filter(|pairing| pairing.b == members)
                .count() as u32;
            assert!((3..=3 * (members / 4 + 2)).contains(&anchored));
        }
    }
}
