//! `hivetune trust`

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail};
use serde::de::IgnoredAny;

use crate::arena::{EngineSpec, PlayerSpec, TrustError};
use crate::formats::text;

const MOST_FILE_BYTES: u64 = 16 * text::MEGABYTE;

/// Allow an engine run's file, such as its champion.json, to start the command that it holds
///
/// That command runs with your rights, so read the file's `engine` first. Trust holds for that very
/// command, started from this folder, until its program or a file that it names changes. The tuned
/// values may differ. An engine that you have tuned here is trusted already.
#[derive(clap::Args)]
#[command(after_help = "Example:
  hivetune trust champion.json")]
pub struct Args {
    /// The JSON file of an engine run
    #[arg(value_name = "FILE", required = true)]
    files: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    // A mistake in one name trusts none of the others.
    let mut engines = Vec::new();
    for file in &args.files {
        let spec = PlayerSpec::of_file(file)?;
        let engine = engine_of(&spec)?;
        let build = engine.build_on_disk().map_err(TrustError::Engine);
        engines.push((file, build.with_context(|| file.clone())?, engine));
    }
    for (file, build, engine) in engines {
        let record = engine.trust(&build).with_context(|| file.clone())?;
        writeln!(
            io::stdout(),
            "{file} may now start: {}\nTo take that back, delete {}",
            engine.in_full(),
            record.display()
        )?;
    }
    Ok(())
}

fn engine_of(spec: &PlayerSpec) -> anyhow::Result<EngineSpec> {
    let loaded = spec.load_engine_file()?;
    if let Some(engine) = loaded.as_ref().and_then(|loaded| loaded.agent.engine()) {
        return Ok(engine.clone());
    }
    let file = spec.head();
    let text = text::read(Path::new(file), MOST_FILE_BYTES)?;
    serde_json::from_str::<IgnoredAny>(&text).with_context(|| format!("{file} is not JSON"))?;
    bail!("{file} is not the file of an engine run, so it starts no command")
}
