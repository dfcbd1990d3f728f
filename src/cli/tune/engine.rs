//! What `tune` leaves and says at the end of an engine run.

use std::path::{Path, PathBuf};

use crate::{
    arena::EngineSpec,
    formats::atomic,
    run::ParameterReport,
    store::{Reader, query::RunRow},
};

/// A longer command is left to `export command`.
const LONGEST_COMMAND: usize = 4000;

async fn champion(reader: &Reader, run: &RunRow) -> anyhow::Result<Option<EngineSpec>> {
    let champion = reader.load_individual(run.champion_id).await?;
    Ok(champion.and_then(|(champion, _)| champion.brain.engine().cloned()))
}

fn file_path(engine: &EngineSpec, out: &Path) -> PathBuf {
    out.join(format!("champion-{}", engine.setup.file_name()))
}

/// Writes the champion's filled-in template, if its engine takes one.
pub async fn write_file(
    reader: &Reader,
    run: &RunRow,
    out: &Path,
) -> anyhow::Result<Option<PathBuf>> {
    let engine = champion(reader, run).await?;
    let Some((engine, text)) = engine.as_ref().and_then(|it| Some((it, it.file()?))) else {
        return Ok(None);
    };
    let path = file_path(engine, out);
    atomic::write(&path, text)?;
    Ok(Some(path))
}

/// The report on the parameters, and how to start the champion. It is empty for other runs.
pub async fn summary(reader: &Reader, run: &RunRow, out: &Path) -> anyhow::Result<String> {
    let report = ParameterReport::of(reader, run).await?;
    let mut text = report.map(|report| report.to_string()).unwrap_or_default();
    let Some(engine) = champion(reader, run).await? else {
        return Ok(text);
    };
    let path = std::path::absolute(file_path(&engine, out))?;
    let mut how = format!(
        "Start it with:\n  {}\n",
        engine.shell_command(&path.to_string_lossy())
    );
    let options = engine.option_commands();
    if !options.is_empty() {
        how += &format!("and then send it:\n  {}\n", options.join("\n  "));
    }
    text += match how.len() <= LONGEST_COMMAND {
        true => &how,
        false => "`hivetune export command` prints the command that starts it.\n",
    };
    Ok(text)
}
