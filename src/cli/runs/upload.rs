//! Turns a run file into a request. The server reads no path that a client names, so weights
//! files travel in the request itself.

use std::path::Path;

use anyhow::Context;
use serde_json::{Value, json};

use crate::{
    formats::{self, text},
    http::MAX_BODY_BYTES,
    run::RunConfig,
};

/// A name that is no file here is left as it is: the operator may have listed it on the server.
pub fn run_file(path: &Path) -> anyhow::Result<Value> {
    let limit = MAX_BODY_BYTES as u64;
    let config = RunConfig::from_toml(&text::read(path, limit)?)
        .with_context(|| path.display().to_string())?;
    let mut config = serde_json::to_value(config)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    for list in ["/start", "/proof/yardsticks"] {
        for player in config
            .pointer_mut(list)
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
        {
            let name = player.as_str().filter(|name| !formats::is_built_in(name));
            if let Some(file) = name
                .map(|name| folder.join(name))
                .filter(|file| file.is_file())
            {
                let name = file.file_name().unwrap_or_default().to_string_lossy();
                *player = json!({"name": name, "content": text::read(&file, limit)?});
            }
        }
    }
    anyhow::ensure!(
        config.to_string().len() <= MAX_BODY_BYTES,
        "{} and its weights files are more than the {} MB that a server takes",
        path.display(),
        MAX_BODY_BYTES >> 20
    );
    Ok(config)
}
