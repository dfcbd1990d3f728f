//! Exports what only an engine run has: its command, and the report on its parameters.

use std::path::Path;

use anyhow::Context;

use super::{Args, usage};
use crate::{
    formats::{
        Values,
        table::{self, Field},
    },
    run::ParameterReport,
};

const COLUMNS: [&str; 12] = [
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
];

pub async fn command(args: &Args) -> anyhow::Result<()> {
    let tuned = super::weights::tuned(args).await?;
    let Values::Options(options) = tuned.values else {
        anyhow::bail!("{} is no outside engine, so it has no command", tuned.name);
    };
    args.output.write_text(&format!("{}\n", options.command))
}

pub async fn parameters(args: &Args) -> anyhow::Result<()> {
    let extension = args.output.path().and_then(Path::extension);
    let suggested = extension.filter(|it| it.eq_ignore_ascii_case("json"));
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
