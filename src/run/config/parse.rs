//! Reads a run file from TOML or JSON, with errors that name the key.

use super::{ConfigError, RunConfig};

impl RunConfig {
    pub fn from_toml(text: &str) -> Result<Self, ConfigError> {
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
        let toml = toml::Deserializer::parse(text)
            .map_err(|error| ConfigError::new("", format!("not TOML: {}", describe(&error))))?;
        let mut config: Self = serde_path_to_error::deserialize(toml)
            .map_err(|error| ConfigError::new(field(error.path()), describe(error.inner())))?;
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
