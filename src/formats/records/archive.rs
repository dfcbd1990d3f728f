//! Zip archives of records, as Boardspace publishes its games. Nothing is unpacked to disk.

use std::io::{self, Read, Seek};
use std::path::Path;

use zip::{ZipArchive, result::ZipError};

use crate::formats::text::{self, MEGABYTE};

/// What the records of one archive may unpack to.
const MAX_UNPACKED_BYTES: u64 = 1024 * MEGABYTE;
const MAX_ENTRIES: usize = 500_000;
/// Of an archive with files, and of an empty one.
const SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
pub(super) const SIGNATURE_BYTES: u64 = 4;

#[derive(Debug, thiserror::Error)]
pub(super) enum ArchiveError {
    #[error("the zip archive cannot be read: {0}")]
    Damaged(#[from] ZipError),
    #[error(
        "its records unpack to more than the limit of {}; unpack it, and name the folder",
        text::size(MAX_UNPACKED_BYTES)
    )]
    TooLarge,
    #[error("it has more than the limit of {MAX_ENTRIES} files; unpack it, and name the folder")]
    TooManyFiles,
}

pub(super) fn begins(start: &[u8]) -> bool {
    SIGNATURES.contains(&start)
}

pub(super) struct Entry {
    pub name: String,
    pub bytes: u64,
    index: usize,
}

pub(super) struct Archive<R>(ZipArchive<R>);

impl<R: Read + Seek> Archive<R> {
    pub fn open(input: R) -> Result<Self, ArchiveError> {
        let archive = ZipArchive::new(input)?;
        if archive.len() > MAX_ENTRIES {
            return Err(ArchiveError::TooManyFiles);
        }
        Ok(Self(archive))
    }

    /// The visible files that are wanted, in the order of their names.
    pub fn entries(&mut self, is_wanted: fn(&Path) -> bool) -> Result<Vec<Entry>, ArchiveError> {
        let (mut entries, mut total) = (Vec::new(), 0_u64);
        for index in 0..self.0.len() {
            let file = self.0.by_index_raw(index)?;
            let name = file.name().replace('\\', "/");
            let is_hidden = |part: &str| part.starts_with('.') && !matches!(part, "." | "..");
            if file.is_file() && is_wanted(Path::new(&name)) && !name.split('/').any(is_hidden) {
                let bytes = file.size();
                total = total.saturating_add(bytes);
                entries.push(Entry { name, bytes, index });
            }
        }
        if total > MAX_UNPACKED_BYTES {
            return Err(ArchiveError::TooLarge);
        }
        entries.sort_by(|a, b| Path::new(&a.name).cmp(Path::new(&b.name)));
        Ok(entries)
    }

    /// The contents, once they have proved to have their stated size and checksum. So no game
    /// comes from a damaged file, and a false size gets round no limit.
    pub fn contents(&mut self, entry: &Entry) -> io::Result<impl Read> {
        let mut at_most = self.0.by_index(entry.index)?.take(entry.bytes + 1);
        if io::copy(&mut at_most, &mut io::sink())? != entry.bytes {
            return Err(io::Error::other("it does not have its stated size"));
        }
        drop(at_most);
        Ok(self.0.by_index(entry.index)?)
    }
}
