//! From a model to the parameters that are fitted, and back.

use std::sync::Arc;

use rand::RngExt;

use super::parameters::Parameters;
use crate::eval::{FeatureSet, Margins, Model, Network, Policy, Weights};
use crate::hive::{GameType, INPUTS};
use crate::seed::Stream;
use crate::stats::ELO_PER_LOGIT;

/// A new unit's hidden weights are drawn from this far either side of 0.
const FIRST_HIDDEN: f32 = 0.02;
/// It is then partly on in most positions, so that it can learn from them.
const FIRST_BIAS: f32 = 0.4;

/// `elo_per_unit` is what 1 of the model's score is worth. Units are added up to `units`.
/// They begin with no output, so the model scores as it did.
pub fn parameters_of(
    model: &Model,
    game_type: GameType,
    elo_per_unit: f64,
    units: usize,
    random: &mut Stream,
) -> Parameters<f32> {
    let logits = elo_per_unit / ELO_PER_LOGIT;
    let mut parameters = Parameters {
        linear: middles_and_tilts(model.weights.genes(game_type).as_chunks().0, logits),
        outputs: vec![0.0; 4 * units],
        biases: vec![FIRST_BIAS; units],
        hidden: (0..2 * units * INPUTS)
            .map(|_| random.random_range(-FIRST_HIDDEN..FIRST_HIDDEN))
            .collect::<Vec<_>>(),
    };
    if let Some(network) = &model.network {
        // Inputs that it lacks begin with no effect on its units.
        let mut hidden = network.hidden().to_vec();
        hidden.resize(2 * network.units() * INPUTS, 0);
        let fraction = |&weight: &i16| f32::from(weight) / Network::ONE as f32;
        let outputs: Vec<_> = network
            .outputs()
            .map(|output| [output.start, output.end])
            .collect();
        for (known, all) in [
            (middles_and_tilts(&outputs, logits), &mut parameters.outputs),
            (
                network.biases().iter().map(fraction).collect(),
                &mut parameters.biases,
            ),
            (
                hidden.iter().map(fraction).collect(),
                &mut parameters.hidden,
            ),
        ] {
            for (known, all) in known.chunks(network.units()).zip(all.chunks_mut(units)) {
                all[..known.len()].copy_from_slice(known);
            }
        }
    }
    parameters
}

/// The model in Elo. Its network has learnt from so many `games`.
pub fn model_of(
    parameters: &Parameters<f32>,
    set: FeatureSet,
    game_type: GameType,
    policy: Option<Policy>,
    games: u64,
) -> Model {
    let genes: Vec<_> = starts_and_ends(&parameters.linear)
        .flatten()
        .map(f64::from)
        .collect();
    let fixed = |&weight: &f32| (weight * Network::ONE as f32).round() as i16;
    let network = (!parameters.biases.is_empty()).then(|| {
        let hidden = parameters.hidden.iter().map(fixed).collect();
        let biases = parameters.biases.iter().map(fixed).collect();
        let outputs = starts_and_ends(&parameters.outputs).collect();
        Network::new(hidden, biases, outputs, policy, games)
            .expect("the descent keeps weights in range")
    });
    Model {
        weights: Weights::from_genes(set, game_type, &genes),
        network: network.map(Arc::new),
        margins: Margins::DEFAULT,
    }
}

fn middles_and_tilts(weights: &[[f64; 2]], factor: f64) -> Vec<f32> {
    let middles = weights.iter().map(|[start, end]| start / 2.0 + end / 2.0);
    let tilts = weights.iter().map(|[start, end]| start / 2.0 - end / 2.0);
    let all = middles.chain(tilts);
    all.map(|weight| (weight * factor).clamp(-25.0, 25.0) as f32)
        .collect()
}

fn starts_and_ends(weights: &[f32]) -> impl Iterator<Item = [f32; 2]> {
    let (middles, tilts) = weights.split_at(weights.len() / 2);
    let both = middles.iter().zip(tilts);
    both.map(|(middle, tilt)| {
        [middle + tilt, middle - tilt].map(|logits| logits * ELO_PER_LOGIT as f32)
    })
}
