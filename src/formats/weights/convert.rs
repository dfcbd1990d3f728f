//! Moves weights from one feature set to another, by the names of the features.

use crate::eval::{FeatureSet, Model, Weights};

#[derive(Debug, thiserror::Error)]
#[error(
    "{from} weights cannot be converted to the {to} set, which has no feature {feature} ({meaning})"
)]
pub struct ConvertError {
    from: FeatureSet,
    to: FeatureSet,
    feature: String,
    meaning: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ConvertModelError {
    #[error(transparent)]
    Weights(#[from] ConvertError),
    #[error("a network cannot be converted to the linear {0} set")]
    Network(FeatureSet),
}

/// Linear weights stay linear in the `network` set.
pub fn convert_model(model: &Model, set: FeatureSet) -> Result<Model, ConvertModelError> {
    if model.network.is_some() && !set.has_network() {
        return Err(ConvertModelError::Network(set));
    }
    Ok(Model {
        weights: convert(&model.weights, set)?,
        ..model.clone()
    })
}

/// The result scores every position as `weights` does, except that a feature file decides what
/// its own names mean. So weights carry over to a file that has been edited.
pub fn convert(weights: &Weights, set: FeatureSet) -> Result<Weights, ConvertError> {
    let mut converted = Weights::zero(set.clone());
    for (feature, weight) in weights.iter() {
        let can_be_there = set.file().is_some() || !feature.is_declared();
        if let Some(index) = set.find(&feature.name).filter(|_| can_be_there) {
            converted.put(index, weight);
        } else if weight.start != 0.0 || weight.end != 0.0 {
            return Err(ConvertError {
                from: weights.set(),
                to: set,
                feature: feature.name.clone(),
                meaning: feature.meaning.clone(),
            });
        }
    }
    Ok(converted)
}
