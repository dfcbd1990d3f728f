//! What `tune` says at the end of an engine run.

use std::path::Path;

use super::files;
use crate::{
    run::ParameterReport,
    store::{Reader, query::RunRow},
};

/// A longer command is left to `export command`.
const LONGEST_COMMAND: usize = 4000;

/// The report on the parameters, and how to start the champion. It is empty for other runs.
pub async fn summary(reader: &Reader, run: &RunRow, out: &Path) -> anyhow::Result<String> {
    let report = ParameterReport::of(reader, run).await?;
    let mut text = report.map(|report| report.to_string()).unwrap_or_default();
    let Some(engine) = files::engine_of(reader, run.champion_id).await? else {
        return Ok(text);
    };
    let path = std::path::absolute(out.join(files::engine_file_name(&engine)))?;
    let mut how = format!(
        "Start it with:\n  {}\n",
        engine.shell_command(&path.to_string_lossy())
    );
    let options = engine.option_commands();
    if !options.is_empty() {
        how += &format!("and then send it:\n  {}\n", options.join("\n  "));
    }
    if how.len() <= LONGEST_COMMAND {
        text += &how;
    } else {
        text += "`hivetune export command` prints the command that starts it.\n";
    }
    Ok(text)
}
