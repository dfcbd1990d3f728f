//! What tuning gives, ready to be written in any format that can hold it.

use std::path::Path;

use super::export::{Export, ExportError, Provenance};
use super::format::{FORMATS, Format};
use super::options::OptionValues;
use crate::eval::{FeatureSet, Model, Weights};
use crate::formats::atomic;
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
    /// The names of the formats that can hold every model of `set`.
    pub fn for_set(set: FeatureSet) -> Vec<&'static str> {
        names(|format| format.holds(set.clone()))
    }
}

fn names(holds: impl Fn(&&Format) -> bool) -> Vec<&'static str> {
    FORMATS.iter().filter(holds).map(|it| it.name).collect()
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

    /// Writes the file atomically.
    pub fn replace(&self, format: &Format, path: &Path) -> Result<(), ExportError> {
        Ok(atomic::write(path, self.write(format)?)?)
    }

    /// Like [`replace`](Self::replace), but a format that holds several game types keeps
    /// the others that the file has.
    pub fn save(&self, format: &Format, path: &Path) -> Result<(), ExportError> {
        match self.values.linear(format) {
            Some(weights) => format.save(&self.export(weights), path),
            None => self.replace(format, path),
        }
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
