//! Rows in a temporary file, so that a fit can pass over more of them than memory would hold.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use crate::fit::linear::{RowSource, Rows};

pub struct Spool {
    file: Mutex<File>,
    /// Where each part begins, and where the last one ends.
    bounds: Vec<u64>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot keep the rows in a temporary file in {folder}: {0}; TMPDIR names another folder", folder = std::env::temp_dir().display())]
pub struct SpoolError(io::Error);

impl Spool {
    pub(super) fn new() -> Result<Self, SpoolError> {
        Ok(Self {
            file: Mutex::new(tempfile::tempfile().map_err(SpoolError)?),
            bounds: vec![0],
        })
    }

    /// All parts are added before any is read.
    pub(super) fn add(&mut self, rows: &Rows) -> Result<(), SpoolError> {
        let file = self.file.get_mut().unwrap_or_else(PoisonError::into_inner);
        file.write_all(&rows.to_bytes()).map_err(SpoolError)?;
        self.bounds
            .push(file.stream_position().map_err(SpoolError)?);
        Ok(())
    }
}

impl RowSource for Spool {
    type Error = SpoolError;

    fn parts(&self) -> usize {
        self.bounds.len() - 1
    }

    fn part(&self, index: usize) -> Result<Cow<'_, Rows>, SpoolError> {
        let (start, end) = (self.bounds[index], self.bounds[index + 1]);
        let mut bytes = vec![0; (end - start) as usize];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start)).map_err(SpoolError)?;
        file.read_exact(&mut bytes).map_err(SpoolError)?;
        drop(file);
        Ok(Cow::Owned(Rows::from_bytes(&bytes)))
    }
}
