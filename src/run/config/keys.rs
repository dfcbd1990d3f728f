//! The run file's keys with their defaults, ranges and explanations, read from its own types. So a
//! new setting is checked, and shows up on the dashboard's form and in `hivetune run-file`, by itself.

use std::{ops::RangeInclusive, sync::LazyLock};

use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{ConfigError, RunConfig, RunFile, schemas::Schemas, within};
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

    pub fn value_in<'a>(&self, config: &'a Value) -> &'a Value {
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

fn read_keys() -> Vec<Key> {
    let schemas = Schemas::of::<RunConfig>();
    let mut keys = Vec::new();
    collect(
        &schemas,
        "",
        &schemas.root(),
        &resolved(RunFile::default()),
        &mut keys,
    );
    // One with a small budget, and one with a large budget.
    let engine_runs = [Some(1), None].map(|generations| {
        let mut file = RunFile::default();
        file.set("generations", generations);
        file.set("engine.command", "any");
        let mut run = resolved(file);
        (run["generations"], run["engine"]["command"]) = (Value::Null, Value::Null);
        run
    });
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

fn resolved(file: RunFile) -> Value {
    json!(file.resolve().expect("the defaults are valid"))
}

/// Adds each key under `schema` that is not itself a table of known keys.
fn collect(schemas: &Schemas, key: &str, schema: &Value, default: &Value, keys: &mut Vec<Key>) {
    let schema = schemas.resolve(schema);
    if let Some(table) = schema["properties"]
        .as_object()
        .filter(|table| !table.is_empty())
    {
        // The schema is in alphabetical order, and the defaults in that of the run file.
        let mut table: Vec<_> = table.iter().collect();
        table.sort_by_key(|(name, _)| default.as_object()?.keys().position(|key| key == *name));
        for (name, inner) in table {
            let key = format!("{key}.{name}");
            collect(
                schemas,
                key.trim_start_matches('.'),
                inner,
                &default[name],
                keys,
            );
        }
        return;
    }
    let description = schema["description"].as_str().unwrap_or_default();
    keys.push(Key {
        key: key.to_owned(),
        r#type: Schemas::type_of(&schema).unwrap_or("object").to_owned(),
        description: description.replace('\n', " "),
        default: default.clone(),
        has_engine_default: false,
        choices: schema["enum"].as_array().cloned(),
        minimum: schema["minimum"].as_f64(),
        maximum: schema["maximum"].as_f64(),
    });
}
