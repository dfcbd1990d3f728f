//! Reads a run file from TOML or JSON, with errors that name the key.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::de::DeTable;

use super::{ConfigError, RunConfig, keys};
use crate::{eval::FeatureSet, formats::feature_file};

impl RunConfig {
    /// It reads no file, so `features` cannot be a path.
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
        Self::read_toml(text, |_| {
            Err(
                "a server reads no feature file; write its contents under [features], \
                 or send the run file with `hivetune runs`"
                    .to_owned(),
            )
        })
    }

    /// Reads a feature file that `features` names too, relative to `folder`.
    pub fn from_toml_in(text: &str, folder: &Path) -> Result<Self, ConfigError> {
        Self::read_toml(text, |path| {
            feature_file::open(&folder.join(path)).map_err(|error| error.to_string())
        })
    }

    fn read_toml(
        text: &str,
        open: impl Fn(&str) -> Result<FeatureSet, String>,
    ) -> Result<Self, ConfigError> {
        let describe = |error: &toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            let message = without_type_names(error.message());
            match before {
                Some(before) => {
                    let line = before.matches('\n').count() + 1;
                    format!("{message} (line {line})")
                }
                None => message,
            }
        };
        let mut root = DeTable::parse(text)
            .map_err(|error| ConfigError::new("", format!("not TOML: {}", describe(&error))))?;
        let features = root.get_ref().get("features");
        let path = features.and_then(|value| value.get_ref().as_str());
        let file = path.filter(|it| feature_file::is_a_path(it)).map(open);
        let file = file
            .transpose()
            .map_err(|cause| ConfigError::new("features", cause))?;
        if file.is_some() {
            root.get_mut().remove("features");
        }
        let mut config: Self = serde_path_to_error::deserialize(toml::Deserializer::from(root))
            .map_err(|error| ConfigError::new(field(error.path()), describe(error.inner())))?;
        config.features = file.unwrap_or(config.features);
        let written: toml::Value =
            toml::from_str(text).map_err(|error| ConfigError::new("", describe(&error)))?;
        keys::check_finite(&written)?;
        config.leave_unset_to_the_run(&serde_json::json!(written));
        Ok(config)
    }

    pub fn from_json(bytes: &[u8]) -> Result<Self, ConfigError> {
        // Serde would also take an array, as the fields in order.
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(ConfigError::new("", "the settings must be a JSON object"));
        }
        let mut config: Self = parse_json(bytes)?;
        config.leave_unset_to_the_run(&parse_json(bytes)?);
        Ok(config)
    }
}

/// Reads any settings, with an error that names the key.
pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, ConfigError> {
    let mut json = serde_json::Deserializer::from_slice(bytes);
    let value = serde_path_to_error::deserialize(&mut json)
        .map_err(|error| ConfigError::new(field(error.path()), in_plain_words(error.inner())))?;
    json.end().map_err(|error| ConfigError::new("", error))?;
    Ok(value)
}

fn field(path: &serde_path_to_error::Path) -> String {
    let path = path.to_string();
    path.trim_end_matches(['.', '?']).to_owned()
}

/// What is wrong with one value of a JSON text. Its key says where it is better than a column does.
fn in_plain_words(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let place = format!(" at line {} column {}", error.line(), error.column());
    without_type_names(message.strip_suffix(&place).unwrap_or(&message))
}

/// Serde writes "invalid type: FOUND, expected WANTED", with Rust's names for the types.
fn without_type_names(message: &str) -> String {
    let mismatch = message
        .strip_prefix("invalid type: ")
        .or(message.strip_prefix("invalid value: "));
    let Some((found, wanted)) = mismatch.and_then(|it| it.rsplit_once(", expected ")) else {
        return message.to_owned();
    };
    let wanted = match wanted {
        "u8" => "a whole number from 0 to 255",
        "u32" => "a whole number from 0 to 4294967295",
        "u64" | "usize" => "a whole number that is 0 or more",
        "i32" | "i64" => "a whole number",
        "f64" => "a number",
        "a boolean" => "true or false",
        "a string" => "text",
        "a sequence" => "a list",
        _ if wanted == "a map" || wanted.starts_with("struct ") => "a table",
        other => other,
    };
    let kinds = ["floating point ", "integer ", "boolean ", "string "];
    let found = match found {
        "sequence" => "a list",
        "map" => "a table",
        _ => kinds
            .iter()
            .find_map(|kind| found.strip_prefix(kind))
            .unwrap_or(found),
    };
    format!("must be {wanted}, not {}", found.trim_matches('`'))
}
