//! The operator's list of what a client may name.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, ensure};

use super::{
    ConfigError, RunConfig,
    config::{EngineConfig, PlayerSource, check_file_name},
    subject,
};
use crate::{
    arena::{AllowedEngines, EngineSpec, PlayerSpec, Source, hide_secrets},
    formats::text::{self, excerpt},
    openings::BookSource,
};

/// Which files and engines the settings of a run or a match may name.
#[derive(Clone, Debug)]
pub enum Access {
    /// For the user who started the process.
    Any,
    /// For clients of the API.
    Listed {
        /// As a client has to write them, with `uhp:` and without their secrets.
        commands: Vec<String>,
        engines: AllowedEngines,
        files: Vec<PathBuf>,
    },
}

impl Access {
    /// Each of the `entries` is an engine's command, or a run file whose engines are meant.
    pub fn listed(entries: &[String], files: Vec<PathBuf>) -> anyhow::Result<Self> {
        let mut listed = Vec::new();
        for entry in entries {
            let is_run_file = entry.to_ascii_lowercase().ends_with(".toml")
                && (Path::new(entry).is_file() || !entry.contains(' '));
            let read = if is_run_file {
                engines_of_run_file(Path::new(entry))
            } else {
                engine_of_command(entry).map(|engine| vec![engine])
            };
            listed.extend(read.with_context(|| format!("--allow-engine {}", hide_secrets(entry)))?);
        }
        let engines =
            AllowedEngines::Listed(listed.iter().map(|(_, engine)| engine.clone()).collect());
        let commands = listed
            .iter()
            .map(|(written, engine)| engines.public_command(engine, written));
        Ok(Self::Listed {
            commands: commands.collect(),
            engines,
            files,
        })
    }

    pub fn engines(&self) -> AllowedEngines {
        match self {
            Self::Any => AllowedEngines::Any,
            Self::Listed { engines, .. } => engines.clone(),
        }
    }

    pub(super) fn check_file(&self, path: &Path) -> Result<(), String> {
        match self {
            Self::Listed { files, .. } if !files.iter().any(|listed| listed == path) => {
                Err(format!(
                    "the file `{}` is not one that the server's operator has listed with --allow-file",
                    excerpt(&path.to_string_lossy())
                ))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_book(&self, field: &str, book: &BookSource) -> Result<(), ConfigError> {
        match book {
            BookSource::Path(path) => self
                .check_file(Path::new(path))
                .map_err(|why| ConfigError::new(field, why)),
            BookSource::Upload { name, .. } => check_file_name(field, name),
        }
    }

    /// The players that `spec` names. An engine is checked when it is started.
    pub(super) fn expand(&self, mut spec: PlayerSpec) -> Result<Vec<PlayerSpec>, String> {
        match &mut spec.source {
            Source::Path(path) => self.check_file(path)?,
            Source::Engine(engine) => {
                self.read_template(engine)?;
                self.engines()
                    .reveal_engine(engine)
                    .map_err(|error| error.to_string())?;
            }
            _ => {}
        }
        spec.expand().map_err(|error| error.to_string())
    }

    /// Puts the real values into a run's settings where its engine's variables have `***`.
    pub(super) fn reveal_variables(&self, config: &mut EngineConfig) -> Result<(), ConfigError> {
        // A command that cannot be read is refused later.
        let Some(Ok((mut engine, _))) = config.command.as_deref().map(PlayerSpec::of_engine) else {
            return Ok(());
        };
        let plain = config
            .env
            .clone()
            .into_iter()
            .filter(|(name, _)| !name.contains("{name}"));
        Arc::make_mut(&mut engine.setup).env.extend(plain);
        let before = engine.setup.env.clone();
        let revealed = self.engines().reveal_engine(&mut engine);
        revealed.map_err(|error| ConfigError::new("engine.env", error))?;
        let variables = engine.setup.env.clone().into_iter();
        config
            .env
            .extend(variables.filter(|(name, value)| before[name] != *value));
        Ok(())
    }

    fn read_template(&self, engine: &mut EngineSpec) -> Result<(), String> {
        match &mut Arc::make_mut(&mut engine.setup).template {
            Some(template) => self.engines().read_template(template),
            None => Ok(()),
        }
    }
}

fn engine_of_command(command: &str) -> anyhow::Result<(String, EngineSpec)> {
    let (mut engine, _) = PlayerSpec::of_engine(command)?;
    let read = Access::Any.read_template(&mut engine);
    read.map_err(anyhow::Error::msg)?;
    engine.check_setup()?;
    let written = format!("uhp:{}", command.trim_start_matches("uhp:"));
    Ok((written, engine))
}

/// The engine that it tunes, and those among its yardsticks.
fn engines_of_run_file(path: &Path) -> anyhow::Result<Vec<(String, EngineSpec)>> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let config = RunConfig::from_toml_in(&text::read(path, 8 * text::MEGABYTE)?, folder)?;
    let mut config = config.relative_to(folder);
    config.engine.read_files(&Access::Any)?;
    let mut engines = Vec::new();
    if let Some(spec) = subject::of(&config)?.engines().into_iter().next() {
        let without_values = EngineSpec {
            values: Vec::new(),
            ..spec.clone()
        };
        engines.push((format!("uhp:{}", without_values.written()), spec));
    }
    for yardstick in &config.proof.yardsticks {
        if let (PlayerSource::Name(command), Source::Engine(_)) =
            (yardstick, yardstick.spec()?.source)
        {
            engines.push(engine_of_command(command)?);
        }
    }
    ensure!(!engines.is_empty(), "the run file names no engine");
    Ok(engines)
}
