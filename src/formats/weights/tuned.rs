//! What tuning gives, ready to be written in any format that can hold it.

use std::path::Path;

use serde_json::Value;

use super::MAX_WEIGHTS_BYTES;
use super::export::{Export, ExportError, Provenance};
use super::format::{FORMATS, Format};
use super::merge::{self, Fallback, Merged};
use super::options::OptionValues;
use crate::eval::{FeatureSet, Model, Weights};
use crate::formats::{atomic, text};
use crate::hive::GameType;

pub struct Tuned {
    pub name: String,
    pub values: Values,
    pub game_type: GameType,
    pub provenance: Provenance,
}

pub enum Values {
    Model(Model),
    Options(OptionValues),
}

impl Format {
    /// The individual that the file at `path`, which is in this format, says it holds for
    /// `game_type`.
    pub fn individual_in(&self, path: &Path, game_type: GameType) -> Option<i64> {
        let old = text_of(path)?;
        let provenance = match self.merge {
            Some(_) => merge::provenance(&old, game_type, game_type)?,
            None => serde_json::from_str::<Value>(&old)
                .ok()?
                .get("provenance")?
                .clone(),
        };
        provenance["individual"].as_i64()
    }

    /// The names of the formats that can hold every model of `set`.
    pub fn for_set(set: FeatureSet) -> Vec<&'static str> {
        names(|format| format.holds(set.clone()))
    }
}

fn text_of(path: &Path) -> Option<String> {
    let bytes = path
        .is_file()
        .then(|| text::read_bytes(path, MAX_WEIGHTS_BYTES))?;
    Some(text::decode(&bytes.ok()?))
}

/// A file's text without what changes as its player is measured, renamed or exported by another
/// version.
fn substance(text: &str) -> Value {
    if let Ok(Value::Object(mut document)) = serde_json::from_str(text) {
        for key in ["format", "provenance"] {
            document.remove(key);
        }
        return document.into();
    }
    let is_provenance = |line: &&str| line.trim_start().starts_with("<!-- hivetune, for ");
    text.lines().filter(|line| !is_provenance(line)).collect()
}

fn names(holds: impl Fn(&&Format) -> bool) -> Vec<&'static str> {
    FORMATS
        .iter()
        .filter(holds)
        .map(|format| format.name)
        .collect()
}

impl Values {
    /// The names of the formats that can hold them.
    pub fn formats(&self) -> Vec<&'static str> {
        match self {
            Self::Model(model) => Format::for_set(model.set()),
            Self::Options(_) => names(|format| format.write_options.is_some()),
        }
    }

    /// The weights, if `format` has room for nothing else that the model holds. A format that
    /// is read by another program has no use for our margins.
    fn linear(&self, format: &Format) -> Option<&Weights> {
        let Self::Model(model) = self else {
            return None;
        };
        let keeps_margins = format.write_model.is_some() && !model.margins.is_default();
        (model.network.is_none() && !keeps_margins).then_some(&model.weights)
    }
}

impl Tuned {
    pub fn write(&self, format: &Format) -> Result<String, ExportError> {
        if let Some(weights) = self.values.linear(format) {
            return format.write(&self.export(weights));
        }
        let (what, text) = match &self.values {
            Values::Model(model) => (
                "a network",
                format.write_model.map(|write| write(&self.export(model))),
            ),
            Values::Options(options) => (
                "an engine's options",
                format
                    .write_options
                    .map(|write| write(&self.export(options))),
            ),
        };
        text.ok_or_else(|| ExportError::CannotHold {
            format: format.name,
            what,
            fitting: self.values.formats().join(" or "),
        })
    }

    /// Writes the file atomically. A format that holds several game types keeps the others that
    /// the file has.
    pub fn save(&self, format: &Format, path: &Path) -> Result<(), ExportError> {
        match self.values.linear(format) {
            Some(weights) => format.save(&self.export(weights), path),
            None => Ok(atomic::write(path, self.write(format)?)?),
        }
    }

    /// What the file at `path` would hold after [`save`](Self::save), but with no copy left of
    /// the game type's earlier weights.
    pub fn contents_for(&self, format: &Format, path: &Path) -> Result<Merged, ExportError> {
        match self.values.linear(format) {
            Some(weights) => format.contents_for(&self.export(weights), path, Fallback::Renew),
            None => Ok(self.write(format)?.into()),
        }
    }

    /// Whether writing these values to `path` would change nothing but its provenance.
    pub fn is_in(&self, format: &Format, path: &Path) -> bool {
        let (Some(old), Ok(new)) = (text_of(path), self.contents_for(format, path)) else {
            return false;
        };
        substance(&old) == substance(&text::decode(&new.bytes))
    }

    fn export<'a, T>(&'a self, values: &'a T) -> Export<'a, T> {
        Export {
            name: &self.name,
            values,
            game_type: self.game_type,
            provenance: &self.provenance,
        }
    }
}
