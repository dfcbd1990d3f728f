//! Our own weights file.

use std::{fmt, sync::Arc};

use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_json::json;
use serde_json::value::RawValue;

use super::Problem;
use super::export::{Export, ExportError};
use super::names::{self, Collector};
use super::network::Encoded;
use super::single::Single;
use crate::eval::{FeatureSet, Margins, Model, Network};
use crate::formats::text::excerpt;

/// A file with a network has a version of its own, so that linear files stay readable by all.
const LINEAR_VERSION: f64 = 1.0;
const NETWORK_VERSION: f64 = 2.0;
/// So has one that carries a feature file or search margins, with or without a network.
const EXTENDED_VERSION: f64 = 3.0;

#[derive(Deserialize)]
struct Versioned {
    format: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "format")]
    _format: Option<f64>,
    features: Option<serde_json::Value>,
    game_type: Option<String>,
    weights: Entries,
    #[serde(default)]
    margins: Margins,
    network: Option<Encoded>,
    /// It may hold anything.
    provenance: Option<Box<RawValue>>,
}

/// The part of a provenance that says where the weights are from.
#[derive(Deserialize)]
struct Origin {
    run: String,
    run_id: i64,
    generation: u32,
}

impl Origin {
    fn in_words(provenance: &RawValue) -> Option<String> {
        let Self {
            run,
            run_id,
            generation,
        } = serde_json::from_str(provenance.get()).ok()?;
        Some(format!(
            "generation {generation} of run {run_id} \"{}\"",
            excerpt(&run)
        ))
    }
}

/// A list rather than a map, so that a repeated key is noticed.
struct Entries(Vec<(String, Phases)>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, remote = "Self")]
struct Phases {
    start: f64,
    end: f64,
}

pub(super) fn read(text: &str) -> Result<Single, Problem> {
    // A later format may have other fields, so the version is looked at first.
    let version = serde_json::from_str(text).map_or(None, |file: Versioned| file.format);
    let known = [LINEAR_VERSION, NETWORK_VERSION, EXTENDED_VERSION];
    if let Some(version) = version.filter(|version| !known.contains(version)) {
        return Err(format!(
            "format is {version}, but this version of hivetune reads formats {LINEAR_VERSION} to {EXTENDED_VERSION}"
        ));
    }
    let document = parse(text)?;
    let Entries(entries) = &document.weights;
    let set = match &document.features {
        Some(set) => FeatureSet::deserialize(set).map_err(|error| format!("features: {error}"))?,
        None if document.network.is_some() => FeatureSet::Network,
        None => names::infer_set(entries.iter().map(|(name, _)| name.trim())),
    };
    let game_type = (document
        .game_type
        .map(|name| name.trim().parse())
        .transpose())
    .map_err(|error| format!("game_type: {error}"))?;
    let mut collector = Collector::new(set);
    for (name, phases) in entries {
        collector.add(name.trim(), phases.start, phases.end)?;
    }
    let network = match (&document.network, set.has_network()) {
        (Some(network), true) => Some(Arc::new(network.decode()?)),
        (Some(_), false) => return Err(format!("features is {set}, but the file has a network")),
        (None, true) => return Err(format!("features is {set}, but there is no network")),
        (None, false) => None,
    };
    Ok(Single {
        origin: document.provenance.as_deref().and_then(Origin::in_words),
        model: Model {
            weights: collector.weights,
            network,
            margins: document.margins,
        },
        game_type,
    })
}

fn parse(text: &str) -> Result<Document, Problem> {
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
            "." | "?" => cause,
            _ => format!("{path}: {cause}"),
        }
    })?;
    json.end().map_err(|error| error.to_string())?;
    Ok(value)
}

pub(super) fn write(export: &Export) -> Result<String, ExportError> {
    Ok(document(export, None, Margins::DEFAULT))
}

pub(super) fn write_model(export: &Export<Model>) -> String {
    let linear = Export {
        name: export.name,
        values: &export.values.weights,
        game_type: export.game_type,
        provenance: export.provenance,
    };
    document(
        &linear,
        export.values.network.as_deref(),
        export.values.margins,
    )
}

fn document(export: &Export, network: Option<&Network>, margins: Margins) -> String {
    let indented = |value: serde_json::Value| format!("{value:#}").replace('\n', "\n  ");
    // The network comes last, so that the start of the file can be read.
    let (version, set, network) = match network {
        Some(network) => {
            let network = indented(json!(Encoded::of(network)));
            (
                NETWORK_VERSION,
                export.values.set().with_network(),
                format!(",\n  \"network\": {network}"),
            )
        }
        None => (LINEAR_VERSION, export.values.set(), String::new()),
    };
    let is_extended = set.file().is_some() || !margins.is_default();
    let version = if is_extended {
        EXTENDED_VERSION
    } else {
        version
    };
    let margins = match margins.is_default() {
        true => String::new(),
        false => format!("\n  \"margins\": {},", indented(json!(margins))),
    };
    let set = indented(json!(set));
    let entries: Vec<String> = export
        .entries()
        .map(|(feature, weight)| {
            let (name, start, end) = (json!(feature.name), json!(weight.start), json!(weight.end));
            format!("    {name}: {{\"start\": {start}, \"end\": {end}}}")
        })
        .collect();
    let provenance = indented(export.provenance.to_json());
    format!(
        r#"{{
  "format": {version},
  "features": {set},
  "game_type": "{game_type}",
  "weights": {{
{entries}
  }},{margins}
  "provenance": {provenance}{network}
}}
"#,
        game_type = export.game_type,
        entries = entries.join(",\n"),
    )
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
