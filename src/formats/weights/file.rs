//! A weights file once it is read, and the choice among the game types that it holds.

use hivetune_core::model_file::{ModelFile, ModelFileError};

use super::config::Config;
use super::single::Single;
use super::{MAX_WEIGHTS_BYTES, Problem, csv, profile, xml};
use crate::eval::{FeatureSet, Model};
use crate::formats::text;
use crate::hive::GameType;

/// Why weights could not be loaded. The message names the file, the field and the cause.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct WeightsError(pub(super) String);

impl WeightsError {
    pub(super) fn new(source: &str, problem: impl std::fmt::Display) -> Self {
        Self(format!("{source}: {problem}"))
    }
}

/// A model ready to play one game type.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// A built-in name, a profile's name, or the file's name without its extension.
    pub name: String,
    /// Its weights, and its network if it has one.
    pub model: Model,
    /// The run that a file says its model is from, in words.
    pub origin: Option<String>,
    /// What the user should be told, such as that it was made for another game type.
    pub warnings: Vec<String>,
}

/// The contents of a weights file, or a built-in player, before a game type is chosen.
pub struct WeightsFile {
    /// The path or built-in name, for messages.
    pub(super) source: String,
    pub(super) name: String,
    pub(super) contents: Contents,
    /// What the user should be told of the file, whatever the game type.
    pub(super) warnings: Vec<String>,
}

pub(super) enum Contents {
    Single(Single),
    Profile(profile::Profile),
    Config(Config),
    /// The shipped models of this set, or of the richest below it.
    Champion(FeatureSet),
}

impl WeightsFile {
    /// Reads JSON, a Mzinga engine config, a Trainer profile or CSV, whichever `text` is.
    /// If `name` ends in `.toml`, it reads a feature file with its starting weights.
    /// `name` stands for the file in messages; no path is opened.
    pub fn parse(name: &str, text: &str) -> Result<Self, WeightsError> {
        let unreadable = text::unreadable_warning(text, 1);
        let mut warnings: Vec<_> = unreadable.clone().into_iter().collect();
        let contents = contents(name, text, &mut warnings).map_err(|problem| match unreadable {
            Some(warning) => WeightsError::new(name, format!("{problem} ({warning})")),
            None => WeightsError::new(name, problem),
        })?;
        let stem = std::path::Path::new(name).file_stem();
        let short_name = match &contents {
            Contents::Profile(profile) if !profile.name.is_empty() => profile.name.clone(),
            _ => stem.unwrap_or_default().to_string_lossy().into_owned(),
        };
        Ok(Self {
            source: name.to_owned(),
            name: short_name,
            contents,
            warnings,
        })
    }

    /// The game type that the weights were made for, if the file has just one.
    pub fn game_type(&self) -> Option<GameType> {
        match &self.contents {
            Contents::Single(single) => single.game_type,
            Contents::Config(config) => config.game_type(),
            Contents::Profile(_) | Contents::Champion(_) => None,
        }
    }

    /// The model with which this file plays `game_type`.
    ///
    /// # Errors
    /// If the file has no weights that can play the game type.
    pub fn for_game(&self, game_type: GameType) -> Result<Loaded, WeightsError> {
        let mut warnings = self.warnings.clone();
        let model = match &self.contents {
            Contents::Single(single) => Ok(single.for_game(game_type, &mut warnings)),
            Contents::Profile(profile) => Ok(profile.weights.clone().into()),
            Contents::Config(config) => config.for_game(game_type, &mut warnings).map(Model::from),
            Contents::Champion(set) => Ok(Model::champion_of(set, game_type)),
        };
        let named = |warning| format!("{}: {warning}", self.source);
        Ok(Loaded {
            name: self.name.clone(),
            origin: match &self.contents {
                Contents::Single(single) => single.origin.clone(),
                _ => None,
            },
            model: model.map_err(|problem| WeightsError::new(&self.source, problem))?,
            warnings: warnings.iter().map(named).collect(),
        })
    }
}

fn contents(name: &str, text: &str, warnings: &mut Vec<String>) -> Result<Contents, Problem> {
    if text.len() as u64 > MAX_WEIGHTS_BYTES {
        let limit = text::size(MAX_WEIGHTS_BYTES);
        return Err(format!("the file is larger than the limit of {limit}"));
    }
    // An upload or a library's caller may have read the file as it is.
    let text = &text::decode(text.as_bytes());
    let extension = std::path::Path::new(name).extension();
    let is_feature_file = extension.is_some_and(|found| found.eq_ignore_ascii_case("toml"));
    let own = |parsed: Result<ModelFile, ModelFileError>| match parsed {
        Ok(file) => Ok(Contents::Single(file.into())),
        Err(error) => Err(error.to_string()),
    };
    match text.trim_start().chars().next() {
        None => Err("the file is empty".into()),
        Some(_) if is_feature_file => own(ModelFile::parse_feature_file(text)),
        Some('{') => own(ModelFile::parse(text)),
        Some('<') => match xml::parse(text)? {
            root if root.is("Profile") => profile::read(&root).map(Contents::Profile),
            root => Config::read(&root).map(Contents::Config),
        },
        Some(_) => csv::read(text, warnings).map(Contents::Single),
    }
}
