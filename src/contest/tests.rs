use std::collections::BTreeSet;

use rand::RngExt;

use super::*;
use crate::{
    arena::{Agent, Arena, EngineSpec, PairResult, Search},
    eval::{FeatureSet, Weights},
    hive::GameType,
    openings::{Purpose, Source},
};

fn player(agent: Agent, depth: u8) -> Player {
    Player {
        name: "player".into(),
        agent,
        search: Search::depth(depth, 0),
    }
}

fn hand(depth: u8) -> Player {
    player(Weights::hand(FeatureSet::Mzinga).into(), depth)
}

/// Very short games between two random players.
pub fn quick_contest(pairs: u32) -> Contest {
    Contest {
        rules: GameRules {
            max_plies: 10,
            ..GameRules::new(GameType::BASE)
        },
        players: vec![player(Agent::Random, 1); 2],
        pairings: Pairings::duel(pairs),
        openings: OpeningSequence::new(
            Source::new(GameType::BASE, 1, None).series(Purpose::Match, 0),
        ),
        seed: 1,
        sprt: None,
    }
}

fn results(contest: &Contest) -> Vec<(u32, PairResult)> {
    let mut arena = Arena::new();
    let play = |index| (index, arena.play(&contest.pair(index), &|| false).unwrap());
    (0..contest.pairs()).map(play).collect()
}

#[test]
fn a_pair_is_the_same_whichever_pairs_were_asked_for_before() {
    let (forwards, backwards) = (quick_contest(50), quick_contest(50));
    let mut expected: Vec<_> = (0..50).map(|index| forwards.pair(index)).collect();
    let mut seeds = seed::stream(1, "match", [0, 0]);
    assert!(
        expected
            .iter()
            .all(|pair| pair.seed == seeds.random::<u64>())
    );
    for index in (0..50).rev() {
        assert_eq!(Some(backwards.pair(index)), expected.pop());
    }
}

#[test]
fn the_order_in_which_results_arrive_changes_nothing() {
    let mut contest = quick_contest(40);
    contest.rules.max_plies = 100;
    contest.players[0] = hand(1);
    contest.sprt = Some(Sprt::new(0.0, 100.0).unwrap());
    let played = results(&contest);
    let in_order = Scoreboard::new(&contest).count(played.clone());
    assert!((2..40).contains(&in_order.len()), "{}", in_order.len());
    for seed in 0..20 {
        let mut shuffled = played.clone();
        seed::shuffle(&mut shuffled, &mut seed::stream(seed, "test", [0, 0]));
        let mut scoreboard = Scoreboard::new(&contest);
        let counted = shuffled
            .chunks(3)
            .flat_map(|batch| scoreboard.count(batch.to_vec()));
        assert_eq!(counted.collect::<Vec<_>>(), in_order);
        assert!(scoreboard.is_settled() && scoreboard.missing().count() == 0);
    }
}

#[test]
fn pairs_that_were_played_before_are_neither_ordered_nor_counted() {
    let contest = quick_contest(7);
    let mut scoreboard = Scoreboard::without(&contest, BTreeSet::from([0, 1, 3, 4]));
    let mut missing = scoreboard.missing();
    let missing: Vec<_> = std::iter::from_fn(|| missing.take_first()).collect();
    assert_eq!(missing, [2, 5, 6]);
    let mut played = results(&contest);
    played.retain(|(index, _)| missing.contains(index));
    assert_eq!(scoreboard.count(played.clone()), played);
    assert!(scoreboard.is_settled());
}

#[test]
fn equal_names_are_numbered_without_taking_another_players() {
    let mut names = ["a", "a", "a #2", "b", "a"].map(String::from);
    tell_apart(&mut names);
    assert_eq!(names, ["a", "a #3", "a #2", "b", "a #4"]);
}

#[test]
fn only_the_settings_that_apply_are_named() {
    let engine = |depth| player(Agent::Engine(EngineSpec::default().into()), depth);
    let random = || player(Agent::Random, 9);
    for (players, expected) in [
        (vec![engine(2), engine(2)], "depth 2"),
        (vec![engine(2), hand(2), random()], "depth 2, quiescence 0"),
        (
            vec![hand(3), engine(1)],
            "depth 3, quiescence 0 against depth 1",
        ),
        (vec![hand(1), hand(2), hand(2)], "each player's own search"),
        (vec![random(), random()], "no search"),
    ] {
        assert_eq!(search_in_words(&players), expected);
    }
}
