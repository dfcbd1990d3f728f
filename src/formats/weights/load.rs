//! From a player's name, a path or a folder to weights.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::MAX_WEIGHTS_BYTES;
use super::convert::convert_model;
use super::file::{Contents, Loaded, WeightsError, WeightsFile};
use super::format::Format;
use super::single::Single;
use crate::eval::{FeatureSet, Weights};
use crate::formats::text::{self, ReadError};
use crate::hive::GameType;

const MAX_FOLDER_FILES: usize = 10_000;

/// Loads `hand`, `champion` or the weights file at the path `player`, to play `game_type`.
/// It reads every format that [`WeightsFile::parse`] does.
///
/// ```
/// use hivetune::{formats, hive::GameType};
///
/// let hand = formats::load("hand", GameType::BASE)?;
/// assert!(hand.warnings.is_empty());
/// assert!(formats::load("champion", GameType::BASE)?.model.network.is_some());
/// # Ok::<(), formats::WeightsError>(())
/// ```
pub fn load(player: &str, game_type: GameType) -> Result<Loaded, WeightsError> {
    WeightsFile::open(player)?.for_game(game_type)
}

/// Whether [`load`] knows this name without reading a path.
pub(crate) fn is_built_in(player: &str) -> bool {
    built_in(player, None).is_some()
}

/// The weights, in `set`, with which a player or a folder of players seeds a population.
/// A folder gives the profiles that the Trainer rated highest first, then the rest by name.
pub(crate) fn load_starts(
    player: &str,
    game_type: GameType,
    set: FeatureSet,
) -> Result<Vec<Loaded>, WeightsError> {
    let mut files = match built_in(player, Some(set.clone())) {
        Some(file) => vec![file],
        None if Path::new(player).is_dir() => read_folder(player)?,
        None => vec![WeightsFile::open(player)?],
    };
    files.sort_by_key(|file| match &file.contents {
        Contents::Profile(profile) => Reverse(profile.rating(game_type)),
        _ => Reverse(None),
    });
    let in_set = |file: &WeightsFile| {
        let loaded = file.for_game(game_type)?;
        let model = convert_model(&loaded.model, set.clone())
            .map_err(|error| WeightsError::new(&file.source, error))?;
        Ok(Loaded { model, ..loaded })
    };
    files.iter().map(in_set).collect()
}

impl WeightsFile {
    /// Opens `hand`, `champion` or the weights file at the path `player`.
    pub fn open(player: &str) -> Result<Self, WeightsError> {
        Self::open_in(player, None)
    }

    /// With a `set`, a built-in player is taken in that set.
    pub(crate) fn open_in(player: &str, set: Option<FeatureSet>) -> Result<Self, WeightsError> {
        if let Some(file) = built_in(player, set) {
            Ok(file)
        } else if player.eq_ignore_ascii_case("random") || player.starts_with("uhp:") {
            let problem = "this player has no weights; name hand, champion or a weights file";
            Err(WeightsError::new(player, problem))
        } else if Path::new(player).is_dir() {
            let problem = "a folder names many players; name one weights file";
            Err(WeightsError::new(player, problem))
        } else {
            read(Path::new(player))
        }
    }
}

fn built_in(player: &str, set: Option<FeatureSet>) -> Option<WeightsFile> {
    let name = player.to_ascii_lowercase();
    let contents = match name.as_str() {
        "hand" => Contents::Single(Single {
            origin: None,
            model: Weights::hand(set.unwrap_or(FeatureSet::Mzinga)).into(),
            game_type: None,
        }),
        "champion" => Contents::Champion(match set {
            Some(set) => set.base().unwrap_or(FeatureSet::Rich),
            None => FeatureSet::Network,
        }),
        _ => return None,
    };
    Some(WeightsFile {
        source: name.clone(),
        name,
        contents,
        warnings: Vec::new(),
    })
}

fn read(path: &Path) -> Result<WeightsFile, WeightsError> {
    let source = path.to_string_lossy();
    match text::read_bytes(path, MAX_WEIGHTS_BYTES) {
        Ok(bytes) => WeightsFile::parse(&source, &text::decode(&bytes)),
        Err(ReadError::Io { cause, .. }) if cause.kind() == io::ErrorKind::NotFound => {
            let problem = "no such file, and not a built-in player (hand, champion, random)";
            Err(WeightsError::new(&source, problem))
        }
        Err(error) => Err(WeightsError(error.to_string())),
    }
}

fn read_folder(folder: &str) -> Result<Vec<WeightsFile>, WeightsError> {
    let paths = weights_files_in(folder)?;
    paths.iter().map(|path| read(path)).collect()
}

/// In the order of their names. It leaves subfolders alone: the Trainer moves the profiles
/// that it has culled into one.
pub(crate) fn weights_files_in(folder: &str) -> Result<Vec<PathBuf>, WeightsError> {
    let fail = |problem: String| WeightsError::new(folder, problem);
    let mut paths: Vec<PathBuf> = Vec::new();
    for entry in fs::read_dir(folder).map_err(|error| fail(error.to_string()))? {
        let entry = entry.map_err(|error| fail(error.to_string()))?;
        let path = entry.path();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !is_hidden && Format::for_path(&path).is_some() && path.is_file() {
            paths.push(path);
        }
        if paths.len() > MAX_FOLDER_FILES {
            return Err(fail(format!("more than {MAX_FOLDER_FILES} weights files")));
        }
    }
    if paths.is_empty() {
        return Err(fail("the folder has no .xml, .json or .csv file".into()));
    }
    paths.sort();
    Ok(paths)
}
