//! `--format` and `--out`, for the commands that write weights or results.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::usage;
use crate::formats::{Format, Tuned, atomic};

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
    pub fn path(&self) -> Option<&Path> {
        self.out.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// The format of weights.
    pub fn format(&self) -> anyhow::Result<&'static Format> {
        let suggested = self.path().and_then(Format::for_path).map(|it| it.name);
        Format::find(self.format.as_deref().or(suggested).unwrap_or("json")).map_err(usage)
    }

    /// `--format`, or else the extension of `--out`, in lower case.
    pub fn format_name(&self) -> Option<String> {
        let extension = self.path().and_then(Path::extension);
        let name = self
            .format
            .as_deref()
            .or(extension.and_then(|it| it.to_str()));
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
        let (name, game_type) = (&tuned.name, tuned.game_type);
        tracing::info!("wrote {name} for {game_type} to {}", path.display());
        Ok(())
    }
}
