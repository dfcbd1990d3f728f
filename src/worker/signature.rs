//! The number by which a server knows that a worker plays the same games as it does.

use std::sync::{Arc, LazyLock};

use rand::RngExt;

use crate::arena::Fingerprint;
use crate::eval::{Evaluator, FeatureFile, FeatureSet, Model, Network, Weight, Weights};
use crate::hive::{GameType, INPUTS};
use crate::search::{self, Limits, Searcher, samples};
use crate::seed;

const PLIES: u32 = 40;
/// The signature has so many hexadecimal digits, which any reader of JSON holds exactly.
const DIGITS: usize = 12;

/// It has each attribute of the format, and each way to count and to combine them.
const FEATURE_FILE: &str = include_str!("signature.toml");

/// It covers the rules, the searches, the built-in features, feature files and networks.
pub fn signature() -> u64 {
    static SIGNATURE: LazyLock<u64> = LazyLock::new(|| of_models(&sample_models()));
    *SIGNATURE
}

fn of_models(models: &[Model]) -> u64 {
    let mut searcher = Searcher::new();
    let mut trace = Vec::new();
    for (index, model) in (0..).zip(models) {
        let evaluator = Evaluator::of_model(model, GameType::MLP);
        let mut board = samples::opening(index);
        while board.ply() < PLIES && board.outcome().is_none() {
            let limits = match board.ply() % 4 {
                0 => Limits::nodes(100, 1).selective(),
                _ => Limits::depth(1, 0),
            };
            let next_ply = board.ply() + 1;
            let nodes = samples::play_out(&mut searcher, &mut board, &evaluator, limits, next_ply);
            let score = evaluator.in_file_units(evaluator.evaluate(&board));
            trace.push((nodes, score.to_bits()));
        }
    }
    let hash = Fingerprint::of(&(search::signature(), trace)).to_string();
    u64::from_str_radix(&hash[..DIGITS], 16).expect("a fingerprint is hexadecimal")
}

/// One of a feature file, and a network of each size, since each has code of its own.
fn sample_models() -> Vec<Model> {
    let file = FeatureFile::parse(FEATURE_FILE).expect("the sample feature file is valid");
    let mut weights = Weights::hand(FeatureSet::File(file));
    for index in 0..weights.values().len() {
        let start = (index % 11) as f64 - 4.5;
        weights.put(
            index,
            Weight {
                start,
                end: 1.0 - start,
            },
        );
    }
    let with_network = |units| Model {
        network: Some(Arc::new(random_network(units, 0))),
        ..Weights::hand(FeatureSet::Rich).into()
    };
    let mut models = vec![weights.into()];
    models.extend(Network::SIZES.map(with_network));
    models
}

fn random_network(units: usize, number: u64) -> Network {
    let mut random = seed::stream(number, "signature", [units as u64, 0]);
    let mut draw = |count| -> Vec<i16> {
        (0..count)
            .map(|_| random.random_range(-100..=100))
            .collect()
    };
    let (hidden, biases, outputs) = (draw(2 * INPUTS * units), draw(units), draw(2 * units));
    let outputs = outputs
        .into_iter()
        .map(|output| [f32::from(output), f32::from(10 - output)]);
    Network::new(hidden, biases, outputs.collect(), None, 0)
        .expect("the sample network is in range")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_changes_with_what_a_network_or_a_feature_of_a_file_gives() {
        let mut other_network = sample_models();
        other_network[2].network = Some(Arc::new(random_network(Network::SIZES[1], 1)));
        assert_ne!(of_models(&other_network), signature());

        let mut other_feature = sample_models();
        let file = FeatureFile::parse(&FEATURE_FILE.replace("\"pinning\"", "\"covered\"")).unwrap();
        let mut weights = Weights::hand(FeatureSet::File(file));
        for (index, &weight) in other_feature[0].weights.values().iter().enumerate() {
            weights.put(index, weight);
        }
        other_feature[0] = weights.into();
        assert_ne!(of_models(&other_feature), signature());
    }
}
