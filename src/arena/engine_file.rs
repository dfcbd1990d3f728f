//! An engine with its tuned values, as an engine run exports it and as a player is read from that.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Map, Value};

use super::player_spec::LoadedAgent;
use super::secrets::Audience;
use super::{Agent, Build, EngineSpec, OwnSearch, PlayerError, PlayerSpec};
use crate::formats::text::{self, excerpt};
use crate::formats::{OptionValues, Values};

/// The file's `engine`. It has no values, so that those in the file's `options` are the only ones.
#[derive(Serialize, Deserialize)]
struct Exported {
    #[serde(flatten)]
    spec: EngineSpec,
    search: OwnSearch,
}

#[derive(Deserialize)]
struct Document {
    format: u32,
    options: Map<String, Value>,
    player: String,
    /// Without it, `player` is read.
    engine: Option<Exported>,
}

impl EngineSpec {
    /// `build` is the one that the values were tuned with. Credentials are left out.
    pub fn export(&self, search: OwnSearch, build: Option<Build>) -> OptionValues {
        let (engine, parameters) = (self.shown_to(Audience::Owner), self.parameters());
        let spec = Self {
            values: Vec::new(),
            build,
            ..engine.clone()
        };
        OptionValues {
            player: format!("uhp:{}{search}", engine.filled_in().written()),
            command: self.shell_command(&format!("champion-{}", self.setup.file_name())),
            engine: serde_json::json!(Exported { spec, search }),
            params: self.setup.params.write(&parameters),
            values: [self.options.clone(), parameters].concat(),
        }
    }
}

/// Makes an export fit for anyone to read.
pub fn hide_secrets_in_export(values: &mut Values) {
    let Values::Options(options) = values else {
        return;
    };
    let Ok(Exported { mut spec, search }) = Exported::deserialize(&options.engine) else {
        return;
    };
    let parameters = options.values.iter().skip(spec.options.len());
    spec.values = parameters.flat_map(|(_, value)| value.parse()).collect();
    *options = spec.public().export(search, spec.build.clone());
}

/// The text of an engine run's file as anyone may see it. There is none for another file.
pub(super) fn public_engine_file(text: &str) -> Option<String> {
    let loaded = LoadedAgent::of_engine_file("", text)?.ok()?;
    let public = loaded
        .agent
        .engine()?
        .public()
        .export(loaded.own_search, None);
    let mut document: Value = serde_json::from_str(&text::decode(text.as_bytes())).ok()?;
    document["player"] = public.player.into();
    document["command"] = public.command.into();
    document["engine"] = public.engine;
    Some(format!("{document:#}\n"))
}

impl LoadedAgent {
    /// Reads `text` if it is an engine run's file. It opens no path and starts nothing.
    pub fn of_engine_file(name: &str, text: &str) -> Option<Result<Self, PlayerError>> {
        let text = &text::decode(text.as_bytes());
        let keys: HashMap<String, IgnoredAny> = serde_json::from_str(text).ok()?;
        let is_engine_file = keys.contains_key("player") && keys.contains_key("options");
        let read = || read(text).map_err(|cause| PlayerError::EngineFile(name.to_owned(), cause));
        is_engine_file.then(read)
    }
}

fn read(text: &str) -> Result<LoadedAgent, String> {
    let json = &mut serde_json::Deserializer::from_str(text);
    let file: Document =
        serde_path_to_error::deserialize(json).map_err(|error| error.to_string())?;
    if file.format != 1 {
        let format = file.format;
        return Err(format!("format is {format}, but only format 1 is known"));
    }
    let (mut spec, own_search) = match file.engine {
        Some(Exported { spec, search }) => (spec, search),
        None => PlayerSpec::of_engine(&file.player).map_err(|error| format!("player: {error}"))?,
    };
    let mut values: HashMap<String, Value> = file.options.into_iter().collect();
    spec.values.clear();
    for name in &spec.setup.names {
        let value = values.remove(name).and_then(|value| value.as_f64());
        let missing = || format!("options: {} needs a number", excerpt(name));
        spec.values.push(value.ok_or_else(missing)?);
    }
    for (name, value) in &mut spec.options {
        match values.remove(name) {
            Some(Value::String(text)) => *value = text,
            Some(other) if other.as_f64() != value.parse().ok() => *value = other.to_string(),
            _ => {}
        }
    }
    if let Some(name) = values.keys().min() {
        return Err(format!("options: the engine has no {}", excerpt(name)));
    }
    if spec.command.is_empty() {
        return Err("engine.command is empty".to_owned());
    }
    // A hidden value may have placeholders, so that engine is checked when it is started.
    if spec.hidden_variables().next().is_none() {
        spec.check_setup().map_err(|error| error.to_string())?;
    }
    let origin = spec
        .build
        .take()
        .map(|build| format!("tuning with {build}"));
    Ok(LoadedAgent {
        agent: Agent::Engine(Arc::new(spec)),
        own_search,
        name_in_file: None,
        origin,
        warnings: Vec::new(),
    })
}
