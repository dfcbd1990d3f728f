//! Saves games: all in one file, or each in a PGN file of its own.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf, is_separator};

use super::{Parsed, Record, list};
use crate::formats::atomic::{AtomicFile, WriteError, at};

#[derive(Clone, Copy, PartialEq)]
pub enum GameFormat {
    Strings,
    Pgn,
}

impl GameFormat {
    /// PGN for a folder or a name that ends in `.pgn`.
    pub fn for_path(path: &Path) -> GameFormat {
        let extension = path.extension().unwrap_or_default();
        if names_folder(path) || extension.eq_ignore_ascii_case("pgn") {
            GameFormat::Pgn
        } else {
            GameFormat::Strings
        }
    }

    /// A game that was read, with its own spelling of the moves if it is a game string.
    pub fn rewrite(self, game: &Parsed) -> String {
        match self {
            GameFormat::Strings => list::entry(&game.record, &game.as_written),
            GameFormat::Pgn => game.record.to_pgn(),
        }
    }
}

/// Whether `path` is a folder, or ends with a slash to ask for one.
pub fn names_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(is_separator)
}

pub struct GameWriter {
    path: PathBuf,
    format: GameFormat,
    /// None for a folder.
    file: Option<AtomicFile>,
    games: u64,
}

impl GameWriter {
    /// A folder gets `game-000001.pgn` and so on, since most programs read one game a file.
    /// It must not have such files yet, so that two sets of games are never mixed.
    pub fn create(path: &Path, format: GameFormat) -> Result<Self, WriteError> {
        let file = if names_folder(path) {
            prepare_folder(path, format).map_err(at(path))?;
            None
        } else {
            Some(AtomicFile::create(path)?)
        };
        Ok(Self {
            path: path.to_owned(),
            format,
            file,
            games: 0,
        })
    }

    pub fn add(&mut self, record: &Record) -> Result<(), WriteError> {
        self.write(&match self.format {
            GameFormat::Strings => record.to_list_entry(),
            GameFormat::Pgn => record.to_pgn(),
        })
    }

    pub fn add_parsed(&mut self, game: &Parsed) -> Result<(), WriteError> {
        self.write(&self.format.rewrite(game))
    }

    fn write(&mut self, game: &str) -> Result<(), WriteError> {
        self.games += 1;
        if let Some(file) = &mut self.file {
            return file.write_all(game.as_bytes()).map_err(at(&self.path));
        }
        let path = self.path.join(format!("game-{:06}.pgn", self.games));
        let written = File::create_new(&path).and_then(|mut file| file.write_all(game.as_bytes()));
        written.map_err(at(&path))
    }

    /// A single file appears only now.
    pub fn finish(self) -> Result<(), WriteError> {
        self.file.map_or(Ok(()), AtomicFile::commit)
    }

    /// As [`AtomicFile::commit_part`], for the games so far.
    pub fn finish_part(self) -> Result<PathBuf, WriteError> {
        self.file.map_or(Ok(self.path), AtomicFile::commit_part)
    }
}

fn prepare_folder(folder: &Path, format: GameFormat) -> io::Result<()> {
    if format != GameFormat::Pgn {
        return Err(io::Error::other("a folder takes only PGN; name a file"));
    }
    fs::create_dir_all(folder)?;
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.starts_with("game-") && name.ends_with(".pgn") {
            let cause = format!("it already has games, such as {name}; name another folder");
            return Err(io::Error::other(cause));
        }
    }
    Ok(())
}
