//! What tuning gives, ready to be written in any format that can hold it.

use std::path::Path;

use super::export::{Export, ExportError, FORMATS, Format, Provenance};
use super::options::OptionValues;
use crate::eval::Weights;
use crate::formats::atomic;
use crate::hive::GameType;

pub struct Tuned {
    pub name: String,
    pub values: Values,
    pub game_type: GameType,
    pub provenance: Provenance,
}

pub enum Values {
    Weights(Weights),
    Options(OptionValues),
}

impl Values {
    /// The names of the formats that can hold them.
    pub fn formats(&self) -> Vec<&'static str> {
        let holds = |format: &&Format| match self {
            Self::Weights(weights) => format.can_hold(weights),
            Self::Options(_) => format.write_options.is_some(),
        };
        FORMATS.iter().filter(holds).map(|it| it.name).collect()
    }
}

impl Tuned {
    pub fn write(&self, format: &Format) -> Result<String, ExportError> {
        match (&self.values, format.write_options) {
            (Values::Weights(weights), _) => format.write(&self.export(weights)),
            (Values::Options(options), Some(write)) => Ok(write(&self.export(options))),
            (values, None) => Err(ExportError::NotForOptions {
                format: format.name,
                fitting: values.formats().join(" or "),
            }),
        }
    }

    /// Writes the file atomically.
    pub fn replace(&self, format: &Format, path: &Path) -> Result<(), ExportError> {
        Ok(atomic::write(path, self.write(format)?)?)
    }

    /// Like [`replace`](Self::replace), but a format that holds several game types keeps
    /// the others that the file has.
    pub fn save(&self, format: &Format, path: &Path) -> Result<(), ExportError> {
        match &self.values {
            Values::Weights(weights) => format.save(&self.export(weights), path),
            Values::Options(_) => self.replace(format, path),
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
