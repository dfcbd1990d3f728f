//! The TOML inside book and rules files, whose keys may be in any letter case.

use anyhow::{anyhow, ensure};
use serde::de::DeserializeOwned;
use toml::{Table, Value};

pub fn parse<T: DeserializeOwned>(text: &str) -> anyhow::Result<T> {
    convert(Value::Table(text.parse::<Table>()?))
}

pub fn convert<T: DeserializeOwned>(value: Value) -> anyhow::Result<T> {
    serde_path_to_error::deserialize(lower_keys(value)?).map_err(|error| {
        let cause = error.inner().message();
        match error.path().iter().next() {
            Some(_) => anyhow!("{}: {cause}", error.path()),
            None => anyhow!("{cause}"),
        }
    })
}

fn lower_keys(value: Value) -> anyhow::Result<Value> {
    Ok(match value {
        Value::Table(table) => {
            let mut lowered = Table::new();
            for (key, value) in table {
                let earlier = lowered.insert(key.to_lowercase(), lower_keys(value)?);
                ensure!(earlier.is_none(), "`{key}` is named twice");
            }
            Value::Table(lowered)
        }
        Value::Array(items) => {
            let items = items.into_iter().map(lower_keys);
            Value::Array(items.collect::<anyhow::Result<_>>()?)
        }
        other => other,
    })
}
