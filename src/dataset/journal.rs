//! The games of an export that is not complete, from which the same command goes on.
//!
//! The first line has the name of the export's draft, and each other line has one pair as JSON, in
//! order. Whatever follows a line that is cut short or is not the expected pair is played again.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::arena::{Fingerprint, Game, Pair};
use crate::formats::atomic::Draft;

const EXTENSION: &str = "resume";
const HASH_DIGITS: usize = 12;
/// The first line is padded to this length, so that it can be replaced.
const HEADING_BYTES: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("another command is writing the same data; it has {} open", .0.display())]
    InUse(PathBuf),
    #[error("cannot keep the games in {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

pub struct Journal {
    path: PathBuf,
    /// It is locked.
    file: BufReader<File>,
    /// Where the last pair that was read back ends. There is none once pairs are being added.
    read_up_to: Option<u64>,
    /// Whether it has a game that was played out.
    has_games: bool,
}

impl Journal {
    /// Opens or begins the journal of the job with this `fingerprint`, whose `draft` is to become
    /// the file `out`. The draft of a command that was killed is removed.
    pub fn open(out: &Path, draft: &Path, fingerprint: Fingerprint) -> Result<Self, JournalError> {
        let mut name = out.file_name().unwrap_or_default().to_owned();
        name.push(format!(".{fingerprint:.HASH_DIGITS$}.{EXTENSION}"));
        let path = out.with_file_name(name);
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let mut file = options.open(&path).map_err(at(&path))?;
        // A file system with no locks can still keep the games.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(JournalError::InUse(path));
        }
        replace_draft(&mut file, draft).map_err(at(&path))?;
        let length = file.metadata().map_err(at(&path))?.len();
        Ok(Self {
            path,
            file: BufReader::new(file),
            read_up_to: Some(HEADING_BYTES as u64),
            has_games: length > HEADING_BYTES as u64,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn has_games(&self) -> bool {
        self.has_games
    }

    /// The journals that commands with other settings have left for the same file.
    pub fn others(&self) -> Vec<PathBuf> {
        let output_of = |path: &Path| path.with_extension("").with_extension("");
        let own = self
            .path
            .with_file_name(".")
            .join(self.path.file_name().unwrap_or_default());
        let entries = fs::read_dir(self.path.with_file_name("."));
        let paths = entries
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let is_other = |path: &PathBuf| {
            *path != own
                && path.extension() == own.extension()
                && output_of(path) == output_of(&own)
        };
        paths.filter(is_other).collect()
    }

    /// The games of the next pair, if it has them. After the first `None` it has no more.
    pub fn read(&mut self, pair: &Pair) -> Result<Option<[Game; 2]>, JournalError> {
        let Some(start) = self.read_up_to else {
            return Ok(None);
        };
        let mut line = Vec::new();
        let length = self.file.read_until(b'\n', &mut line);
        let length = length.map_err(at(&self.path))?;
        let games = serde_json::from_slice(&line).ok();
        let games = games.filter(|games| line.ends_with(b"\n") && pair.check_games(games).is_ok());
        self.read_up_to = games.is_some().then_some(start + length as u64);
        if games.is_none() {
            self.cut_off(start).map_err(at(&self.path))?;
        }
        Ok(games)
    }

    fn cut_off(&mut self, length: u64) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(length))?;
        self.file.get_ref().set_len(length)
    }

    /// Adds the pairs that follow all that [`Self::read`] has given.
    pub fn add(&mut self, pairs: &[[Game; 2]]) -> Result<(), JournalError> {
        let mut lines = Vec::new();
        for games in pairs {
            serde_json::to_writer(&mut lines, games).expect("games have only string keys");
            lines.push(b'\n');
            self.has_games |= games.iter().any(|game| game.ending.fault().is_none());
        }
        self.file
            .get_mut()
            .write_all(&lines)
            .map_err(at(&self.path))
    }

    pub fn remove(self) -> Result<(), JournalError> {
        fs::remove_file(&self.path).map_err(at(&self.path))
    }
}

/// Leaves the `journal` at the end of its first line.
fn replace_draft(journal: &mut File, draft: &Path) -> io::Result<()> {
    let mut heading = Vec::new();
    (&*journal)
        .take(HEADING_BYTES as u64)
        .read_to_end(&mut heading)?;
    let earlier = String::from_utf8_lossy(&heading);
    let earlier = earlier.trim_end();
    if Draft::is_name_of_one(earlier) && !draft.ends_with(earlier) {
        // Only a kill has left it there.
        let _ = fs::remove_file(draft.with_file_name(earlier));
    }
    let name = draft.file_name().unwrap_or_default().to_string_lossy();
    journal.rewind()?;
    writeln!(journal, "{name:width$.width$}", width = HEADING_BYTES - 1)
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> JournalError {
    |cause| JournalError::Io {
        path: path.to_owned(),
        cause,
    }
}
