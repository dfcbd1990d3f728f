//! Exports what only an engine run has: its command, and the report on its parameters.

use std::path::{Path, PathBuf};

use anyhow::Context;
use sha2::{Digest, Sha256};

use super::{Args, usage};
use crate::{
    arena::{EngineSpec, PlayerSpec},
    cli::output::Inputs,
    formats::{
        atomic,
        table::{self, Field},
    },
    hive::GameType,
    run::ParameterReport,
    store::IndividualId,
};

/// Of the hash in the name of a tuned engine's file.
const HASH_BYTES: usize = 4;

const COLUMNS: [&str; 13] = [
    "name",
    "start",
    "value",
    "low",
    "high",
    "moved",
    "certainty",
    "matters",
    "effect",
    "effect_low",
    "effect_high",
    "bound",
    "guess",
];

pub async fn command(args: &Args) -> anyhow::Result<()> {
    let engine = engine(args).await?;
    args.output.check(&Inputs::default().engine(&engine))?;
    let file = write_file(&engine, args)?.unwrap_or_default();
    let options = engine.option_commands();
    if !options.is_empty() {
        let (count, first) = (options.len(), &options[0]);
        tracing::warn!(
            "a shell cannot set UHP options, so send the engine its {count}, such as `{first}`; \
             `hivetune export --format csv` lists them"
        );
    }
    let command = engine.shell_command(&file.to_string_lossy());
    args.output.write_text(&format!("{command}\n"))
}

async fn engine(args: &Args) -> anyhow::Result<EngineSpec> {
    let (name, agent) = if let Some(path) = &args.from {
        let loaded = PlayerSpec::of_file(path)?.load(args.game_type.unwrap_or(GameType::MLP))?;
        (path.clone(), loaded.agent)
    } else {
        let (reader, run) = args.open().await?;
        let id = args.individual.map_or(run.champion_id, IndividualId);
        let found = reader.load_individual(id).await?;
        let (individual, _) = found.with_context(|| format!("run {} has been deleted", run.id))?;
        (
            format!("{} {}", run.name, individual.name),
            individual.agent,
        )
    };
    let engine = agent.engine().cloned();
    engine.with_context(|| format!("{name} is no outside engine, so it has no command"))
}

/// Writes the engine's `{file}`, if it takes one, beside the output. It is named by its contents,
/// so that no later export changes what this command starts.
fn write_file(engine: &EngineSpec, args: &Args) -> anyhow::Result<Option<PathBuf>> {
    let Some(text) = engine.file() else {
        return Ok(None);
    };
    let hash = hex::encode(&Sha256::digest(&text)[..HASH_BYTES]);
    let name = format!("tuned-{hash}-{}", engine.setup.file_name());
    let beside = args
        .output
        .path()
        .filter(|path| !path.exists() || path.is_file());
    let path = std::path::absolute(beside.unwrap_or(Path::new("")).with_file_name(name))?;
    if std::fs::read(&path).is_ok_and(|old| old != text.as_bytes()) {
        let kept = atomic::keep_copy(&path)?;
        tracing::warn!(
            "{} has been edited, and is kept as {}",
            path.display(),
            kept.display()
        );
    }
    atomic::overwrite(&path, text)?;
    tracing::info!("wrote the tuned values to {}", path.display());
    Ok(Some(path))
}

pub async fn parameters(args: &Args) -> anyhow::Result<()> {
    let extension = args.output.path().and_then(Path::extension);
    let suggested = extension.filter(|extension| extension.eq_ignore_ascii_case("json"));
    let format = args.output.format.as_deref().map(str::to_lowercase);
    let is_json = match format.as_deref() {
        None => suggested.is_some(),
        Some(name @ ("json" | "csv")) => name == "json",
        Some(name) => {
            return Err(usage(format!(
                "--format {name}: parameters export as csv or json"
            )));
        }
    };
    let (reader, run) = args.open().await?;
    let report = ParameterReport::of(&reader, &run).await?;
    let report = report.with_context(|| format!("run {} is not an engine run", run.id))?;
    if is_json {
        return args
            .output
            .write_text(&format!("{:#}\n", serde_json::json!(report)));
    }
    let mut text = table::header(&COLUMNS);
    for parameter in &report.parameters {
        let fields = serde_json::json!(parameter);
        text += &table::row(COLUMNS.map(|column| match &fields[column] {
            serde_json::Value::String(text) => text.as_str().into(),
            serde_json::Value::Null => Field::Empty,
            number => Field::Number(number.to_string()),
        }));
    }
    args.output.write_text(&text)
}
