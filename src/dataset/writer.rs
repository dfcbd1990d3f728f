//! Writes the positions of games to a file, which appears once it is complete.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::npz::{self, Arrays};
use super::{Columns, LabelledGame, csv, is_npz};
use crate::formats::atomic::{AtomicFile, WriteError};

const STDOUT: &str = "/dev/stdout";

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
        let path = match path.as_os_str() == "-" {
            true => Path::new(STDOUT),
            false => path,
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_csv = extension == "csv" || path == Path::new(STDOUT);
        if !is_csv && !is_npz(path) {
            return Err(PositionsError::Extension(path.to_owned()));
        }
        let is_taken = |name: &&String| csv::COLUMNS.iter().any(|it| it.eq_ignore_ascii_case(name));
        if let Some(name) = columns.features.iter().find(is_taken).filter(|_| is_csv) {
            return Err(PositionsError::NameTaken(name.clone()));
        }
        let mut file = AtomicFile::create(path)?;
        let arrays = match is_csv {
            true => file
                .write_all(csv::header(&columns).as_bytes())
                .map(|()| None),
            false => Arrays::in_folder(&path.with_file_name(".")).map(Some),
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
            let count = game.plies().len().min(self.room());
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
                    .try_for_each(|it| arrays.add(it))
            }
            None => {
                let rows =
                    numbered.map(|(number, game, count)| csv::rows(columns, number, game, count));
                rows.collect::<Vec<_>>()
                    .iter()
                    .try_for_each(|it| self.file.write_all(it.as_bytes()))
            }
        };
        written.map_err(at(&self.path))
    }

    pub fn finish(mut self) -> Result<(), PositionsError> {
        if let Some(arrays) = self.arrays {
            let written =
                arrays.write_archive(&self.columns, self.positions, self.games, &mut self.file);
            written.map_err(at(&self.path))?;
        }
        Ok(self.file.commit()?)
    }
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> PositionsError {
    |cause| PositionsError::Io {
        path: path.to_owned(),
        cause,
    }
}
