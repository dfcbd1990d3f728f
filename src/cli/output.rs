//! The one way that a command writes a file: [`check`] before the work, and then [`atomic`].
//! [`Output`] is `--format` and `--out`, for the commands that write weights or results.

mod inputs;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail};
pub use inputs::Inputs;

use super::{signals, usage};
use crate::formats::{Format, Tuned, atomic, records};

/// Fails unless the file `path` can be written and is none of `inputs`. `-` is stdout.
/// From here on, no signal leaves a draft behind.
pub fn check(path: &Path, inputs: &Inputs) -> anyhow::Result<()> {
    signals::guard_drafts().context("cannot watch for signals")?;
    // This comes first because it makes the folders that the path may lead through.
    atomic::check(path)?;
    let Some(input) = inputs.find(path) else {
        return Ok(());
    };
    if atomic::is_stdout(path) {
        bail!("cannot write to stdout: it leads to {input}, which this command reads");
    }
    bail!(
        "cannot write {}: it is {input}, which this command reads; name another file",
        path.display()
    )
}

/// As [`check`], for games, which may also go into a folder as new files.
pub fn check_games(path: &Path, inputs: &Inputs) -> anyhow::Result<()> {
    if !records::names_folder(path) {
        return check(path, inputs);
    }
    signals::guard_drafts().context("cannot watch for signals")?;
    let draft = fs::create_dir_all(path).and_then(|()| atomic::Draft::new_in(path));
    draft.with_context(|| format!("cannot write {}", path.display()))?;
    Ok(())
}

#[derive(clap::Args)]
pub struct Output {
    /// json, mzinga, profile or csv. By default, what the extension of --out suggests, or else json
    #[arg(long)]
    pub format: Option<String>,
    /// The file to write, atomically; stdout by default
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Output {
    /// See [`check`].
    pub fn check(&self, inputs: &Inputs) -> anyhow::Result<()> {
        check(self.path().unwrap_or(Path::new("-")), inputs)
    }

    pub fn path(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| !atomic::is_stdout(path))
    }

    /// The format of weights.
    pub fn format(&self) -> anyhow::Result<&'static Format> {
        let suggested = self
            .path()
            .and_then(Format::for_path)
            .map(|format| format.name);
        Format::find(self.format.as_deref().or(suggested).unwrap_or("json")).map_err(usage)
    }

    /// `--format`, or else the extension of `--out`, in lower case.
    pub fn format_name(&self) -> Option<String> {
        let extension = self.path().and_then(Path::extension);
        let name = self
            .format
            .as_deref()
            .or(extension.and_then(|extension| extension.to_str()));
        name.map(str::to_lowercase)
    }

    pub fn write_text(&self, text: &str) -> anyhow::Result<()> {
        let Some(path) = self.path() else {
            return Ok(io::stdout().write_all(text.as_bytes())?);
        };
        atomic::write(path, text)?;
        tracing::info!("wrote {}", path.display());
        Ok(())
    }

    pub fn write(&self, tuned: &Tuned, format: &Format) -> anyhow::Result<()> {
        let Some(path) = self.path() else {
            return Ok(io::stdout().write_all(tuned.write(format)?.as_bytes())?);
        };
        tuned.save(format, path)?;
        log_written(tuned, path);
        Ok(())
    }
}

pub fn log_written(tuned: &Tuned, path: &Path) {
    let (name, game_type) = (&tuned.name, tuned.game_type);
    tracing::info!("wrote {name} for {game_type} to {}", path.display());
}
