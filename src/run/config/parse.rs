//! Reads a run file from TOML or JSON, with errors that name the key.

use std::path::Path;

use toml::de::DeTable;

use super::{ConfigError, RunConfig};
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
            match before {
                Some(before) => {
                    let line = before.matches('\n').count() + 1;
                    format!("{} (line {line})", error.message())
                }
                None => error.message().to_owned(),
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
        let written =
            toml::from_str(text).map_err(|error| ConfigError::new("", describe(&error)))?;
        config.leave_unset_to_the_run(&written);
        Ok(config)
    }

    pub fn from_json(bytes: &[u8]) -> Result<Self, ConfigError> {
        // Serde would also take an array, as the fields in order.
        if !bytes.trim_ascii_start().starts_with(b"{") {
            return Err(ConfigError::new("", "the settings must be a JSON object"));
        }
        let mut json = serde_json::Deserializer::from_slice(bytes);
        let mut config: Self = serde_path_to_error::deserialize(&mut json)
            .map_err(|error| ConfigError::new(field(error.path()), error.inner()))?;
        json.end().map_err(|error| ConfigError::new("", error))?;
        let written = serde_json::from_slice(bytes).map_err(|error| ConfigError::new("", error))?;
        config.leave_unset_to_the_run(&written);
        Ok(config)
    }
}

fn field(path: &serde_path_to_error::Path) -> String {
    let path = path.to_string();
    path.trim_end_matches(['.', '?']).to_owned()
}
