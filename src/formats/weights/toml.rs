//! A feature file as a player, with the starting weights that it gives.

use std::path::Path;

use super::Problem;
use super::single::Single;
use crate::eval::{FeatureFile, FeatureSet, Weights};

pub fn is_feature_file(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
}

pub(super) fn read(text: &str) -> Result<Single, Problem> {
    let file = FeatureFile::parse(text).map_err(|error| error.to_string())?;
    let weights = Weights::hand(FeatureSet::File(file));
    if weights
        .values()
        .iter()
        .all(|it| it.start == 0.0 && it.end == 0.0)
    {
        return Err(
            "a feature file can play only if it has [weights]; fit or tune it first".into(),
        );
    }
    Ok(Single {
        model: weights.into(),
        game_type: None,
        origin: None,
    })
}
