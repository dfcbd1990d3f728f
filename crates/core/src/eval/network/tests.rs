use std::sync::Arc;

use rand::RngExt;

use super::*;
use crate::eval::{Evaluator, FeatureSet, Model, Sums, Weights};
use crate::hive::{Board, Color, GameType};
use crate::seed;

fn model(
    units: usize,
    mut hidden: impl FnMut() -> i16,
    bias: i16,
    output: impl Fn(usize) -> [f32; 2],
) -> Model {
    let hidden = (0..2 * units * INPUTS).map(|_| hidden()).collect();
    let network = Network::new(
        hidden,
        vec![bias; units],
        (0..2 * units).map(output).collect(),
        None,
        7,
    );
    Model {
        margins: Default::default(),
        weights: Weights::hand(FeatureSet::Rich),
        network: Some(Arc::new(network.unwrap())),
    }
}

/// The most by which the search's score is off the exact one in a random game, and the
/// largest output of the network.
fn worst_error_and_largest_output(model: &Model) -> (f64, f64) {
    let random = &mut seed::stream(1, "test", [0, 0]);
    let mut board = Board::new(GameType::MLP);
    let evaluator = Evaluator::of_model(model, GameType::MLP);
    let (mut worst, mut largest) = (0.0_f64, 0.0_f64);
    for _ in 0..120 {
        let moves = board.legal_moves();
        board.play_unchecked(moves[random.random_range(0..moves.len())]);
        let Some(explanation) = model.explain(&board) else {
            break;
        };
        let sign = if board.turn() == Color::White {
            1.0
        } else {
            -1.0
        };
        let found = sign * evaluator.in_file_units(evaluator.evaluate(&board));
        worst = worst.max((found - model.score(&board)).abs());
        largest = largest.max(explanation.output().abs());
    }
    (worst, largest)
}

#[test]
fn the_search_scores_as_the_exact_network_does_in_every_size() {
    // One weight of 200 keeps the others from being held as bytes.
    for (units, first) in Network::SIZES
        .into_iter()
        .flat_map(|units| [(units, 0), (units, 200)])
    {
        let (random, mut first) = (&mut seed::stream(1, "test", [0, 0]), Some(first));
        let is_in_bytes = first == Some(0);
        let output = |unit| {
            [
                unit as f32 % 7.0 * 30.0 - 90.0,
                50.0 - unit as f32 % 5.0 * 25.0,
            ]
        };
        let hidden = || {
            first
                .take()
                .unwrap_or_else(|| random.random_range(-40..=40))
        };
        let model = model(units, hidden, 200, output);
        let network = model.network.as_ref().unwrap();
        assert_eq!(network.hidden_bytes.is_some(), is_in_bytes);
        let (error, output) = worst_error_and_largest_output(&model);
        assert!(error < 3.0 && output > 50.0, "{units}: {error}, {output}");
    }
}

#[test]
fn sums_from_other_positions_and_other_networks_change_no_score() {
    let (random, mut sums) = (&mut seed::stream(1, "test", [0, 0]), Sums::new(3));
    for (units, most) in [(16, 40), (32, 40), (32, 511), (64, 40), (128, 40)] {
        let output = |unit| [unit as f32 % 7.0 * 30.0 - 90.0; 2];
        let model = model(units, || random.random_range(-most..=most), 200, output);
        assert_eq!(model.network.as_ref().unwrap().has_narrow_sums, most < 511);
        let (evaluator, mut board) = (model.evaluator(GameType::MLP), Board::new(GameType::MLP));
        while board.ply() < 100 && board.outcome().is_none() {
            let appraisal =
                evaluator.appraise(&board, Some((&mut sums, random.random_range(0..4))));
            assert_eq!(appraisal.score, evaluator.evaluate(&board), "{board}");
            let moves = board.legal_moves();
            board.play_unchecked(moves[random.random_range(0..moves.len())]);
        }
    }
}

#[test]
fn a_policy_and_the_inputs_of_the_first_version_come_back_from_bytes() {
    let policy = Policy::new((0..Policy::WEIGHTS as i16).collect());
    for (inputs, policy) in [
        (FIRST_INPUTS, None),
        (FIRST_INPUTS, policy.clone()),
        (INPUTS, policy),
    ] {
        let (hidden, outputs) = (vec![1; 32 * inputs], vec![[1.0; 2]; 32]);
        let network = Network::new(hidden, vec![0; 16], outputs, policy.clone(), 0).unwrap();
        let bytes = network.to_bytes();
        let read = Network::from_bytes(&bytes).unwrap();
        assert_eq!((read.inputs(), read.policy()), (inputs, policy.as_ref()));
        assert_eq!(read.id(), NetworkId::of(&bytes));
        for bytes in [&bytes[..bytes.len() - 2], &[&bytes[..], &[0; 2]].concat()] {
            let error = Network::from_bytes(bytes).unwrap_err();
            assert!(matches!(error, NetworkError::Length { .. }), "{error}");
        }
    }
}

#[test]
fn the_largest_weights_that_a_file_may_have_overflow_nothing() {
    let most = |sign: i16| {
        model(
            128,
            || sign * Network::MOST_HIDDEN,
            sign * i16::MAX,
            |_| [Network::MOST_OUTPUT; 2],
        )
    };
    let (error, output) = worst_error_and_largest_output(&most(1));
    assert_eq!(output, 256.0 * 10_000.0);
    assert!(error < 1e-3 * output, "{error}");
    assert_eq!(worst_error_and_largest_output(&most(-1)).1, 0.0);
}

#[test]
fn bytes_come_back_as_the_same_network_and_wrong_ones_say_why_not() {
    let network = model(16, || -3, 5, |unit| [unit as f32, 0.5])
        .network
        .unwrap();
    let bytes = network.to_bytes();
    let read = Network::from_bytes(&bytes).unwrap();
    assert_eq!((read.id(), read.games()), (network.id(), 7));

    let changed = |at: usize, new: &[u8]| [&bytes[..at], new, &bytes[at + new.len()..]].concat();
    for (bytes, cause) in [
        (bytes[..5].to_vec(), "too short"),
        (bytes[..bytes.len() - 1].to_vec(), "bytes are not the"),
        (changed(0, &[1]), "inputs"),
        (changed(4, &[0xff; 4]), "not 4294967295"),
        (changed(12, &512_i16.to_le_bytes()), "hidden weight 512"),
        (
            changed(bytes.len() - 4, &f32::NAN.to_le_bytes()),
            "output weight NaN",
        ),
    ] {
        let error = Network::from_bytes(&bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
