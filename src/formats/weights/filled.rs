//! Tuned values in the user's own template.

use std::collections::{HashMap, HashSet};

use super::{Tuned, Values};
use crate::formats::template::{self, PARAMS};

#[derive(Debug, thiserror::Error)]
pub enum FillError {
    #[error("a template cannot hold a network")]
    Network,
    #[error("it has no placeholder for any of the values, such as {{{0}}}")]
    NoPlaceholder(String),
    #[error("{0} changes over the game, so write {{{0}.start}} and {{{0}.end}}")]
    TwoValues(String),
}

pub struct Filled {
    pub text: String,
    /// Names in braces that stand for no value, and so are still there.
    pub unknown: Vec<String>,
}

impl Tuned {
    /// An engine's values have their own names, and `{params}` stands for all of them. A weight
    /// is `{NAME.start}` and `{NAME.end}`, or `{NAME}` if those are the same.
    pub fn fill(&self, text: &str) -> Result<Filled, FillError> {
        let (mut values, mut have_two) = (Vec::new(), HashSet::new());
        match &self.values {
            Values::Options(options) => {
                values.push((PARAMS.to_owned(), options.params.clone()));
                values.extend(options.values.iter().cloned());
            }
            Values::Model(model) if model.network.is_some() => return Err(FillError::Network),
            Values::Model(model) => {
                for (feature, weight) in model.weights.iter() {
                    let name = &feature.name;
                    values.push((format!("{name}.start"), weight.start.to_string()));
                    values.push((format!("{name}.end"), weight.end.to_string()));
                    if weight.start == weight.end {
                        values.push((name.to_string(), weight.start.to_string()));
                    } else {
                        have_two.insert(name.to_string());
                    }
                }
            }
        }
        let example = values
            .first()
            .map(|value| value.0.clone())
            .unwrap_or_default();
        let values: HashMap<String, String> = values.into_iter().collect();
        let (known, unknown): (Vec<&str>, Vec<&str>) =
            template::placeholders(text).partition(|name| values.contains_key(*name));
        if let Some(name) = unknown.iter().find(|name| have_two.contains(**name)) {
            return Err(FillError::TwoValues((*name).to_owned()));
        }
        if known.is_empty() {
            return Err(FillError::NoPlaceholder(example));
        }
        Ok(Filled {
            text: template::fill(text, |name| values.get(name)),
            unknown: unknown.into_iter().map(str::to_owned).collect(),
        })
    }
}
