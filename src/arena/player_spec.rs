//! How a player is written, on the command line, in a run file and in a request:
//! `champion.json @depth=3 @name=new`, or `uhp:nokamute uhp @time=0.1 @Aggression=4`.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use super::{
    Agent, EngineSpec, Limit, MarginChanges, OwnSearch, Template, engine_spec::unescape,
    hide_secrets, parse_seconds, trust::Untrusted,
};
use crate::{
    eval::margins::MarginError,
    formats::{
        self, Loaded, WeightsError, WeightsFile, command_line,
        text::{self, ReadError, excerpt},
    },
    hive::GameType,
    search::{MAX_DEPTH, MAX_QUIESCENCE, SearchKind},
};

const MARGIN_PREFIX: &str = "margin.";
const MOST_NAME_CHARS: usize = 100;
const MOST_ENGINE_FILE_BYTES: u64 = 4 * text::MEGABYTE;

/// A player as it was written. Nothing has been read or started yet.
#[derive(Clone, Debug, PartialEq)]
pub struct PlayerSpec {
    pub source: Source,
    pub own_search: OwnSearch,
    pub margins: MarginChanges,
    /// From `@name`.
    pub given_name: Option<String>,
    /// The text before the settings, and the settings. An engine's are all in the first part,
    /// with its secrets hidden.
    written: (String, String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Random,
    /// `hand` or `champion`.
    BuiltIn,
    /// A weights file, a folder of them or a pattern.
    Path(PathBuf),
    Engine(EngineSpec),
    /// `individual:ID`
    Individual(i64),
    /// `run:ID`, which stands for that run's champion.
    Run(i64),
}

#[derive(Debug, thiserror::Error)]
pub enum PlayerError {
    #[error("a player's name is empty")]
    Empty,
    #[error("a quote is not closed")]
    Quote,
    #[error("a command must follow `uhp:`")]
    NoCommand,
    #[error("`{}` needs a number after the colon", excerpt(.0))]
    NoId(String),
    #[error("`@{}`: {}", excerpt(.0), .1)]
    Setting(String, &'static str),
    #[error("{0} is a player in a data folder, so it needs --data")]
    NeedsData(String),
    #[error("{}: {}", .0.display(), .1)]
    Pattern(PathBuf, String),
    #[error("{0}: {1}")]
    EngineFile(String, String),
    #[error(transparent)]
    Untrusted(#[from] Untrusted),
    #[error(transparent)]
    Margin(#[from] MarginError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Weights(#[from] WeightsError),
}

impl PlayerError {
    /// The value of a variable is not quoted.
    fn of_setting(setting: &str, why: &'static str) -> Self {
        match setting.split_once('=') {
            Some((key, _)) if key.to_ascii_lowercase().starts_with("env.") => {
                Self::Setting(key.to_owned(), why)
            }
            _ => Self::Setting(setting.to_owned(), why),
        }
    }
}

/// What a [`PlayerSpec`] names, once it has been read.
pub struct LoadedAgent {
    pub agent: Agent,
    /// The limit that an engine run's file gives its engine.
    pub own_search: OwnSearch,
    /// The name that a weights file gives its weights.
    pub name_in_file: Option<String>,
    /// The run that it says they are from.
    pub origin: Option<String>,
    pub warnings: Vec<String>,
}

impl From<Loaded> for LoadedAgent {
    fn from(loaded: Loaded) -> Self {
        Self {
            agent: loaded.model.into(),
            own_search: OwnSearch::default(),
            name_in_file: Some(loaded.name),
            origin: loaded.origin,
            warnings: loaded.warnings,
        }
    }
}

impl LoadedAgent {
    /// Reads the text of any file that is a player. It opens no path.
    pub fn parse(name: &str, text: &str, game_type: GameType) -> Result<Self, PlayerError> {
        match Self::of_engine_file(name, text) {
            Some(engine) => engine,
            None => Ok(WeightsFile::parse(name, text)?.for_game(game_type)?.into()),
        }
    }
}

impl FromStr for PlayerSpec {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Self, PlayerError> {
        let (scheme, rest) = text.split_once(':').unwrap_or_default();
        if scheme.eq_ignore_ascii_case("uhp") {
            let mut settings = Settings::default();
            let engine = settings.read_engine(rest)?;
            return Ok(settings.into_spec(Source::Engine(engine), &hide_secrets(text), ""));
        }
        let file = Self::of_file(text)?;
        Ok(Self {
            source: source(file.head())?,
            ..file
        })
    }
}

impl PlayerSpec {
    /// Reads a player that can only be a weights file, whatever its name.
    pub fn of_file(text: &str) -> Result<Self, PlayerError> {
        let (head, tail) = split_off_settings(text);
        let mut settings = Settings::default();
        for word in command_line::split(tail).ok_or(PlayerError::Quote)? {
            let setting = word.strip_prefix('@').unwrap_or(&word);
            let parts = split_setting(setting);
            if let Ok((key, value)) = parts
                && let Some(name) = key.to_ascii_lowercase().strip_prefix(MARGIN_PREFIX)
            {
                settings.margins.add(name, value)?;
                continue;
            }
            let applied = parts.and_then(|parts| settings.apply_to_model(parts));
            applied.map_err(|why| PlayerError::of_setting(setting, why))?;
        }
        Ok(settings.into_spec(Source::Path(head.into()), head, tail))
    }

    /// Reads a player that can only be an engine, so that `uhp:` may be left out.
    pub fn of_engine(text: &str) -> Result<(EngineSpec, OwnSearch), PlayerError> {
        let command = match text.split_once(':') {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("uhp") => rest,
            _ => text,
        };
        let mut settings = Settings::default();
        let engine = settings.read_engine(command)?;
        Ok((engine, settings.own_search))
    }

    /// What it is called in results: its `@name`, or else the player as it was written.
    pub fn name(&self) -> String {
        self.name_or(&self.written.0)
    }

    /// The same, with `head` in place of the text before its settings.
    pub fn name_or(&self, head: &str) -> String {
        let written = || format!("{head}{}", self.written.1);
        self.given_name.clone().unwrap_or_else(written)
    }

    /// The text before its settings.
    pub fn head(&self) -> &str {
        &self.written.0
    }

    /// Its settings as they were written, with the space before them.
    pub fn settings(&self) -> &str {
        &self.written.1
    }

    /// One player for each weights file of a folder or a pattern, in the order of their names.
    pub fn expand(self) -> Result<Vec<Self>, PlayerError> {
        let paths = match &self.source {
            Source::Path(path) if path.is_dir() => formats::weights_files_in(self.head())?,
            Source::Path(path) if !path.exists() && self.head().contains(['*', '?', '[']) => {
                let found = files_like(self.head());
                found.map_err(|why| PlayerError::Pattern(path.clone(), why))?
            }
            _ => return Ok(vec![self]),
        };
        let with_path = |path: PathBuf| Self {
            written: (path.display().to_string(), self.written.1.clone()),
            source: Source::Path(path),
            ..self.clone()
        };
        Ok(paths.into_iter().map(with_path).collect())
    }

    /// Reads the player if it is the file of an engine run.
    pub fn load_engine_file(&self) -> Result<Option<LoadedAgent>, PlayerError> {
        // A pipe can be read only once, and any other fault is for the reader of weights to name.
        let text = match &self.source {
            Source::Path(path) if path.is_file() => text::read_bytes(path, MOST_ENGINE_FILE_BYTES),
            _ => return Ok(None),
        };
        let text = text::decode(&text.unwrap_or_default());
        LoadedAgent::of_engine_file(self.head(), &text).transpose()
    }

    /// It starts nothing, but reads any path that it is given.
    pub fn load(&self, game_type: GameType) -> Result<LoadedAgent, PlayerError> {
        if let Some(loaded) = self.load_engine_file()? {
            return Ok(loaded);
        }
        let agent = match &self.source {
            Source::Random => Agent::Random,
            Source::Engine(engine) => {
                let mut engine = engine.clone();
                if let Some(template) = &mut Arc::make_mut(&mut engine.setup).template {
                    template.read()?;
                }
                Agent::Engine(Arc::new(engine))
            }
            Source::BuiltIn | Source::Path(_) => {
                return Ok(formats::load(self.head(), game_type)?.into());
            }
            Source::Individual(_) | Source::Run(_) => {
                return Err(PlayerError::NeedsData(self.head().to_owned()));
            }
        };
        Ok(LoadedAgent {
            agent,
            own_search: OwnSearch::default(),
            name_in_file: None,
            origin: None,
            warnings: Vec::new(),
        })
    }

    /// Fails if this player is a file, which has given an `agent` that it may not start.
    pub fn check_trust(&self, agent: &Agent) -> Result<(), PlayerError> {
        match (&self.source, agent.engine()) {
            (Source::Path(_), Some(engine)) => Ok(engine.check_trust(self.head())?),
            _ => Ok(()),
        }
    }
}

fn source(head: &str) -> Result<Source, PlayerError> {
    let (scheme, rest) = head.split_once(':').unwrap_or_default();
    let id = || {
        let id = rest.trim().parse();
        id.map_err(|_| PlayerError::NoId(head.to_owned()))
    };
    Ok(match scheme.to_ascii_lowercase().as_str() {
        _ if head.trim().is_empty() => return Err(PlayerError::Empty),
        _ if head.eq_ignore_ascii_case("random") => Source::Random,
        _ if formats::is_built_in(head) => Source::BuiltIn,
        "individual" => Source::Individual(id()?),
        "run" => Source::Run(id()?),
        _ => Source::Path(head.into()),
    })
}

/// A path may hold spaces, quotes and `@`, so settings begin only at a word like `@key=`.
fn split_off_settings(text: &str) -> (&str, &str) {
    let begins_setting = |&at: &usize| {
        let key = text[at + 1..].split_once('=').map(|(key, _)| key);
        let before = text[..at].trim_end_matches(['\'', '"']);
        let is_key = |key: &str| {
            key.bytes().all(|byte| byte.is_ascii_alphabetic())
                || key.to_ascii_lowercase().starts_with(MARGIN_PREFIX)
        };
        before.ends_with(char::is_whitespace) && key.is_some_and(is_key)
    };
    let mut signs = text.match_indices('@').map(|(at, _)| at);
    match signs.find(begins_setting) {
        Some(at) => text.split_at(text[..at].trim_end_matches(['\'', '"']).trim_end().len()),
        None => (text, ""),
    }
}

fn files_like(pattern: &str) -> Result<Vec<PathBuf>, String> {
    let found = glob::glob(pattern).map_err(|error| error.to_string())?;
    let paths: Result<Vec<_>, _> = found.collect();
    let mut paths = paths.map_err(|error| error.to_string())?;
    paths.retain(|path| Path::is_file(path));
    if paths.is_empty() {
        return Err("no file has a name like this".to_owned());
    }
    Ok(paths)
}

fn split_setting(setting: &str) -> Result<(&str, &str), &'static str> {
    // A line break would smuggle a second command to an engine.
    if setting.contains(char::is_control) {
        return Err("a setting cannot hold a control character");
    }
    let parts = setting.split_once('=');
    let may_be_empty = |name: &str| name == "join" || name.starts_with("env.");
    let parts =
        parts.filter(|(key, value)| !key.is_empty() && (!value.is_empty() || may_be_empty(key)));
    parts.ok_or("expected @NAME=VALUE")
}

fn add_parameter(engine: &mut EngineSpec, name: &str, value: &str) -> Result<(), &'static str> {
    let value = value.parse().ok().filter(|value: &f64| value.is_finite());
    engine.values.push(value.ok_or("expected a number")?);
    Arc::make_mut(&mut engine.setup).names.push(name.to_owned());
    Ok(())
}

/// The settings that every kind of player has.
#[derive(Default)]
struct Settings {
    own_search: OwnSearch,
    margins: MarginChanges,
    name: Option<String>,
}

impl Settings {
    fn into_spec(self, source: Source, head: &str, settings: &str) -> PlayerSpec {
        PlayerSpec {
            source,
            own_search: self.own_search,
            margins: self.margins,
            given_name: self.name,
            written: (head.to_owned(), settings.to_owned()),
        }
    }

    fn read_engine(&mut self, text: &str) -> Result<EngineSpec, PlayerError> {
        let mut engine = EngineSpec::default();
        for word in command_line::split(text).ok_or(PlayerError::Quote)? {
            match word.strip_prefix('@') {
                Some(argument) if argument.starts_with('@') => {
                    engine.command.push(argument.to_owned());
                }
                Some(setting) => split_setting(setting)
                    .and_then(|parts| self.apply_to_engine(parts, &mut engine))
                    .map_err(|why| PlayerError::of_setting(setting, why))?,
                None => engine.command.push(word),
            }
        }
        if engine.command.is_empty() {
            return Err(PlayerError::NoCommand);
        }
        // An option that a placeholder names is a parameter.
        let placeholders: HashSet<String> = engine.placeholders().map(str::to_owned).collect();
        for (name, value) in std::mem::take(&mut engine.options) {
            if placeholders.contains(&name) {
                let added = add_parameter(&mut engine, &name, &value);
                added.map_err(|why| PlayerError::Setting(format!("{name}={value}"), why))?;
            } else {
                engine.options.push((name, value));
            }
        }
        Ok(engine)
    }

    fn apply_to_engine(
        &mut self,
        (key, value): (&str, &str),
        engine: &mut EngineSpec,
    ) -> Result<(), &'static str> {
        match key {
            "depth" => {
                let depth = value.parse().ok().filter(|&depth| depth > 0);
                self.set_limit(Limit::Depth(depth.ok_or("expected a depth from 1 to 255")?))?;
            }
            "nodes" => return Err("UHP has no node limit; use @depth, @time or @tc"),
            "name" | "time" | "tc" => self.apply_to_model((key, value))?,
            "timeout" => engine.timeout = Some(parse_seconds(value)?),
            "startup" => engine.startup = Some(parse_seconds(value)?),
            "directory" => Arc::make_mut(&mut engine.setup).directory = Some(value.to_owned()),
            "each" => Arc::make_mut(&mut engine.setup).params.each = unescape(value),
            "join" => Arc::make_mut(&mut engine.setup).params.join = unescape(value),
            "template" => {
                let (path, text) = (value.to_owned(), None);
                Arc::make_mut(&mut engine.setup).template = Some(Template { path, text });
            }
            _ => match key.split_once('.') {
                Some(("env", name)) => {
                    let env = &mut Arc::make_mut(&mut engine.setup).env;
                    env.insert(name.to_owned(), value.to_owned());
                }
                Some(("param", name)) => add_parameter(engine, name, value)?,
                _ => engine.options.push((key.to_owned(), value.to_owned())),
            },
        }
        Ok(())
    }

    fn apply_to_model(&mut self, (key, value): (&str, &str)) -> Result<(), &'static str> {
        match key.to_ascii_lowercase().as_str() {
            "depth" => {
                let depth = value
                    .parse()
                    .ok()
                    .filter(|depth| (1..=MAX_DEPTH).contains(depth));
                self.set_limit(Limit::Depth(depth.ok_or("expected a depth from 1 to 32")?))
            }
            "nodes" => {
                let nodes = value.parse().ok().filter(|&nodes| nodes > 0);
                self.set_limit(Limit::Nodes(
                    nodes.ok_or("expected a whole number above 0")?,
                ))
            }
            "time" => self.set_limit(Limit::Time(parse_seconds(value)?)),
            "level" => self.set_limit(Limit::Level(value.parse()?)),
            "tc" => self.set_limit(Limit::Clock(value.parse()?)),
            "search" => {
                let kind = value.parse::<SearchKind>().ok();
                self.own_search.kind = Some(kind.ok_or("expected exact or selective")?);
                Ok(())
            }
            "quiescence" => {
                let plies = value.parse().ok().filter(|&plies| plies <= MAX_QUIESCENCE);
                self.own_search.quiescence = Some(plies.ok_or("expected plies from 0 to 12")?);
                Ok(())
            }
            "name" if value.trim().is_empty() || value.chars().count() > MOST_NAME_CHARS => {
                Err("a name has from 1 to 100 characters")
            }
            "name" => {
                self.name = Some(value.to_owned());
                Ok(())
            }
            _ => Err(
                "weights take @depth, @nodes, @time, @tc, @level, @quiescence, @search, @margin.NAME and @name",
            ),
        }
    }

    fn set_limit(&mut self, limit: Limit) -> Result<(), &'static str> {
        match self.own_search.limit.replace(limit) {
            Some(_) => Err("a player takes one @depth or @time, or one other limit"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests;
