//! What the user wrote, and the one function that resolves it to a run's settings.

use std::{collections::BTreeMap, path::Path};

use serde_json::{Map, Value, json};
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::{ConfigError, RunConfig, typed::typed};
use crate::{
    arena::Search,
    formats::{feature_file, text::excerpt},
    run::subject,
};

/// A run file, in which every key may be missing.
#[derive(Clone, Debug)]
pub struct RunFile {
    /// Always an object.
    written: Value,
    /// The line of each key, for a file in TOML.
    lines: BTreeMap<String, usize>,
}

impl Default for RunFile {
    fn default() -> Self {
        Self {
            written: json!({}),
            lines: BTreeMap::new(),
        }
    }
}

impl RunFile {
    pub fn from_json(bytes: &[u8]) -> Result<Self, ConfigError> {
        let written: Value =
            serde_json::from_slice(bytes).map_err(|error| ConfigError::new("", error))?;
        if !written.is_object() {
            return Err(ConfigError::new("", "the settings must be a JSON object"));
        }
        Ok(Self {
            written,
            ..Self::default()
        })
    }

    /// It reads no file, so `features` cannot be a path.
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
        let file = TomlReader::read(text)?;
        if file.path_of_features().is_some() {
            let message = "a server reads no feature file; write its contents under [features], \
                           or send the run file with `hivetune runs`";
            return Err(ConfigError::new("features", message));
        }
        Ok(file)
    }

    /// Reads a feature file that `features` names too, relative to `folder`.
    pub fn from_toml_in(text: &str, folder: &Path) -> Result<Self, ConfigError> {
        let mut file = TomlReader::read(text)?;
        if let Some(path) = file.path_of_features() {
            let set = feature_file::open(&folder.join(path));
            file.set(
                "features",
                set.map_err(|error| ConfigError::new("features", error))?,
            );
        }
        Ok(file)
    }

    fn path_of_features(&self) -> Option<&str> {
        self.written["features"]
            .as_str()
            .filter(|text| feature_file::is_a_path(text))
    }

    /// Whether it gives a key, such as `search.depth`, or any key of a table.
    pub fn has(&self, key: &str) -> bool {
        match key
            .split('.')
            .fold(&self.written, |table, name| &table[name])
        {
            Value::Object(table) => !table.values().all(Value::is_null),
            value => !value.is_null(),
        }
    }

    /// Does nothing if the key's table is written as something else, which resolving reports.
    pub fn set(&mut self, key: &str, value: impl serde::Serialize) {
        let mut place = &mut self.written;
        for name in key.split('.') {
            if !(place.is_object() || place.is_null()) {
                return;
            }
            place = &mut place[name];
        }
        *place = json!(value);
        self.lines.remove(key);
    }

    /// Gives every key a value: the written one, or else the subject's default, or else the general
    /// one. The result resolves to itself.
    pub fn resolve(&self) -> Result<RunConfig, ConfigError> {
        let mut settings: RunConfig =
            typed(&self.written).map_err(|error| self.with_line(error))?;
        if !self.has("auto") {
            settings.auto.retain(|key| !self.has(key.name()));
        }
        subject::apply_defaults(&mut settings, self);
        inherit_searches(&mut settings);
        let mut defaults = RunConfig::default();
        inherit_searches(&mut defaults);
        settings.keep_auto_only_for_defaults(&defaults);
        Ok(settings)
    }

    fn with_line(&self, mut error: ConfigError) -> ConfigError {
        if let Some(line) = self.lines.get(&error.field) {
            error.message += &format!(" (line {line})");
        }
        error
    }
}

/// A challenge searches like a tournament, and a proof does not.
fn inherit_searches(settings: &mut RunConfig) {
    settings.search = settings.search.or(Search::STANDARD.into());
    settings.challenge.search = settings.challenge.search.or(settings.search);
    settings.proof.search = settings.proof.search.or(Search::STANDARD.into());
}

/// Turns TOML into JSON, and notes where each key stands.
struct TomlReader {
    line_breaks: Vec<usize>,
    lines: BTreeMap<String, usize>,
}

impl TomlReader {
    fn read(text: &str) -> Result<RunFile, ConfigError> {
        let mut reader = Self {
            line_breaks: text.match_indices('\n').map(|(offset, _)| offset).collect(),
            lines: BTreeMap::new(),
        };
        let root = DeTable::parse(text).map_err(|error| {
            let place = error
                .span()
                .map(|span| format!(" (line {})", reader.line_at(span.start)));
            ConfigError::new(
                "",
                format!("not TOML: {}{}", error.message(), place.unwrap_or_default()),
            )
        })?;
        let written = reader.table("", root.get_ref())?;
        Ok(RunFile {
            written,
            lines: reader.lines,
        })
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self
            .line_breaks
            .partition_point(|&line_break| line_break < offset)
    }

    fn table(&mut self, field: &str, table: &DeTable) -> Result<Value, ConfigError> {
        let mut entries = Map::new();
        for (name, value) in table {
            // A path is made for each value, so a very long name must not be repeated in it.
            let inner = format!("{field}.{}", excerpt(name.get_ref()));
            let value = self.value(inner.trim_start_matches('.'), value)?;
            entries.insert(name.get_ref().to_string(), value);
        }
        Ok(entries.into())
    }

    fn value(&mut self, field: &str, value: &Spanned<DeValue>) -> Result<Value, ConfigError> {
        let line = self.line_at(value.span().start);
        self.lines.insert(field.to_owned(), line);
        let invalid = |cause: String| ConfigError::new(field, format!("{cause} (line {line})"));
        Ok(match value.get_ref() {
            DeValue::String(text) => json!(text),
            DeValue::Boolean(flag) => json!(flag),
            DeValue::Integer(integer) => {
                let number = i128::from_str_radix(integer.as_str(), integer.radix()).ok();
                let number = number.and_then(serde_json::Number::from_i128);
                number
                    .ok_or_else(|| invalid("the number is too large".to_owned()))?
                    .into()
            }
            DeValue::Float(float) => {
                let float = float.as_str().parse().unwrap_or(f64::NAN);
                let number = serde_json::Number::from_f64(float);
                number
                    .ok_or_else(|| invalid(format!("must be a finite number, not {float}")))?
                    .into()
            }
            DeValue::Datetime(date) => {
                return Err(invalid(format!(
                    "no key takes a date; put {date} in quotes"
                )));
            }
            DeValue::Array(items) => {
                let numbered = items.iter().enumerate();
                let items =
                    numbered.map(|(index, item)| self.value(&format!("{field}[{index}]"), item));
                Value::Array(items.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => self.table(field, table)?,
        })
    }
}
