//! Moves weights from one feature set to another, by the names of the features.

use crate::eval::{FeatureSet, Weights};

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
