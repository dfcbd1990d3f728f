//! A feature file as it is written. Its JSON is a stored format, and what its id is taken from.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value as Json, json};

use super::{FileError, MOST_FILE_BYTES};
use crate::eval::{Feature, FeatureSet, LARGEST_WEIGHT, Weight};
use crate::hive::excerpt;

/// The group of the features that [`Document::base_for_mover`] adds.
pub const FOR_MOVER: &str = "base_for_mover";

pub type Conditions = BTreeMap<String, Json>;

#[derive(Clone, Default, Serialize)]
pub struct Document {
    /// A built-in set.
    #[serde(skip_serializing_if = "is_default")]
    pub base: Option<FeatureSet>,
    /// Whether each feature of the base gets a second weight, for the player to move alone.
    #[serde(skip_serializing_if = "is_default")]
    pub base_for_mover: bool,
    /// The names of the only features that the set has.
    #[serde(skip_serializing_if = "is_default")]
    pub keep: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub feature: Vec<Entry>,
    /// The start and the end of starting weights, by name.
    #[serde(skip_serializing_if = "is_default")]
    pub weights: BTreeMap<String, [f64; 2]>,
}

/// The same, before its parts are checked.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    base: Option<String>,
    base_for_mover: bool,
    keep: Option<Vec<String>>,
    feature: Vec<Json>,
    weights: Map<String, Json>,
}

/// One `[[feature]]`, which gives one feature or a table of them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub meaning: Option<String>,
    pub count: Counted,
    #[serde(default, skip_serializing_if = "is_default")]
    pub require: Conditions,
    #[serde(default, skip_serializing_if = "is_default")]
    pub avoid: Conditions,
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Conditions,
    #[serde(default, skip_serializing_if = "is_default")]
    pub unless: Conditions,
    #[serde(default, deserialize_with = "one_or_more")]
    #[serde(skip_serializing_if = "is_default")]
    pub by: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub sum: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub most: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub separate: bool,
    #[serde(default, deserialize_with = "number")]
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Counted {
    Pieces,
    Cells,
    Pairs,
}

impl TryFrom<String> for Counted {
    type Error = String;

    fn try_from(text: String) -> Result<Counted, String> {
        match text.trim().to_lowercase().as_str() {
            "pieces" => Ok(Counted::Pieces),
            "cells" => Ok(Counted::Cells),
            "pairs" => Ok(Counted::Pairs),
            _ => Err(format!(
                "{:?} is not pieces, cells or pairs",
                excerpt(&text)
            )),
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one_or_more<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a name or a list of names")]
    enum Names {
        One(String),
        More(Vec<String>),
    }
    Ok(match Names::deserialize(deserializer)? {
        Names::One(name) => vec![name],
        Names::More(names) => names,
    })
}

/// TOML's `nan` and `inf` arrive as null, which must not pass for a key that was left out.
fn number<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    f64::deserialize(deserializer).map(Some)
}

/// Reads TOML or JSON.
pub fn to_json(text: &str) -> Result<Json, FileError> {
    if text.len() > MOST_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text)
            .map_err(|error| FileError::Syntax(format!("not JSON: {error}")));
    }
    toml::from_str(text).map_err(|error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.unwrap_or_default().matches('\n').count() + 1;
        FileError::Syntax(format!("not TOML: {} (line {line})", error.message()))
    })
}

fn read<T: DeserializeOwned>(json: &Json) -> Result<T, String> {
    // Serde would also take a list, as the fields in order.
    if !json.is_object() {
        return Err("expected a table".to_owned());
    }
    serde_path_to_error::deserialize(json).map_err(|error| error.to_string())
}

impl Document {
    pub fn of_base(base: FeatureSet) -> Document {
        Document {
            base: Some(base),
            ..Document::default()
        }
    }

    pub fn from_json(json: Json) -> Result<Document, FileError> {
        if json["feature"].is_object() {
            let cause = "write [[feature]], with two brackets, above each feature";
            return Err(FileError::of_key("feature", cause));
        }
        let written: Written = read(&json).map_err(FileError::Syntax)?;
        let base = written.base.map(|name| {
            let unknown = || FileError::of_key("base", FileError::NoSuchSet(excerpt(&name)));
            FeatureSet::named(&name).ok_or_else(unknown)
        });
        let entry = |(index, json): (usize, &Json)| {
            read(json).map_err(|cause| FileError::Feature {
                name: match json["name"].as_str() {
                    Some(name) => excerpt(name),
                    None => format!("number {}", index + 1),
                },
                cause,
            })
        };
        let entries = written.feature.iter().enumerate().map(entry);
        let mut document = Document {
            base: base.transpose()?,
            base_for_mover: written.base_for_mover,
            keep: written.keep,
            feature: entries.collect::<Result<_, _>>()?,
            weights: BTreeMap::new(),
        };
        for (name, value) in &written.weights {
            document.add_weights(name, value)?;
        }
        Ok(document)
    }

    /// TOML reads a name with dots and without quotes as tables within tables.
    fn add_weights(&mut self, name: &str, value: &Json) -> Result<(), FileError> {
        let fault = |cause| FileError::of_key(&format!("weights.{}", excerpt(name)), cause);
        let weight = match value {
            Json::Object(inner) => {
                let mut inner = inner.iter();
                return inner.try_for_each(|(rest, feature)| {
                    self.add_weights(&format!("{name}.{rest}"), feature)
                });
            }
            Json::Array(_) => <[f64; 2]>::deserialize(value).ok(),
            _ => value.as_f64().map(|both| [both; 2]),
        };
        let weight = weight.filter(|both| both.iter().all(|value| value.abs() <= LARGEST_WEIGHT));
        let weight = weight.ok_or_else(|| fault("expected a number, or [start, end]"))?;
        match self.weights.insert(name.to_owned(), weight) {
            Some(_) => Err(fault("it is given twice")),
            None => Ok(()),
        }
    }

    /// Leaves out all that the `chosen` features do not need.
    pub fn keeping(mut self, chosen: &[(&Feature, Weight)]) -> Document {
        let features = || chosen.iter().map(|&(feature, _)| feature);
        let has_group = |group: &str| features().any(|feature| feature.group == group);
        self.feature.retain(|entry| has_group(&entry.name));
        let weight = |(feature, weight): &(&Feature, Weight)| {
            (feature.name.clone(), [weight.start, weight.end])
        };
        Document {
            base: self.base.filter(|_| !features().all(Feature::is_declared)),
            base_for_mover: has_group(FOR_MOVER),
            keep: Some(features().map(|feature| feature.name.clone()).collect()),
            feature: self.feature,
            weights: chosen.iter().map(weight).collect(),
        }
    }

    pub fn to_toml(&self) -> String {
        let line = |key: &str, value: &Json| {
            let value = toml::Value::try_from(value).expect("a compiled file has no null");
            format!("{key} = {value}\n")
        };
        let mut text = String::new();
        text.extend(self.base.as_ref().map(|base| line("base", &json!(base))));
        text.extend(self.base_for_mover.then(|| line(FOR_MOVER, &json!(true))));
        if let Some(keep) = &self.keep {
            let names = keep.iter().map(|name| format!("    {},\n", json!(name)));
            text += &format!("keep = [\n{}]\n", String::from_iter(names));
        }
        for entry in &self.feature {
            text += "\n[[feature]]\n";
            let entry = json!(entry);
            let fields = entry.as_object().into_iter().flatten();
            text.extend(fields.map(|(key, value)| line(key, value)));
        }
        if !self.weights.is_empty() {
            text += "\n[weights]\n";
            let weights = self.weights.iter();
            text.extend(
                weights.map(|(name, feature)| line(&json!(name).to_string(), &json!(feature))),
            );
        }
        text
    }
}
