//! Writes after which a file holds either all of the old bytes or all of the new, and after which
//! nothing is gone that cannot be made again.

mod draft;
mod keep;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

pub use draft::{Draft, ScratchFolder, end_without_drafts};
pub use keep::{is_champion, keep_copy, move_aside};

use super::data_folder;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    path: PathBuf,
    cause: io::Error,
}

/// Replaces the file at `path` with `bytes`, as [`AtomicFile::commit`] does.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
    AtomicFile::create(path)?.with(bytes.as_ref())?.commit()
}

/// As [`write`], for a caller who knows that the old file can be made again, or has kept it.
pub fn overwrite(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
    AtomicFile::create(path)?.with(bytes.as_ref())?.replace()
}

/// As [`overwrite`], for the owner of a data folder and one of that folder's own files.
pub fn write_in_data_folder(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), WriteError> {
    let file = AtomicFile::create_anywhere(path)?;
    file.with(bytes.as_ref())?.replace()
}

/// Whether `path` is a name for this process's standard output.
pub fn is_stdout(path: &Path) -> bool {
    let names = ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
    names.iter().any(|name| path.as_os_str() == *name)
}

/// Fails if [`AtomicFile::create`] would, and changes no file. It does not open a pipe, whose
/// reader would take the closing for the end.
pub fn check(path: &Path) -> Result<(), WriteError> {
    let is_special = fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
    if is_special || is_stream(path) {
        return Ok(());
    }
    AtomicFile::create(path).map(drop)
}

/// A file that appears on [`commit`](Self::commit). Dropping it changes nothing.
pub struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<Box<dyn Write + Send + Sync>>,
    /// The draft and the file it will replace. A stream or a device is written directly.
    rename: Option<(Draft, PathBuf)>,
}

impl AtomicFile {
    /// Creates any missing folders. An existing file keeps its permissions, and a link its target.
    /// A read-only file and a data folder's own files are refused. `-` is the standard output.
    pub fn create(path: &Path) -> Result<Self, WriteError> {
        // The folders come first, since a path may lead through a missing one and back with `..`.
        fs::create_dir_all(folder_of(path)).map_err(at(path))?;
        if let Some(folder) = data_folder::owner_of(path) {
            let cause = format!("it belongs to the data folder {}", folder.display());
            return Err(at(path)(io::Error::other(cause)));
        }
        Self::create_anywhere(path)
    }

    fn create_anywhere(path: &Path) -> Result<Self, WriteError> {
        Self::open(path).map_err(at(path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let opened = |writer: Box<dyn Write + Send + Sync>, rename| Self {
            path: path.to_owned(),
            writer: BufWriter::new(writer),
            rename,
        };
        // A socket cannot be opened again by its name.
        if is_stdout(path) {
            return Ok(opened(Box::new(io::stdout()), None));
        }
        let existing = fs::metadata(path).ok();
        let target = match &existing {
            Some(existing) if !existing.is_file() || is_stream(path) => {
                let stream = File::options().append(true).open(path)?;
                return Ok(opened(Box::new(stream), None));
            }
            Some(existing) if existing.permissions().readonly() => {
                return Err(io::Error::other("the file is read-only"));
            }
            Some(_) => fs::canonicalize(path)?,
            None if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::Error::other("it names a folder; name a file"));
            }
            None => path.to_owned(),
        };
        let folder = folder_of(&target);
        fs::create_dir_all(folder)?;
        let draft = Draft::new_in(folder)?;
        let file = draft.file().try_clone()?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok(opened(Box::new(file), Some((draft, target))))
    }

    /// The hidden file that is being written. A stream or a device has none.
    pub fn draft(&self) -> Option<&Path> {
        self.rename.as_ref().map(|(draft, _)| draft.path())
    }

    fn with(mut self, bytes: &[u8]) -> Result<Self, WriteError> {
        self.write_all(bytes).map_err(at(&self.path))?;
        Ok(self)
    }

    /// Puts the file in place. A run's champion or a database that was there is first kept under
    /// another name, which is logged.
    pub fn commit(mut self) -> Result<(), WriteError> {
        self.flush().map_err(at(&self.path))?;
        if let Some((draft, target)) = &self.rename
            && (keep::is_database(target) || is_champion(target))
            && !keep::are_equal(target, draft.path())
        {
            let kept = keep_copy(&self.path)?;
            let (path, kept) = (self.path.display(), kept.display());
            tracing::warn!("the earlier {path} cannot be made again, so it is kept as {kept}");
        }
        self.replace()
    }

    /// Commits the part that an interrupted command has made, and returns where it is. A file that
    /// is already there stays, and the part gets a name beside it, such as `games.part-1.pgn`.
    pub fn commit_part(mut self) -> Result<PathBuf, WriteError> {
        if let Some((_, target)) = &mut self.rename
            && fs::metadata(&*target).is_ok_and(|existing| existing.len() > 0)
        {
            *target = keep::free_name(target, "part");
            self.path.clone_from(target);
        }
        let path = self.path.clone();
        self.replace().map(|()| path)
    }

    fn replace(mut self) -> Result<(), WriteError> {
        self.flush().map_err(at(&self.path))?;
        match self.rename {
            Some((draft, target)) => draft.persist(&target).map_err(at(&self.path)),
            None => Ok(()),
        }
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The shell may have pointed one of these at a file, which is not ours to replace.
fn is_stream(path: &Path) -> bool {
    let streams = ["/dev/stderr", "/dev/fd", "/proc/self/fd"];
    is_stdout(path) || streams.iter().any(|stream| path.starts_with(stream))
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub(super) fn at(path: &Path) -> impl FnOnce(io::Error) -> WriteError {
    |cause| WriteError {
        path: path.to_owned(),
        cause,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/file");
        write(&path, "old").unwrap();
        let mut file = AtomicFile::create(&path).unwrap();
        file.write_all(b"new").unwrap();
        file.flush().unwrap();
        drop(file);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder_of(&path)).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn links_and_permissions_survive() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        write(&link, "new").unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
        let mode = fs::metadata(&real).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o640);
    }

    #[test]
    fn a_part_never_replaces_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games.pgn");
        for name in ["games.pgn", "games.part-1.pgn", "games.part-2.pgn"] {
            let file = AtomicFile::create(&path).unwrap();
            let written = file.with(name.as_bytes()).unwrap().commit_part().unwrap();
            assert!(written.ends_with(name), "{written:?}");
            assert_eq!(fs::read_to_string(written).unwrap(), name);
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), "games.pgn");
    }
}
