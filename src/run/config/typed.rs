//! From written settings to their types, with errors in the words of the settings' schema.

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;
use utoipa::ToSchema;

use super::{
    ConfigError,
    schemas::{HAS_OTHER_FORMS, Schemas},
};
use crate::formats::text::excerpt;

/// Reads any settings, with an error that names the key.
pub fn parse_json<T: DeserializeOwned + ToSchema>(bytes: &[u8]) -> Result<T, ConfigError> {
    typed(&serde_json::from_slice(bytes).map_err(|error| ConfigError::new("", error))?)
}

pub(super) fn typed<T: DeserializeOwned + ToSchema>(written: &Value) -> Result<T, ConfigError> {
    serde_path_to_error::deserialize(written).map_err(|error| {
        let schemas = Schemas::of::<T>();
        let (mut schema, mut value) = (schemas.root(), written);
        for segment in error.path() {
            (schema, value) = match segment {
                Segment::Map { key } => (schemas.resolve(&schema["properties"][key]), &value[key]),
                Segment::Seq { index } => (schemas.resolve(&schema["items"]), &value[index]),
                Segment::Enum { .. } | Segment::Unknown => (Value::Null, value),
            };
        }
        let field = error.path().to_string();
        let message = match wanted_instead_of(value, &schema) {
            Some(wanted) => format!("must be {wanted}, not {}", in_words(value)),
            None => error.inner().to_string(),
        };
        ConfigError::new(field.trim_end_matches(['.', '?']), message)
    })
}

/// What the schema asks for, if the value that was refused is not that.
fn wanted_instead_of(value: &Value, schema: &Value) -> Option<String> {
    let wanted = match Schemas::type_of(schema)? {
        _ if schema[HAS_OTHER_FORMS] == true => return None,
        // A whole number is refused only for its size.
        "integer" => return Some(whole_number(schema)),
        "number" if !value.is_number() => "a number",
        "boolean" if !value.is_boolean() => "true or false",
        // A feature file may stand in place of a name.
        "string" if !value.is_string() && !value.is_object() => "text",
        "array" if !value.is_array() => "a list",
        "object" if !value.is_object() => "a table",
        _ => return None,
    };
    Some(wanted.to_owned())
}

fn whole_number(schema: &Value) -> String {
    let most_of_type = (schema["format"] == "int32").then_some(u32::MAX.into());
    match (
        schema["minimum"].as_f64(),
        schema["maximum"].as_f64().or(most_of_type),
    ) {
        (Some(least), Some(most)) => format!("a whole number from {least} to {most}"),
        (Some(least), None) => format!("a whole number that is {least} or more"),
        (None, _) => "a whole number".to_owned(),
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Array(_) => "a list".to_owned(),
        Value::Object(_) => "a table".to_owned(),
        Value::String(text) => format!("\"{}\"", excerpt(text)),
        other => other.to_string(),
    }
}
