//! The tuned options of an outside engine, as JSON and as a table.

use serde_json::{Map, Value, json};

use super::export::Export;
use crate::formats::table::{self, Field};

#[derive(Default)]
pub struct OptionValues {
    /// The engine with these values, as `match` takes it.
    pub player: String,
    /// The line that starts it with these values in a shell.
    pub command: String,
    /// All that is needed to play it again, but for the values.
    pub engine: Value,
    /// What `{params}` stands for.
    pub params: String,
    /// The options that the user fixed, and then the parameters.
    pub values: Vec<(String, String)>,
}

/// Options that the user fixed may be words.
fn number(value: &str) -> Option<serde_json::Number> {
    value.parse().ok()
}

pub(super) fn json(export: &Export<OptionValues>) -> String {
    let entry = |(name, value): &(String, String)| {
        (
            name.clone(),
            number(value).map_or(json!(value), Value::from),
        )
    };
    let document = json!({
        "format": 1,
        "game_type": export.game_type,
        "options": Map::from_iter(export.values.values.iter().map(entry)),
        "player": export.values.player,
        "command": export.values.command,
        "engine": export.values.engine,
        "provenance": export.provenance.to_json(),
    });
    format!("{document:#}\n")
}

pub(super) fn csv(export: &Export<OptionValues>) -> String {
    let mut text = table::header(&["option", "value"]);
    for (name, value) in &export.values.values {
        let value = match number(value) {
            Some(_) => Field::Number(value.clone()),
            None => value.as_str().into(),
        };
        text += &table::row([name.as_str().into(), value]);
    }
    text
}
