//! Moves weights from one feature set to another, by the names of the features.

use crate::eval::{FeatureSet, Model, Weights};

#[derive(Debug, thiserror::Error)]
#[error(
    "{from} weights cannot be converted to the {to} set, which has no feature {feature} ({meaning})"
)]
pub struct ConvertError {
    from: FeatureSet,
    to: FeatureSet,
    feature: &'static str,
    meaning: &'static str,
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
    match (&model.network, set) {
        (None, _) => Ok(convert(&model.weights, set)?.into()),
        (Some(_), FeatureSet::Network) => Ok(model.clone()),
        (Some(_), _) => Err(ConvertModelError::Network(set)),
    }
}

/// The result scores every position as `weights` does.
pub fn convert(weights: &Weights, set: FeatureSet) -> Result<Weights, ConvertError> {
    let mut converted = Weights::zero(set);
    for (feature, weight) in weights.iter() {
        if let Some(index) = set.find(&feature.name) {
            converted.put(index, weight);
        } else if weight.start != 0.0 || weight.end != 0.0 {
            return Err(ConvertError {
                from: weights.set(),
                to: set,
                feature: &feature.name,
                meaning: &feature.meaning,
            });
        }
    }
    Ok(converted)
}
