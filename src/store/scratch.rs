//! A data folder that lasts only as long as a command.

use std::env;

use tempfile::TempDir;

use super::StoreError;

/// Only its owner can read it, since a database may hold the secrets of engines.
pub fn scratch_folder() -> Result<TempDir, StoreError> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = builder.prefix("hivetune-").tempdir();
    folder.map_err(StoreError::file(
        "make a temporary folder in",
        &env::temp_dir(),
    ))
}
