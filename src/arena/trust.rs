//! Which commands a player's file may start.
//!
//! An engine run's file looks like a file of weights, and may have come from anybody. So its engine
//! starts only if this user has a record of it, which a run of that engine or `hivetune trust`
//! makes. A record is named by all the text that the engine is started with and by the folder that
//! it starts in, and holds the engine's build. Only the numbers are left to the file.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use super::secrets::Audience;
use super::{Build, EngineSpec, Fingerprint};
use crate::formats::atomic::{self, WriteError};
use crate::formats::command_line::quote;

/// This is a stored format.
#[derive(Serialize, Deserialize)]
struct Record {
    /// These two are for the user, and are not read.
    engine: String,
    folder: String,
    build: Build,
}

#[derive(Debug, thiserror::Error)]
pub enum TrustError {
    #[error("there is no home folder for the list of trusted engines; set XDG_STATE_HOME")]
    NoHome,
    #[error("the engine cannot be started: {0}")]
    Engine(io::Error),
    #[error("cannot make {}: {}; XDG_STATE_HOME names another place", .0.display(), .1)]
    Folder(PathBuf, io::Error),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// A file whose engine was not started.
#[derive(Debug, thiserror::Error)]
#[error(
    "{file} holds a command and no weights, and {why}. If you want it to run, allow that with \
     `hivetune trust {}`. The command is: {command}",
    quote(file)
)]
pub struct Untrusted {
    file: String,
    command: String,
    why: Doubt,
}

#[derive(Debug, thiserror::Error)]
enum Doubt {
    #[error("you have neither tuned nor trusted that command in this folder")]
    Unknown,
    #[error("its program has changed since you tuned or trusted it")]
    OtherProgram,
    #[error("its file {} has changed since you tuned or trusted it", printable(.0))]
    OtherFile(String),
}

impl EngineSpec {
    /// Lets files start this engine, for as long as it is this `build`. Returns the record's path.
    pub fn trust(&self, build: &Build) -> Result<PathBuf, TrustError> {
        let records = folder_of_records()?;
        create_private_folder(&records)
            .map_err(|cause| TrustError::Folder(records.clone(), cause))?;
        // An export has `***` for a credential, unless its owner writes the value there.
        let exported = self.shown_to(Audience::Owner);
        if exported != *self {
            exported.write_record(&records, build)?;
        }
        self.write_record(&records, build)
    }

    /// For an engine as the `file` gives it, with any credentials still hidden.
    pub(super) fn check_trust(&self, file: &str) -> Result<(), Untrusted> {
        self.compare_with_record().map_err(|why| Untrusted {
            file: printable(file),
            command: self.in_full(),
            why,
        })
    }

    /// As it is written after `uhp:`, with all that it is given but for credentials. No part of
    /// it can hide another on a terminal.
    pub fn in_full(&self) -> String {
        let without_values = Self {
            values: Vec::new(),
            ..self.shown_to(Audience::Owner)
        };
        printable(&without_values.written())
    }

    fn compare_with_record(&self) -> Result<(), Doubt> {
        let trusted = self.read_record().ok_or(Doubt::Unknown)?.build;
        let found = self.build_beside(Some(&trusted));
        let found = found.map_err(|_| Doubt::OtherProgram)?;
        match trusted.changed_file(&found) {
            Some(name) => Err(Doubt::OtherFile(name.to_owned())),
            None if trusted.differs_from(&found) => Err(Doubt::OtherProgram),
            None => Ok(()),
        }
    }

    fn read_record(&self) -> Option<Record> {
        let name = self.record_name(&self.working_folder().ok()?);
        let bytes = fs::read(folder_of_records().ok()?.join(name)).ok()?;
        serde_json::from_slice(&bytes).ok()
    }

    fn write_record(&self, records: &Path, build: &Build) -> Result<PathBuf, TrustError> {
        let folder = self.working_folder().map_err(TrustError::Engine)?;
        let record = Record {
            engine: self.in_full(),
            folder: folder.display().to_string(),
            build: self.build_beside(Some(build)).map_err(TrustError::Engine)?,
        };
        let path = records.join(self.record_name(&folder));
        atomic::overwrite(&path, format!("{:#}\n", serde_json::json!(record)))?;
        Ok(path)
    }

    /// The same words start other code in another folder.
    fn working_folder(&self) -> io::Result<PathBuf> {
        self.locate(".").canonicalize()
    }

    /// This is a stored format.
    fn record_name(&self, folder: &Path) -> String {
        let options = self.options.iter().map(|(name, value)| {
            let is_number = value.parse().is_ok_and(f64::is_finite);
            (name, (!is_number).then_some(value))
        });
        let setup = &self.setup;
        let identity = Fingerprint::of(&(
            folder.as_os_str().as_encoded_bytes(),
            &self.command,
            options.collect::<Vec<_>>(),
            &setup.env,
            &setup.params,
            &setup.names,
            (setup.file_name(), setup.plain_template_text()),
        ));
        format!("{identity}.json")
    }
}

/// It never depends on the working folder, which may be a stranger's.
fn folder_of_records() -> Result<PathBuf, TrustError> {
    let places = [
        env::var_os("XDG_STATE_HOME").map(PathBuf::from),
        env::home_dir().map(|home| home.join(".local").join("state")),
    ];
    let state = places.into_iter().flatten().find(|path| path.is_absolute());
    let state = state.ok_or(TrustError::NoHome)?;
    Ok(state.join("hivetune").join("trusted-engines"))
}

fn create_private_folder(path: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Escapes line breaks, a terminal's codes and invisible characters.
fn printable(text: &str) -> String {
    let escaped = |character: char| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escaped).collect()
}
