//! The weights file's JSON.

use std::{fmt, sync::Arc};

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::names::{self, Collector};
use super::network::Encoded;
use super::{ModelFile, ModelFileError};
use crate::eval::{FeatureSet, Margins, Model, Network};
use crate::hive::{FIRST_INPUTS, GameType, excerpt};

/// Each version has only added keys, so one reader takes them all.
pub(super) const VERSION: u32 = 4;
/// A model is written as this version if it can be, so that earlier programs read it too.
const VERSION_WITHOUT_POLICY: u32 = 3;

#[derive(Deserialize)]
struct Versioned {
    format: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "format")]
    _format: Option<f64>,
    features: Option<Value>,
    game_type: Option<String>,
    weights: Entries,
    #[serde(default)]
    margins: Margins,
    network: Option<Encoded>,
    /// It may hold anything.
    provenance: Option<Box<RawValue>>,
}

/// A list rather than a map, so that a repeated key is noticed.
struct Entries(Vec<(String, Phases)>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
struct Phases {
    start: f64,
    end: f64,
}

pub(super) fn read(text: &str) -> Result<ModelFile, ModelFileError> {
    // A later format may have other fields, so the version is looked at first.
    let version = serde_json::from_str(text).map_or(None, |file: Versioned| file.format);
    if let Some(version) = version
        && !(1..=VERSION).any(|known| f64::from(known) == version)
    {
        return Err(ModelFileError::Version(version));
    }
    let document = parse(text)?;
    let Entries(entries) = &document.weights;
    let set = match &document.features {
        Some(set) => FeatureSet::deserialize(set).map_err(|error| syntax("features", error))?,
        None if document.network.is_some() => FeatureSet::Network,
        None => names::infer_set(entries.iter().map(|(name, _)| name.trim())),
    };
    let game_type = document.game_type.map(|name| name.trim().parse());
    let game_type = game_type.transpose().map_err(ModelFileError::GameType)?;
    let mut collector = Collector::new(set.clone());
    for (name, phases) in entries {
        collector.add(name.trim(), phases.start, phases.end)?;
    }
    let network = match (&document.network, set.has_network()) {
        (Some(network), true) => Some(Arc::new(network.decode()?)),
        (Some(_), false) => return Err(ModelFileError::UnexpectedNetwork(set)),
        (None, true) => return Err(ModelFileError::MissingNetwork(set)),
        (None, false) => None,
    };
    let provenance = document
        .provenance
        .and_then(|raw| serde_json::from_str(raw.get()).ok());
    Ok(ModelFile {
        model: Model {
            weights: collector.weights,
            network,
            margins: document.margins,
        },
        game_type,
        provenance: provenance.unwrap_or_default(),
    })
}

fn syntax(field: &str, cause: impl ToString) -> ModelFileError {
    ModelFileError::Syntax {
        field: field.to_owned(),
        cause: cause.to_string(),
    }
}

fn parse(text: &str) -> Result<Document, ModelFileError> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let path = excerpt(&error.path().to_string());
        let error = error.into_inner();
        // Python writes NaN and Infinity, which the parser only calls unexpected.
        let line = text.lines().nth(error.line().saturating_sub(1));
        let found = line.and_then(|line| line.get(error.column().saturating_sub(1)..));
        let cause = match found {
            Some(found) if error.is_syntax() => format!("{error}, found {}", excerpt(found)),
            _ => error.to_string(),
        };
        match path.as_str() {
            "." | "?" => syntax("", cause),
            field => syntax(field, cause),
        }
    })?;
    json.end().map_err(|error| syntax("", error))?;
    Ok(value)
}

/// The latest has a network's later inputs, its policy, and the margins that go with a policy.
fn version(model: &Model) -> u32 {
    let is_new = |network: &Network| network.inputs() > FIRST_INPUTS || network.policy().is_some();
    if model.network.as_deref().is_some_and(is_new) || !model.margins.is_default() {
        VERSION
    } else {
        VERSION_WITHOUT_POLICY
    }
}

/// A weight has one line, and the network comes last, so that people can read the file.
pub(super) fn write(file: &ModelFile) -> String {
    let model = &file.model;
    let indented = |value: Value| format!("{value:#}").replace('\n', "\n  ");
    let weights: Vec<String> = model
        .weights
        .applying_to(file.game_type.unwrap_or(GameType::MLP))
        .map(|(feature, weight)| {
            let (name, start, end) = (json!(feature.name), json!(weight.start), json!(weight.end));
            format!("    {name}: {{\"start\": {start}, \"end\": {end}}}")
        })
        .collect();
    let mut fields = vec![
        ("format", version(model).to_string()),
        ("features", indented(json!(model.set()))),
    ];
    if let Some(game_type) = file.game_type {
        fields.push(("game_type", json!(game_type).to_string()));
    }
    fields.push(("weights", format!("{{\n{}\n  }}", weights.join(",\n"))));
    if !model.margins.is_default() {
        fields.push(("margins", indented(json!(model.margins))));
    }
    if !file.provenance.is_null() {
        fields.push(("provenance", indented(file.provenance.clone())));
    }
    if let Some(network) = &model.network {
        fields.push(("network", indented(json!(Encoded::of(network)))));
    }
    let lines: Vec<String> = fields
        .iter()
        .map(|(key, value)| format!("  \"{key}\": {value}"))
        .collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object of weights by feature name")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(name) = map.next_key()? {
            self.0.push((name, map.next_value()?));
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Phases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NumberOrPhases)
    }
}

struct NumberOrPhases;

impl<'de> Visitor<'de> for NumberOrPhases {
    type Value = Phases;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, or an object with start and end")
    }

    fn visit_f64<E: de::Error>(self, both: f64) -> Result<Phases, E> {
        Ok(Phases {
            start: both,
            end: both,
        })
    }

    fn visit_i64<E: de::Error>(self, both: i64) -> Result<Phases, E> {
        self.visit_f64(both as f64)
    }

    fn visit_u64<E: de::Error>(self, both: u64) -> Result<Phases, E> {
        self.visit_f64(both as f64)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Phases, A::Error> {
        // The inherent function that `remote = "Self"` derives, not the trait's.
        Phases::deserialize(de::value::MapAccessDeserializer::new(map))
    }
}
