//! Writes the positions of games to a file, which appears once it is complete.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::npz::{self, Arrays};
use super::{Columns, LabelledGame, csv, is_npz};
use crate::formats::atomic::{self, AtomicFile, WriteError};

#[derive(Debug, thiserror::Error)]
pub enum PositionsError {
    #[error("{}: the name must end in .csv or .npz", .0.display())]
    Extension(PathBuf),
    #[error("the feature `{0}` has the name of another column; rename it, or write .npz")]
    NameTaken(String),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("cannot write {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl PositionsError {
    /// Whether a reader such as `head` has seen enough.
    pub fn is_broken_pipe(&self) -> bool {
        matches!(self, Self::Io { cause, .. } if cause.kind() == io::ErrorKind::BrokenPipe)
    }
}

pub struct PositionWriter {
    path: PathBuf,
    file: AtomicFile,
    columns: Columns,
    /// Without them, the file is CSV.
    arrays: Option<Arrays>,
    most_positions: usize,
    positions: usize,
    games: usize,
}

impl PositionWriter {
    /// The extension decides the format, and `-` is CSV on stdout. It writes no more than `most_positions`.
    pub fn create(
        path: &Path,
        columns: Columns,
        most_positions: usize,
    ) -> Result<Self, PositionsError> {
        let extension = path.extension().unwrap_or_default();
        let is_csv = extension.eq_ignore_ascii_case("csv") || atomic::is_stdout(path);
        if !is_csv && !is_npz(path) {
            return Err(PositionsError::Extension(path.to_owned()));
        }
        let own_names = csv::own_names(&columns);
        for name in columns.features.iter().filter(|_| is_csv) {
            if own_names.iter().any(|own| own.eq_ignore_ascii_case(name)) {
                return Err(PositionsError::NameTaken(name.clone()));
            }
        }
        let mut file = AtomicFile::create(path)?;
        let arrays = if is_csv {
            let header = csv::header(&columns);
            file.write_all(header.as_bytes()).map(|()| None)
        } else {
            Arrays::in_folder(&path.with_file_name("."), &columns).map(Some)
        };
        Ok(Self {
            arrays: arrays.map_err(at(path))?,
            path: path.to_owned(),
            file,
            columns,
            most_positions,
            positions: 0,
            games: 0,
        })
    }

    /// See [`AtomicFile::draft`].
    pub fn draft(&self) -> Option<&Path> {
        self.file.draft()
    }

    pub fn positions(&self) -> usize {
        self.positions
    }

    pub fn games(&self) -> usize {
        self.games
    }

    /// How many more positions it takes.
    pub fn room(&self) -> usize {
        self.most_positions - self.positions
    }

    pub fn add(&mut self, games: &[LabelledGame]) -> Result<(), PositionsError> {
        let mut numbered = Vec::new();
        for game in games {
            let count = game.plies().count().min(self.room());
            if count > 0 {
                numbered.push((self.games as u32, game, count));
                self.games += 1;
                self.positions += count;
            }
        }
        let (numbered, columns) = (numbered.into_par_iter(), &self.columns);
        let written = match &mut self.arrays {
            Some(arrays) => {
                let encoded =
                    numbered.map(|(number, game, count)| npz::encode(columns, number, game, count));
                encoded
                    .collect::<Vec<_>>()
                    .iter()
                    .try_for_each(|game| arrays.add(game))
            }
            None => {
                let rows =
                    numbered.map(|(number, game, count)| csv::rows(columns, number, game, count));
                rows.collect::<Vec<_>>()
                    .iter()
                    .try_for_each(|rows| self.file.write_all(rows.as_bytes()))
            }
        };
        written.map_err(at(&self.path))
    }

    pub fn finish(self) -> Result<(), PositionsError> {
        Ok(self.into_file()?.commit()?)
    }

    /// For less than was asked for, which replaces no file. Returns where it went.
    pub fn finish_part(self) -> Result<PathBuf, PositionsError> {
        Ok(self.into_file()?.commit_part()?)
    }

    fn into_file(mut self) -> Result<AtomicFile, PositionsError> {
        if let Some(arrays) = self.arrays {
            let written =
                arrays.write_archive(&self.columns, self.positions, self.games, &mut self.file);
            written.map_err(at(&self.path))?;
        }
        Ok(self.file)
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> PositionsError {
    |cause| PositionsError::Io {
        path: path.to_owned(),
        cause,
    }
}
