//! Feature sets, weights and the two ways of scoring.

use hivetune_core::eval::{Evaluator, FeatureSet, Weight, Weights};
use hivetune_core::hive::{Board, Color, GameType};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{game, random_game};

/// `hand` with noise on every weight, all multiplied by `size`.
pub fn random_weights(set: FeatureSet, seed: u64, size: f64) -> Weights {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut weights = Weights::hand(set.clone());
    for (index, feature) in set.features().iter().enumerate() {
        let mut noisy = |value: f64| (value + feature.scale * rng.random_range(-0.5..0.5)) * size;
        let Weight { start, end } = weights.get(index);
        weights.put(
            index,
            Weight {
                start: noisy(start),
                end: noisy(end),
            },
        );
    }
    weights
}

fn for_mover(board: &Board, score: f64) -> f64 {
    if board.turn() == Color::White {
        score
    } else {
        -score
    }
}

#[test]
fn hand_scores_alike_in_every_set() {
    random_game(GameType::MLP, 3, 100, |board| {
        let scores = FeatureSet::ALL.map(|set| Weights::hand(set).score(board));
        assert!(
            scores.iter().all(|&score| score == scores[0]),
            "{board}: {scores:?}"
        );
    });
}

#[test]
fn classic_weighs_the_player_to_move_apart_from_the_opponent() {
    let mut weights = Weights::zero(FeatureSet::Classic);
    for (name, value) in [
        ("Player.InHandWeight", 1.0),
        ("Opponent.QueenBee.NeighborWeight", 100.0),
    ] {
        weights.put(
            FeatureSet::Classic.find(name).unwrap(),
            Weight {
                start: value,
                end: value,
            },
        );
    }
    // Black is to move with ten in hand, and White's queen has one neighbour.
    assert_eq!(weights.score(&game("Base", "wS1;bS1 wS1-;wQ -wS1")), -110.0);
}

#[test]
fn start_and_end_blend_by_the_pieces_in_hand() {
    let mut weights = Weights::zero(FeatureSet::Mzinga);
    weights.put(
        FeatureSet::Mzinga.find("QueenBee.InPlayWeight").unwrap(),
        Weight {
            start: 22.0,
            end: 44.0,
        },
    );
    let score = weights.score(&game("Base", "wS1;bS1 wS1-;wQ -wS1"));
    assert!((score - (19.0 + 3.0 * 2.0)).abs() < 1e-9, "{score}");
}

#[test]
fn the_integer_score_follows_the_exact_one_for_weights_of_any_size() {
    for set in FeatureSet::ALL {
        for (seed, size) in (0..).zip([1.0, 1e-200, 1e4, 1e200]) {
            let (weights, game_type) = (
                random_weights(set.clone(), seed, size),
                GameType::ALL[7 - seed as usize],
            );
            let evaluator = Evaluator::new(&weights, game_type);
            random_game(game_type, seed, 100, |board| {
                if board.ply() > 0 && board.outcome().is_none() {
                    let error = evaluator.in_file_units(evaluator.evaluate(board))
                        - for_mover(board, weights.score(board));
                    assert!(
                        (error / size).abs() < 0.05,
                        "{set}, {size}: {error} in {board}"
                    );
                }
            });
        }
    }
}

#[test]
fn extreme_weights_never_look_like_a_forced_result() {
    for value in [0.0, f64::MIN_POSITIVE / 8.0, f64::MAX, f64::MIN] {
        for set in FeatureSet::ALL {
            let mut weights = Weights::zero(set.clone());
            (0..set.features().len()).for_each(|index| {
                weights.put(
                    index,
                    Weight {
                        start: value,
                        end: value / 2.0,
                    },
                )
            });
            let evaluator = Evaluator::new(&weights, GameType::MLP);
            random_game(GameType::MLP, 1, 80, |board| {
                assert_eq!(evaluator.evaluate(board).plies_to_end(), None)
            });
        }
    }
}

#[test]
fn the_manual_names_every_metric_and_counts_the_weights() {
    let manual = include_str!("../../../../docs/features.md");
    for set in FeatureSet::ALL {
        for feature in set.features() {
            assert!(
                manual.contains(&format!("`{}`", feature.metric)),
                "{}",
                feature.name
            );
        }
        let weights = |game_type| {
            2 * set
                .features()
                .iter()
                .filter(|f| f.applies_to(game_type))
                .count()
        };
        let row = format!(
            "| `{set}` | {} | {} |",
            weights(GameType::MLP),
            weights(GameType::BASE)
        );
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn the_rich_features_count_what_the_manual_says() {
    for seed in 0..12 {
        random_game(GameType::MLP, seed, 120, |board| {
            if board.ply() > 1 && board.outcome().is_none() {
                let rich = crate::plain_rich::Rich::of(board);
                for term in &Weights::zero(FeatureSet::Rich).terms(board)
                    [FeatureSet::Mzinga.features().len()..]
                {
                    let [white, black] = Color::ALL
                        .map(|color| rich.count(color, term.feature.bug, &term.feature.metric));
                    assert_eq!(
                        term.value,
                        white as i32 - black as i32,
                        "{} in {board}",
                        term.feature.name
                    );
                }
            }
        });
    }
}
