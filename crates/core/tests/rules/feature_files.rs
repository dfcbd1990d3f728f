//! Feature files against a slow and obvious count, and against the built-in sets.

use std::collections::BTreeMap;

use hivetune_core::eval::{Evaluator, FeatureSet, Weights};
use hivetune_core::hive::{Board, Bug, Color, GameType};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::evaluation::random_weights;
use crate::plain_attributes::{Attributes, STATES, Things, things};
use crate::{game, random_game};

const DISTANCES: &str =
    "own_queen_distance enemy_queen_distance own_pillbug_distance enemy_pillbug_distance";
const OF_PIECE: &str = "bug state in_play locked covered climbing moved_last pinning throwable moves \
    noisy_moves quiet_moves neighbors friendly_neighbors enemy_neighbors neighbor_groups bug_below on_enemy";
const OF_CELL: &str =
    "neighbors friendly_neighbors enemy_neighbors neighbor_groups can_place enemy_can_place open";
const OF_PLAYER: &str = "to_move in_hand pieces_in_hand spots mobile_pieces attackers holes";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Flag,
    Bug,
    Bugs,
    State,
    /// With the last value in a table, and whether that stands for higher ones too.
    Number(usize, bool),
}

/// `name` has no prefix.
fn kind_of(name: &str) -> Kind {
    match name {
        "bug" | "bug_below" => Kind::Bug,
        "in_hand" => Kind::Bugs,
        "state" => Kind::State,
        "neighbor_groups" => Kind::Number(3, false),
        "holes" => Kind::Number(2, true),
        "moves" | "quiet_moves" | "spots" | "pieces_in_hand" | "mobile_pieces" | "attackers" => {
            Kind::Number(8, true)
        }
        _ if name.ends_with("distance") => Kind::Number(5, true),
        _ if name.ends_with("neighbors") || name == "noisy_moves" => Kind::Number(6, false),
        _ => Kind::Flag,
    }
}

#[derive(Clone)]
struct Word {
    prefix: &'static str,
    name: String,
    kind: Kind,
}

struct Condition {
    table: &'static str,
    name: String,
    written: String,
    matches: Box<dyn Fn(usize) -> bool>,
}

struct Entry {
    count: &'static str,
    conditions: Vec<Condition>,
    by: Vec<Word>,
    sum: Option<String>,
    most: Option<usize>,
    separate: bool,
}

fn pick<T: Clone>(items: &[T], rng: &mut ChaCha8Rng) -> T {
    items[rng.random_range(0..items.len())].clone()
}

fn words(prefix: &'static str, lists: &[&str]) -> Vec<Word> {
    let names = lists.iter().flat_map(|list| list.split_whitespace());
    let word = |name| Word {
        prefix,
        name: format!("{prefix}{name}"),
        kind: kind_of(name),
    };
    names.map(word).collect()
}

fn random_condition(table: &'static str, word: &Word, rng: &mut ChaCha8Rng) -> Condition {
    let (a, b) = (rng.random_range(0..4_usize), rng.random_range(0..8_usize));
    let (bug_a, bug_b) = (Bug::ALL[2 * a], Bug::ALL[b]);
    let has = |bugs: usize, bug: Bug| bugs >> bug.index() & 1 == 1;
    let (written, matches): (String, Box<dyn Fn(usize) -> bool>) =
        match (word.kind, rng.random_range(0..6)) {
            (Kind::Flag, _) => (
                (a % 2 == 1).to_string(),
                Box::new(move |value| value == a % 2),
            ),
            (Kind::State, _) => (
                format!("{:?}", [STATES[a], STATES[b % 4]]),
                Box::new(move |value| value == a || value == b % 4),
            ),
            (Kind::Bug, _) => (
                format!("['{bug_a}', '{bug_b}']"),
                Box::new(move |value| value == 2 * a || value == b),
            ),
            (Kind::Bugs, 0..3) => (
                format!("['{bug_a}', '{bug_b}']"),
                Box::new(move |value| has(value, bug_a) || has(value, bug_b)),
            ),
            (Kind::Bugs, _) => (
                format!("'{bug_a} and {bug_b}'"),
                Box::new(move |value| has(value, bug_a) && has(value, bug_b)),
            ),
            (_, 0) => ("1".to_owned(), Box::new(|value| value == 1)),
            (_, 1) => (format!("'>= {a}'"), Box::new(move |value| value >= a)),
            (_, 2) => (format!("'< {}'", b + 1), Box::new(move |value| value <= b)),
            (_, 3) => (format!("'!= {a}'"), Box::new(move |value| value != a)),
            (_, 4) => (
                format!("[{a}, '> {b}']"),
                Box::new(move |value| value == a || value > b),
            ),
            _ => (
                format!("'>= {a} and <= {}'", a + b),
                Box::new(move |value| (a..=a + b).contains(&value)),
            ),
        };
    Condition {
        table,
        name: word.name.clone(),
        written,
        matches,
    }
}

fn random_entry(rng: &mut ChaCha8Rng) -> Entry {
    let count = pick(&["pieces", "cells", "pairs"], rng);
    let mut of_thing = words(
        "",
        &[if count == "cells" { OF_CELL } else { OF_PIECE }, DISTANCES],
    );
    if count == "pairs" {
        of_thing.extend(words(
            "other_",
            &[OF_PIECE, DISTANCES, "is_enemy is_enemy is_enemy"],
        ));
    }
    let of_player = [
        words("", &[OF_PLAYER; 3]),
        words("enemy_", &[OF_PLAYER; 3]),
        words("queen_", &[OF_PIECE, DISTANCES]),
        words("enemy_queen_", &[OF_PIECE, DISTANCES]),
    ]
    .concat();
    let mut conditions: Vec<Condition> = Vec::new();
    for (table, words, chance) in [
        ("require", &of_thing, 0.8),
        ("require", &of_thing, 0.3),
        ("avoid", &of_thing, 0.3),
        ("when", &of_player, 0.3),
        ("unless", &of_player, 0.2),
    ] {
        let condition = random_condition(table, &pick(words, rng), rng);
        if rng.random_bool(chance)
            && conditions
                .iter()
                .all(|earlier| earlier.name != condition.name)
        {
            conditions.push(condition);
        }
    }
    let mut by = vec![
        pick(&of_thing, rng),
        pick(pick(&[&of_thing, &of_player], rng), rng),
    ];
    by.dedup_by_key(|word| word.name.clone());
    by.retain(|word| word.kind != Kind::Bugs && rng.random_bool(0.4));
    let sum = pick(pick(&[&of_thing, &of_player], rng), rng);
    let can_sum = matches!(sum.kind, Kind::Number(..)) && sum.prefix != "other_";
    Entry {
        count,
        conditions,
        sum: can_sum.then_some(sum.name),
        most: (by.len() < 2 && rng.random_bool(0.3)).then(|| rng.random_range(1..4)),
        by,
        separate: rng.random_bool(0.3),
    }
}

/// Conditions that leave nothing of a table are refused.
fn possible_entry(rng: &mut ChaCha8Rng) -> Entry {
    loop {
        let entry = random_entry(rng);
        match entry.to_toml("F").parse::<FeatureSet>() {
            Ok(_) => return entry,
            Err(error) => assert!(error.to_string().contains("leave no entry"), "{error}"),
        }
    }
}

impl Entry {
    fn to_toml(&self, name: &str) -> String {
        let by: Vec<_> = self.by.iter().map(|word| &word.name).collect();
        let (count, separate) = (self.count, self.separate);
        let mut text = format!(
            "[[feature]]\nname = '{name}'\ncount = '{count}'\nby = {by:?}\nseparate = {separate}\n"
        );
        text.extend(self.sum.iter().map(|sum| format!("sum = '{sum}'\n")));
        text.extend(self.most.map(|most| format!("most = {most}\n")));
        text.extend(self.conditions.iter().map(|condition| {
            format!(
                "{}.{} = {}\n",
                condition.table, condition.name, condition.written
            )
        }));
        text
    }

    /// The feature that a thing counts towards, and for how much.
    fn count_of(&self, name: &str, thing: &Attributes) -> Option<(String, usize)> {
        for condition in &self.conditions {
            let matches = thing
                .get(&condition.name)
                .is_some_and(|&value| (condition.matches)(value));
            if matches != ["require", "when"].contains(&condition.table) {
                return None;
            }
        }
        let mut name = name.to_owned();
        for word in &self.by {
            let value = *thing.get(&word.name)?;
            let label = match word.kind {
                Kind::Flag => format!("{}{}", ["not_", ""][value], word.name),
                Kind::State => STATES[value].to_owned(),
                Kind::Number(top, true) if value >= top => format!("{top}+"),
                Kind::Number(..) | Kind::Bugs => value.to_string(),
                Kind::Bug => Bug::ALL[value].to_string(),
            };
            name = match word.name.as_str() {
                "bug" => format!("{label}.{name}"),
                _ => format!("{name}.{label}"),
            };
        }
        Some((
            name,
            self.sum
                .as_ref()
                .map_or(Some(1), |sum| thing.get(sum).copied())?,
        ))
    }

    fn counts(&self, name: &str, things: &Things) -> BTreeMap<String, usize> {
        let things = match self.count {
            "pieces" => &things.pieces,
            "cells" => &things.cells,
            _ => &things.pairs,
        };
        let mut counts = BTreeMap::new();
        for (name, count) in things.iter().filter_map(|thing| self.count_of(name, thing)) {
            let total = counts.entry(name).or_insert(0);
            *total = (*total + count).min(self.most.unwrap_or(usize::MAX));
        }
        counts
    }
}

fn some_positions() -> Vec<Board> {
    let mut boards = Vec::new();
    for seed in 0..6 {
        let game_type = [GameType::MLP, GameType::MLP, GameType::BASE][seed as usize % 3];
        random_game(game_type, seed, 160, |board| {
            let is_sampled = board.ply() % 13 == 1 + seed as u32;
            if is_sampled && board.outcome().is_none() {
                boards.push(board.clone());
            }
        });
    }
    boards
}

#[test]
fn random_feature_files_agree_with_a_plain_count_and_the_search_scores_them_alike() {
    let positions: Vec<_> = some_positions()
        .into_iter()
        .map(|board| (things(&board), board))
        .collect();
    let mut counted = 0;
    for seed in 0..60 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let entries: Vec<_> = (0..8)
            .map(|index| (format!("F{index}"), possible_entry(rng)))
            .collect();
        let text = String::from_iter(entries.iter().map(|(name, entry)| entry.to_toml(name)));
        let set: FeatureSet = text
            .parse()
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
        let weights = random_weights(set, seed, 1.0);
        let evaluators =
            [GameType::MLP, GameType::BASE].map(|game_type| Evaluator::new(&weights, game_type));
        for (things, board) in &positions {
            let mut expected = BTreeMap::new();
            for (name, entry) in &entries {
                for color in Color::ALL {
                    let (prefix, sign) = match entry.separate {
                        true if color == board.turn() => ("Player.", 1),
                        true => ("Opponent.", 1),
                        false => ("", [1, -1][color.index()]),
                    };
                    for (name, count) in entry.counts(name, &things[color.index()]) {
                        *expected.entry(format!("{prefix}{name}")).or_insert(0) +=
                            sign * count as i32;
                    }
                }
            }
            expected.retain(|_, value| *value != 0);
            let terms = weights
                .terms(board)
                .into_iter()
                .filter(|term| term.value != 0);
            let found =
                BTreeMap::from_iter(terms.map(|term| (term.feature.name.clone(), term.value)));
            assert_eq!(found, expected, "{board}\n{text}");
            counted += found.len();

            let evaluator = &evaluators[usize::from(board.game_type() == GameType::BASE)];
            let for_mover = evaluator.in_file_units(evaluator.evaluate(board));
            let error = weights.score(board) - [for_mover, -for_mover][board.turn().index()];
            assert!(error.abs() < 5.0, "off by {error}: {board}\n{text}");
        }
    }
    assert!(counted > 20_000, "only {counted} values were not 0");
}

#[test]
fn a_file_that_restates_mzinga_gives_its_scores() {
    let Some(reference) = crate::skipping::reference() else {
        return;
    };
    let restated: FeatureSet = include_str!("../../../../features/mzinga.toml")
        .parse()
        .unwrap();
    assert_eq!(
        restated.features().len(),
        FeatureSet::Mzinga.features().len()
    );
    let built_in = random_weights(FeatureSet::Mzinga, 1, 1.0);
    let mut weights = Weights::zero(restated.clone());
    for (feature, weight) in built_in.iter() {
        weights.put(restated.find(&feature.name).unwrap(), weight);
    }
    let lines = std::fs::read_to_string(reference.join("positions.jsonl")).unwrap();
    assert_eq!(lines.lines().count(), 1492);
    for line in lines.lines() {
        let position: serde_json::Value = serde_json::from_str(line).unwrap();
        let board: Board = position["game"].as_str().unwrap().parse().unwrap();
        let (ours, theirs) = (weights.score(&board), built_in.score(&board));
        assert!(ours == theirs || (ours - theirs).abs() < 1e-9, "{board}");
    }
}

#[test]
fn the_example_sees_a_pillbug_that_can_be_placed_beside_its_queen() {
    let set: FeatureSet = include_str!("../../../../features/candidates.toml")
        .parse()
        .unwrap();
    let counts = |moves| {
        let zero = Weights::zero(set.clone());
        let terms = zero.terms(&game("Base+MLP", moves));
        terms[set.find("PillbugDrop").unwrap()].counts
    };
    assert_eq!(counts("wS1;bS1 wS1-;wQ -wS1"), [1, 0]);
    assert_eq!(counts("wS1;bS1 wS1-;wQ -wS1;bQ bS1-;wP -wQ"), [0, 1]);
}

#[test]
fn the_champion_of_the_distances_example_has_the_features_of_that_example() {
    let set: FeatureSet = include_str!("../../../../features/distances.toml")
        .parse()
        .unwrap();
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../features/distances-base-mlp.json"
    );
    let loaded = hivetune_core::Model::load(path, "Base+MLP".parse().unwrap()).unwrap();
    assert_eq!(loaded.weights.set(), set);
}

#[test]
fn a_file_is_the_same_set_however_it_is_written_or_sent() {
    let one = "base = 'network'\n[[feature]]\nname = 'A'\ncount = 'pieces'\nby = 'bug'\n\
               require = { locked = true, moves = 0 }\n[weights]\nSpider.A = 3";
    let other = "\u{feff}# note\r\nbase = 'Network'\r\nweights = { 'Spider.A' = [3.0, 3] }\r\n\
                 feature = [{ count = 'Pieces', by = ['bug'], name = 'A', require = { moves = 0, locked = true } }]";
    let set: FeatureSet = one.parse().unwrap();
    assert_eq!(other.parse(), Ok(set.clone()));
    assert_eq!(String::from(set.clone()).parse(), Ok(set.clone()));
    assert_ne!(one.replace("true", "false").parse(), Ok(set.clone()));
    let weights = Weights::hand(set.clone());
    assert_eq!(weights.get(set.find("spider.a").unwrap()).end, 3.0);
    let sent = serde_json::to_string(&weights).unwrap();
    assert_eq!(serde_json::from_str::<Weights>(&sent).unwrap(), weights);
}

#[test]
fn a_fault_names_the_feature_and_what_is_known() {
    let entry = |rest: &str| format!("[[feature]]\nname = 'Mine'\ncount = 'pieces'\n{rest}");
    let large = "by = ['bug', 'moves', 'neighbors', 'state']";
    for (text, expected) in [
        (
            entry("require = { lokced = true }"),
            "feature Mine: require: unknown attribute `lokced`; a piece has bug, state,",
        ),
        (
            entry("when = { bug = 'Ant' }"),
            "feature Mine: when: unknown attribute `bug`; a player has to_move,",
        ),
        (
            entry("avoid = { to_move = true }"),
            "it belongs in `when` or `unless`",
        ),
        (
            entry("require = { bug = 'Wasp' }"),
            "feature Mine: require: `bug`: \"wasp\" is not a bug; the bugs are QueenBee,",
        ),
        (
            entry("require = { moves = 'many' }"),
            "is not a number or a comparison",
        ),
        (
            entry("requires = {}"),
            "feature Mine: requires: unknown field `requires`, expected one of `name`,",
        ),
        (
            entry("sum = 'bug'"),
            "feature Mine: sum: `bug` is not a number",
        ),
        (entry("scale = nan"), "feature Mine: scale:"),
        (
            entry(large),
            "feature Mine: a set has at most 1000 features",
        ),
        (
            entry(&entry("")),
            "feature Mine: an earlier feature has the same name",
        ),
        (
            entry("[weights]\nMain = 1"),
            "weights: the set has no feature `Main`; the nearest name is Mine",
        ),
        (entry("").replace("Mine", "=A1"), "feature =A1: name:"),
        (
            entry("").replace("pieces", "bugs"),
            "is not pieces, cells or pairs",
        ),
        (entry("by = "), "(line 4)"),
        (entry(&"# long\n".repeat(10_000)), "at most 64 KB"),
        (
            "base = 'ritch'".to_owned(),
            "base: \"ritch\" is not a feature set; the sets are classic,",
        ),
        ("feature = []".to_owned(), "the file has no feature"),
    ] {
        let error = text.parse::<FeatureSet>().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
