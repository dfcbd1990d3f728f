//! Hidden files that become outputs, and the list by which a process removes them as it ends.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::folder_of;

const DRAFT_PREFIX: &str = ".hivetune-";
const TRIES_TO_REMOVE: u32 = 100;

/// Every draft and scratch folder on disk. One is made, renamed or removed only under this lock.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every draft, and lets no thread make another while `end` ends the process.
pub fn end_without_drafts(end: impl FnOnce()) {
    let drafts = drafts();
    for path in drafts.iter() {
        let _ = fs::remove_file(path).or_else(|_| remove_busy_folder(path));
    }
    end();
}

/// Other threads are still at work in it, and SQLite makes a new file for each transaction.
fn remove_busy_folder(path: &Path) -> io::Result<()> {
    for _ in 1..TRIES_TO_REMOVE {
        match fs::remove_dir_all(path) {
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => {}
            removed => return removed,
        }
    }
    fs::remove_dir_all(path)
}

/// A temporary folder, which goes as a draft does. Only its owner can read it.
pub struct ScratchFolder(PathBuf);

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut drafts = drafts();
        let path = builder.prefix("hivetune-").tempdir()?.keep();
        drafts.push(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let mut drafts = drafts();
        drafts.retain(|path| *path != self.0);
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// An empty hidden file, which is removed unless it is [persisted](Self::persist).
pub struct Draft {
    file: File,
    path: PathBuf,
}

impl Draft {
    pub fn new_in(folder: &Path) -> io::Result<Self> {
        let mut drafts = drafts();
        let (file, path) = tempfile::Builder::new()
            .prefix(DRAFT_PREFIX)
            .make_in(folder, |path| File::create_new(path))?
            .keep()?;
        drafts.push(path.clone());
        Ok(Self { file, path })
    }

    /// Whether a draft can have this file name.
    pub fn is_name_of_one(name: &str) -> bool {
        let rest = name.strip_prefix(DRAFT_PREFIX);
        rest.is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Syncs the draft, and puts it in the place of `target`, which is in the same folder.
    pub fn persist(self, target: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        {
            let mut drafts = drafts();
            fs::rename(&self.path, target)?;
            drafts.retain(|path| *path != self.path);
        }
        // Not every system can sync a folder, and the file is in place either way.
        let _ = File::open(folder_of(target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        if let Some(place) = drafts.iter().position(|path| *path == self.path) {
            let _ = fs::remove_file(drafts.swap_remove(place));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn a_folder_goes_even_while_a_thread_makes_files_in_it() {
        let parent = tempfile::tempdir().unwrap();
        for round in 0..200 {
            let folder = parent.path().join(round.to_string());
            fs::create_dir(&folder).unwrap();
            let journal = |number: u32| folder.join(format!("journal-{number}"));
            thread::scope(|scope| {
                scope.spawn(|| (0..50).try_for_each(|number| fs::write(journal(number), "")));
                while !journal(0).exists() {
                    thread::yield_now();
                }
                remove_busy_folder(&folder).unwrap();
            });
            assert!(!folder.exists());
        }
    }
}
