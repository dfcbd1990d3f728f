//! A weights file once it is read, and the choice among the game types that it holds.

use super::config::Config;
use super::single::Single;
use super::{MAX_WEIGHTS_BYTES, Problem, champion, csv, json, profile, toml, xml};
use crate::eval::{FeatureSet, Model, Weights};
use crate::formats::text::{self, BYTE_ORDER_MARK};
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

/// Weights ready to play one game type.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// A built-in name, a profile's name, or the file's name without its extension.
    pub name: String,
    /// The weights.
    pub weights: Weights,
    /// What the user should be told, such as that these were made for another game type.
    pub warnings: Vec<String>,
}

/// As [`Loaded`], for those that can play a network too.
#[derive(Debug)]
pub(crate) struct LoadedModel {
    pub name: String,
    pub model: Model,
    /// The run that a file says its weights are from, in words.
    pub origin: Option<String>,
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
    /// The shipped models, in the given set if there is a choice.
    Champion(Option<FeatureSet>),
}

impl WeightsFile {
    /// Reads JSON, a Mzinga engine config, a Trainer profile or CSV, whichever `text` is.
    /// If `name` ends in `.toml`, it reads a feature file with its starting weights.
    /// `name` stands for the file in messages; no path is opened.
    pub fn parse(name: &str, text: &str) -> Result<Self, WeightsError> {
        let unreadable = text::unreadable_warning(text, 1);
        let mut warnings = Vec::from_iter(unreadable.clone());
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

    /// The linear weights with which this file plays `game_type`. For `champion` they are
    /// the strongest built-in linear ones, and [`Weights::set`] says which.
    ///
    /// # Errors
    /// If the file has no weights that can play the game type, or holds a network.
    pub fn for_game(&self, game_type: GameType) -> Result<Loaded, WeightsError> {
        let LoadedModel {
            name,
            model,
            warnings,
            ..
        } = self.choose(game_type, FeatureSet::Rich)?;
        if model.network.is_some() {
            let problem = "the file holds a network, and only linear weights will do here";
            return Err(WeightsError::new(&self.source, problem));
        }
        Ok(Loaded {
            name,
            weights: model.weights,
            warnings,
        })
    }

    /// The model with which this file plays `game_type`.
    pub(crate) fn model_for(&self, game_type: GameType) -> Result<LoadedModel, WeightsError> {
        self.choose(game_type, FeatureSet::Network)
    }

    /// `champion` is of the `richest` set at most.
    fn choose(
        &self,
        game_type: GameType,
        richest: FeatureSet,
    ) -> Result<LoadedModel, WeightsError> {
        let mut warnings = self.warnings.clone();
        let model = match &self.contents {
            Contents::Single(single) => Ok(single.for_game(game_type, &mut warnings)),
            Contents::Profile(profile) => Ok(profile.weights.clone().into()),
            Contents::Config(config) => config.for_game(game_type, &mut warnings).map(Model::from),
            Contents::Champion(set) => {
                champion::for_game(game_type, set.unwrap_or(richest).min(richest))
            }
        };
        let named = |warning| format!("{}: {warning}", self.source);
        Ok(LoadedModel {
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
    text::ensure_text(text).map_err(|cause| cause.to_string())?;
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    match text.trim_start().chars().next() {
        None => Err("the file is empty".into()),
        Some(_) if toml::is_feature_file(name.as_ref()) => toml::read(text).map(Contents::Single),
        Some('{') => json::read(text).map(Contents::Single),
        Some('<') => match xml::parse(text)? {
            root if root.is("Profile") => profile::read(&root).map(Contents::Profile),
            root => Config::read(&root).map(Contents::Config),
        },
        Some(_) => csv::read(text, warnings).map(Contents::Single),
    }
}
