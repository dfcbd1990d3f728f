//! The run file's keys with their defaults, ranges and explanations, read from its own types. So a
//! new setting is checked, and shows up on the dashboard's form and in `hivetune run-file`, by itself.

use std::{ops::RangeInclusive, sync::LazyLock};

use serde::Serialize;
use serde_json::{Map, Value, json};
use utoipa::{PartialSchema, ToSchema};

use super::{ConfigError, RunConfig, within};
use crate::{eval::FeatureSet, hive::GameType};

/// One key of the run file.
#[derive(Clone, Serialize, ToSchema)]
#[schema(as = Field)]
pub struct Key {
    /// With its table, as in `search.depth`.
    pub key: String,
    /// Its JSON type.
    pub r#type: String,
    pub description: String,
    pub default: Value,
    /// Whether an engine run that leaves it out may get another value than `default`.
    pub has_engine_default: bool,
    pub choices: Option<Vec<Value>>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
}

impl Key {
    /// A key with only a maximum is a count, which begins at 0.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        Some(self.minimum.unwrap_or(0.0)..=self.maximum?)
    }

    fn value_in<'a>(&self, config: &'a Value) -> &'a Value {
        self.key.split('.').fold(config, |table, name| &table[name])
    }
}

/// In the order of the run file.
pub fn all() -> &'static [Key] {
    static KEYS: LazyLock<Vec<Key>> = LazyLock::new(read_keys);
    &KEYS
}

/// Holds a number to the range of the run file's key of that name, if it has one.
pub fn check(name: &str, value: f64) -> Result<(), ConfigError> {
    let key = all().iter().find(|key| key.key == name);
    match key.and_then(Key::range) {
        Some(range) => within(name, value, range).map(drop),
        None => Ok(()),
    }
}

pub(super) fn check_ranges(config: &RunConfig) -> Result<(), ConfigError> {
    let config = json!(config);
    for key in all() {
        if let Some(value) = key.value_in(&config).as_f64() {
            check(&key.key, value)?;
        }
    }
    Ok(())
}

/// TOML can write `nan` and `inf`, which JSON would turn into a key that is not set.
pub(super) fn check_finite(written: &toml::Value) -> Result<(), ConfigError> {
    for key in all() {
        let mut names = key.key.split('.');
        let value = names.try_fold(written, |table, name| table.get(name));
        let number = value.and_then(toml::Value::as_float);
        if let Some(number) = number.filter(|number| !number.is_finite()) {
            check(&key.key, number)?;
        }
    }
    Ok(())
}

fn read_keys() -> Vec<Key> {
    let mut named = Vec::new();
    RunConfig::schemas(&mut named);
    let schemas = Schemas(
        named
            .into_iter()
            .map(|(name, schema)| (name, json!(schema)))
            .collect(),
    );
    let mut keys = Vec::new();
    schemas.collect(
        "",
        &json!(RunConfig::schema()),
        &json!(RunConfig::default().complete()),
        &mut keys,
    );
    let engine_runs = engine_runs();
    for key in &mut keys {
        let differs = |run: &Value| *key.value_in(run) != key.default;
        key.has_engine_default = engine_runs.iter().any(differs);
        // These two are read in any letter case, so their schemas list no values.
        match key.key.as_str() {
            "game_type" => key.choices = Some(GameType::ALL.map(|choice| json!(choice)).into()),
            "features" => {
                key.choices = Some(FeatureSet::TUNABLE.map(|choice| json!(choice)).into())
            }
            _ => {}
        }
    }
    keys
}

/// The defaults of an engine run with a small budget, and of one with a large budget.
fn engine_runs() -> [Value; 2] {
    [Some(1), None].map(|generations| {
        let written = json!({"generations": generations, "engine": {"command": "any"}});
        let written = RunConfig::from_json(written.to_string().as_bytes());
        let mut config = written
            .unwrap_or_default()
            .with_engine_defaults()
            .complete();
        (config.generations, config.engine.command) = (None, None);
        json!(config)
    })
}

/// The JSON schemas that others refer to, by name.
struct Schemas(Map<String, Value>);

impl Schemas {
    /// Adds each key under `schema` that is not itself a table of known keys.
    fn collect(&self, key: &str, schema: &Value, default: &Value, keys: &mut Vec<Key>) {
        let schema = self.resolve(schema);
        if let Some(table) = schema["properties"]
            .as_object()
            .filter(|table| !table.is_empty())
        {
            // The schema is in alphabetical order, and the defaults in that of the run file.
            let mut table: Vec<_> = table.iter().collect();
            table.sort_by_key(|(name, _)| default.as_object()?.keys().position(|key| key == *name));
            for (name, inner) in table {
                self.collect(
                    format!("{key}.{name}").trim_start_matches('.'),
                    inner,
                    &default[name],
                    keys,
                );
            }
            return;
        }
        // An optional value's type is a list of its own and "null".
        let kind = schema["type"].as_str().or(schema["type"][0].as_str());
        keys.push(Key {
            key: key.to_owned(),
            r#type: kind.unwrap_or("object").to_owned(),
            description: schema["description"]
                .as_str()
                .unwrap_or_default()
                .replace('\n', " "),
            default: default.clone(),
            has_engine_default: false,
            choices: schema["enum"].as_array().cloned(),
            minimum: schema["minimum"].as_f64(),
            maximum: schema["maximum"].as_f64(),
        });
    }

    /// Looks through references and optional references. The outermost description wins.
    fn resolve(&self, schema: &Value) -> Value {
        let referred = schema["$ref"]
            .as_str()
            .and_then(|path| self.0.get(path.rsplit('/').next()?));
        let not_null = || {
            schema["oneOf"]
                .as_array()?
                .iter()
                .find(|choice| choice["type"] != "null")
        };
        let Some(inner) = referred.or_else(not_null) else {
            return schema.clone();
        };
        let mut inner = self.resolve(inner);
        if let Some(description) = schema.get("description") {
            inner["description"] = description.clone();
        }
        inner
    }
}
