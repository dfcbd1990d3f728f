//! A checked copy of a database that may be in use.

use std::{fs, io, path::Path};

use sqlx::{ConnectOptions, Connection};

use super::{
    StoreError,
    inspect::{check, inspect},
    open::{DATABASE, options},
};

/// Copies the database of `folder` to `out` and returns the copy's size in bytes.
/// `out` changes only once the copy is whole and has passed SQLite's integrity check.
pub async fn backup(folder: &Path, out: &Path) -> Result<u64, StoreError> {
    let source = folder.join(DATABASE);
    if !source.exists() {
        return Err(StoreError::Missing(source));
    }
    inspect(&source, false).await?;

    let cannot_write = || StoreError::file("write", out);
    let out_folder = match out.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    };
    fs::create_dir_all(out_folder).map_err(cannot_write())?;
    check_target(out).map_err(cannot_write())?;
    let draft = tempfile::NamedTempFile::new_in(out_folder).map_err(cannot_write())?;
    let Some(draft_name) = draft.path().to_str() else {
        return Err(cannot_write()(io::Error::other("the path is not UTF-8")));
    };

    let copy = async {
        let mut connection = options(&source).read_only(true).connect().await?;
        sqlx::query("VACUUM INTO ?")
            .bind(draft_name)
            .execute(&mut connection)
            .await?;
        let mut copy = options(draft.path()).read_only(true).connect().await?;
        check(&mut copy, &source, "integrity_check(1)").await?;
        Ok::<_, StoreError>(copy.close().await?)
    };
    copy.await.map_err(|error| match error.is_out_of_room() {
        true => cannot_write()(io::Error::other(error)),
        false => error.about(&source),
    })?;

    // VACUUM INTO does not promise to sync what it writes.
    draft.as_file().sync_all().map_err(cannot_write())?;
    let file = draft
        .persist(out)
        .map_err(|error| cannot_write()(error.error))?;
    Ok(file.metadata().map_err(cannot_write())?.len())
}

/// An earlier backup may be replaced; a data folder's own files and devices may not.
fn check_target(out: &Path) -> io::Result<()> {
    let Ok(existing) = out.canonicalize() else {
        return Ok(());
    };
    if !existing.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let name = existing.file_name().unwrap_or_default();
    let is_working_file = ["db", "db-wal", "db-shm", "lock"]
        .iter()
        .any(|extension| *name == *format!("hivetune.{extension}"));
    if is_working_file && existing.with_extension("lock").exists() {
        return Err(io::Error::other("it belongs to a data folder"));
    }
    Ok(())
}
