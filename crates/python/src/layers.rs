//! A network's layers as arrays of floats, in which a unit is fully on at a sum of 1.

use std::sync::Arc;

use hivetune_core::eval::{FeatureSet, LARGEST_WEIGHT, Model, Network, Policy, Weights};
use hivetune_core::hive::{FIRST_INPUTS, GameType, INPUTS};
use numpy::{AllowTypeChange, PyArrayLikeDyn};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::encoding::array;
use crate::errors::value_error;

const ONE: f64 = Network::ONE as f64;

pub type Floats<'py> = PyArrayLikeDyn<'py, f64, AllowTypeChange>;

pub struct Layers<'py> {
    pub hidden: Floats<'py>,
    pub biases: Floats<'py>,
    pub outputs: Floats<'py>,
    pub linear: Option<Floats<'py>>,
}

pub fn network_of(model: &Model) -> PyResult<&Network> {
    let network = model.network.as_deref();
    network.ok_or_else(|| value_error("this model has no network; `weights` has all of it"))
}

pub fn to_arrays<'py>(
    py: Python<'py>,
    model: &Model,
    game_type: GameType,
) -> PyResult<Bound<'py, PyDict>> {
    let network = network_of(model)?;
    let units = network.units();
    let floats = |fixed: &[i16]| -> Vec<f32> {
        let scale = |&weight: &i16| f32::from(weight) / ONE as f32;
        fixed.iter().map(scale).collect()
    };
    let outputs = network.outputs();
    let outputs = outputs.flat_map(|weight| [weight.start as f32, weight.end as f32]);
    let linear = model.weights.genes(game_type);
    let features = linear.len() / 2;

    let layers = PyDict::new(py);
    // A network of the first version lacks the later inputs.
    let mut hidden = floats(network.hidden());
    hidden.resize(2 * INPUTS * units, 0.0);
    layers.set_item("hidden", array(py, hidden, &[INPUTS, 2, units])?)?;
    layers.set_item("biases", array(py, floats(network.biases()), &[units])?)?;
    layers.set_item("outputs", array(py, outputs.collect(), &[2, units, 2])?)?;
    layers.set_item("linear", array(py, linear, &[features, 2])?)?;
    Ok(layers)
}

impl Layers<'_> {
    /// With the linear weights in `set`. `games` is how many the network has learnt from.
    pub fn to_model(
        &self,
        set: FeatureSet,
        game_type: GameType,
        policy: Option<Policy>,
        games: u64,
    ) -> PyResult<Model> {
        let units = self.biases.as_array().len();
        if !Network::SIZES.contains(&units) {
            let sizes = "a network has 16, 32, 64 or 128 units";
            return Err(value_error(format!(
                "there are {units} biases, and {sizes}"
            )));
        }
        let mut hidden = fixed_point(
            "hidden",
            &self.hidden,
            &[INPUTS, 2, units],
            Network::MOST_HIDDEN,
        )?;
        // Inputs that change nothing would only slow the search.
        let first_weights = 2 * FIRST_INPUTS * units;
        if hidden[first_weights..].iter().all(|&weight| weight == 0) {
            hidden.truncate(first_weights);
        }
        let biases = fixed_point("biases", &self.biases, &[units], i16::MAX)?;
        let outputs = checked(
            "outputs",
            &self.outputs,
            &[2, units, 2],
            Network::MOST_OUTPUT.into(),
        )?;
        let pairs = outputs.as_chunks().0.iter();
        let outputs = pairs
            .map(|&[start, end]| [start as f32, end as f32])
            .collect();
        let network = Network::new(hidden, biases, outputs, policy, games).map_err(value_error)?;

        let weights = match &self.linear {
            Some(linear) => {
                let shape = [set.features_of(game_type).count(), 2];
                Weights::from_genes(
                    set,
                    game_type,
                    &checked("linear", linear, &shape, LARGEST_WEIGHT)?,
                )
            }
            None => Weights::zero(set),
        };
        Ok(Model {
            network: Some(Arc::new(network)),
            ..weights.into()
        })
    }
}

/// The items in row-major order, if the shape is right and none is further than `most` from 0.
fn checked(name: &str, floats: &Floats, shape: &[usize], most: f64) -> PyResult<Vec<f64>> {
    let array = floats.as_array();
    if array.shape() != shape {
        let (expected, found) = (as_tuple(shape), as_tuple(array.shape()));
        return Err(value_error(format!(
            "{name} must have the shape {expected}, not {found}"
        )));
    }
    if let Some(weight) = array
        .iter()
        .find(|weight| !(-most..=most).contains(*weight))
    {
        return Err(value_error(format!(
            "{name} has {weight:?}, which is outside ±{most:?}"
        )));
    }
    Ok(array.iter().copied().collect())
}

fn fixed_point(name: &str, floats: &Floats, shape: &[usize], most: i16) -> PyResult<Vec<i16>> {
    let weights = checked(name, floats, shape, f64::from(most) / ONE)?;
    Ok(weights
        .iter()
        .map(|weight| (weight * ONE).round() as i16)
        .collect())
}

fn as_tuple(shape: &[usize]) -> String {
    let sizes: Vec<String> = shape.iter().map(usize::to_string).collect();
    format!("({})", sizes.join(", "))
}
