//! From the patterns of `[weights]` to frozen and bounded genes.

use crate::{
    eval::{Feature, FeatureSet},
    evolve::Gene,
    formats::text::excerpt,
    hive::GameType,
    run::config::{Bounds, ConfigError, WeightsConfig},
};

const MOST_PATTERNS: usize = 1000;

/// Two genes for each feature: its start and its end.
pub fn genes(
    config: &WeightsConfig,
    set: FeatureSet,
    game_type: GameType,
) -> Result<Vec<Gene>, ConfigError> {
    if config.tune.len() + config.freeze.len() + config.bounds.len() > MOST_PATTERNS {
        let message = format!("more than {MOST_PATTERNS} patterns");
        return Err(ConfigError::new("weights", message));
    }
    let features: Vec<_> = set.features_of(game_type).collect();
    let find = |key: &str, pattern: &str| {
        let places = matching(&features, pattern);
        if !places.is_empty() {
            return Ok(places);
        }
        let pattern = excerpt(pattern);
        let nearest = crate::eval::nearest_name(features.iter().copied(), &pattern);
        let nearest = nearest.map_or("", |(_, name)| name);
        let message = format!(
            "`{pattern}` matches no {set} feature of {game_type}; the nearest name is {nearest}"
        );
        Err(ConfigError::new(format!("weights.{key}"), message))
    };

    let mut genes = vec![Gene::free(0.0); features.len()];
    for pattern in &config.tune {
        for place in find("tune", pattern)? {
            genes[place].scale = features[place].scale;
        }
    }
    for pattern in &config.freeze {
        for place in find("freeze", pattern)? {
            genes[place].scale = 0.0;
        }
    }
    for (pattern, &bounds) in &config.bounds {
        for place in find("bounds", pattern)? {
            narrow(&mut genes[place], bounds).map_err(|cause| {
                let message = format!("{}: {cause}", features[place].name);
                ConfigError::new("weights.bounds", message)
            })?;
        }
    }
    if genes.iter().all(|gene| gene.scale == 0.0) {
        return Err(ConfigError::new("weights", "no weight is left to tune"));
    }
    Ok(genes.into_iter().flat_map(|gene| [gene; 2]).collect())
}

/// Where several patterns bound a weight, all of them hold.
fn narrow(gene: &mut Gene, Bounds { low, high }: Bounds) -> Result<(), String> {
    if !low.iter().chain(&high).all(|bound| bound.is_finite()) {
        return Err("a bound must be a finite number; leave it out for none".to_owned());
    }
    gene.low = gene.low.into_iter().chain(low).reduce(f64::max);
    gene.high = gene.high.into_iter().chain(high).reduce(f64::min);
    match gene.low.zip(gene.high) {
        Some((low, high)) if low > high => Err(format!("low, {low}, is above high, {high}")),
        _ => Ok(()),
    }
}

fn matching(features: &[&Feature], pattern: &str) -> Vec<usize> {
    let pattern = wildmatch::WildMatch::new_case_insensitive(pattern.trim());
    (0..features.len())
        .filter(|&place| pattern.matches(&features[place].name))
        .collect::<Vec<_>>()
}
