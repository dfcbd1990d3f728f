//! A checked copy of a database that may be in use.

use std::{fs, io, path::Path};

use sqlx::{ConnectOptions, Connection};

use super::{StoreError, database::options, inspect::check, read_only::ReadAccess};
use crate::formats::{
    atomic::Draft,
    data_folder::{self, DATABASE, LOCK},
};

/// Copies the database of `folder` to `out` and returns the copy's size in bytes.
/// `out` changes only once the copy is whole and has passed SQLite's integrity check.
pub async fn backup(folder: &Path, out: &Path) -> Result<u64, StoreError> {
    let source = folder.join(DATABASE);
    let access = ReadAccess::find(folder).await?;

    let cannot_write = || StoreError::file("write", out);
    let out_folder = match out.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(out_folder).map_err(cannot_write())?;
    check_target(out, folder).map_err(cannot_write())?;
    let draft = Draft::new_in(out_folder).map_err(cannot_write())?;
    access
        .copy_to(draft.path())
        .await
        .map_err(|error| match error {
            StoreError::File { cause, .. } => cannot_write()(cause),
            other => other,
        })?;
    let checked = async {
        let mut copy = options(draft.path()).read_only(true).connect().await?;
        check(&mut copy, &source, "integrity_check(1)").await?;
        Ok::<_, StoreError>(copy.close().await?)
    };
    checked.await.map_err(|error| error.about(&source))?;

    let bytes = draft.file().metadata().map_err(cannot_write())?.len();
    draft.persist(out).map_err(cannot_write())?;
    Ok(bytes)
}

/// An earlier backup may be replaced, even under the database's own name. The files of a folder
/// that has been served, or that is being copied, may not, and nor may devices.
fn check_target(out: &Path, source: &Path) -> io::Result<()> {
    if out.metadata().is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a file"));
    }
    match data_folder::owner_of(out) {
        Some(owner) if owner.join(LOCK).exists() || source.canonicalize()? == owner => {
            Err(io::Error::other("it belongs to a data folder"))
        }
        _ => Ok(()),
    }
}
