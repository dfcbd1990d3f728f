//! Keeps a file under another name, such as `champion.old-1.json`, before its own is taken.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, de::IgnoredAny};

use super::{Draft, WriteError, at, folder_of};
use crate::formats::text::{self, MEGABYTE};

const DATABASE_HEADER: &[u8; 16] = b"SQLite format 3\0";
/// No run's champion is as large.
const MOST_COMPARED_BYTES: u64 = 16 * MEGABYTE;

/// Copies the file at `path` to a name beside it, unless such a copy is there already.
pub fn keep_copy(path: &Path) -> Result<PathBuf, WriteError> {
    if let Some(copy) = existing_copy(path) {
        return Ok(copy);
    }
    let kept = free_name(path, "old");
    let copy = || {
        let draft = Draft::new_in(folder_of(path))?;
        let mut original = File::open(path)?;
        let permissions = original.metadata()?.permissions();
        draft.file().set_permissions(permissions)?;
        io::copy(&mut original, &mut draft.file())?;
        draft.persist(&kept)
    };
    copy().map_err(at(&kept))?;
    Ok(kept)
}

/// As [`keep_copy`], but nothing is left at `path`.
pub fn move_aside(path: &Path) -> Result<PathBuf, WriteError> {
    let kept = keep_copy(path)?;
    fs::remove_file(path).map_err(at(path))?;
    Ok(kept)
}

fn existing_copy(path: &Path) -> Option<PathBuf> {
    // A link may lead back to the file that is about to go.
    let is_copy = |name: &PathBuf| !name.is_symlink() && are_equal(path, name);
    let names = (1..).map(|number| numbered(path, "old", number));
    names.take_while(|name| is_taken(name)).find(is_copy)
}

pub(super) fn free_name(path: &Path, word: &str) -> PathBuf {
    let mut number = 1;
    while is_taken(&numbered(path, word, number)) {
        number += 1;
    }
    numbered(path, word, number)
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// The extension stays last, since readers go by it.
fn numbered(path: &Path, word: &str, number: u64) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!(".{word}-{number}"));
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    let read = || text::read_bytes(path, MOST_COMPARED_BYTES).ok();
    path.is_file().then(read).flatten()
}

/// Large files count as different.
pub(super) fn are_equal(a: &Path, b: &Path) -> bool {
    contents(a).is_some_and(|a| Some(a) == contents(b))
}

pub(super) fn is_database(path: &Path) -> bool {
    let mut header = [0; DATABASE_HEADER.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header == *DATABASE_HEADER
}

/// Whether the file holds what a run has tuned.
pub fn is_champion(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Document {
        provenance: Provenance,
    }
    #[derive(Deserialize)]
    struct Provenance {
        run: Option<IgnoredAny>,
    }

    let document = contents(path).map(|bytes| serde_json::from_str(&text::decode(&bytes)));
    matches!(document, Some(Ok(Document { provenance })) if provenance.run.is_some())
}
