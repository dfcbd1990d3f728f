//! `hivetune export`

mod engine;
mod lists;
mod weights;

use std::path::PathBuf;

use anyhow::Context;
use clap::ValueEnum;

use super::{
    RunChoice, open_reader,
    output::{Inputs, Output},
    usage,
};
use crate::{
    hive::GameType,
    store::{IndividualId, Reader, query::RunRow},
};

const FORMAT_HELP: &str = "Weights: json, mzinga, profile or csv. Games: csv, pgn or strings. \
    By default, what the extension of --out suggests, or else the first of these";

/// Write a run's champion, any individual, or a run's results as a file
///
/// It only reads the data folder, so it works beside a running server. Exporting as `mzinga` into
/// an existing Mzinga config replaces that game type's weights and keeps the rest, but sets
/// UseNullAspirationWindow to False unless the config has its own.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune export --out champion.json
  hivetune export --run 2 --format mzinga --out MzingaEngineConfig.xml
  hivetune export --individual 4711 --format profile
  hivetune export --template weights.h.in --out weights.h
  hivetune export command               # starts a tuned engine with its new values
  hivetune export games --generation 40 --out games.pgn
  hivetune export games --out games/    # one PGN file a game
  hivetune export --from MzingaEngineConfig.xml --game-type Base --format csv")]
#[command(mut_arg("format", |format| format.help(FORMAT_HELP)))]
pub struct Args {
    /// What to export
    #[arg(value_enum, default_value = "weights", ignore_case = true)]
    what: What,
    /// The folder with the database
    #[arg(long, env = "HIVETUNE_DATA", value_name = "DIR", default_value = super::serve::DEFAULT_DATA)]
    data: PathBuf,
    /// The run; by default the one last tuned
    #[arg(long, value_name = "ID|latest")]
    run: Option<RunChoice>,
    /// This individual's weights instead of the champion's, or only its games
    #[arg(long, value_name = "ID")]
    individual: Option<i64>,
    /// Only this generation's games, or its standings instead of the latest
    #[arg(long, value_name = "N")]
    generation: Option<u32>,
    /// Convert a weights file or a built-in player instead of reading the data folder
    #[arg(long, value_name = "PLAYER", conflicts_with_all = ["run", "individual", "generation"])]
    from: Option<String>,
    /// The game type to take from --from; by default its only one, or else Base+MLP
    #[arg(long, value_name = "T", requires = "from")]
    game_type: Option<GameType>,
    /// Write this file with the values in place of its placeholders, such as {Queen} or {params}
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    template: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum What {
    /// The champion's weights, or an individual's, with their provenance
    #[value(alias = "champion")]
    Weights,
    /// The shell command that starts an engine run's champion
    Command,
    /// For each parameter of an engine run, how far it moved and whether it matters
    Parameters,
    /// A row of CSV for each generation
    Generations,
    /// One generation's rating table as CSV
    Standings,
    /// The stored games, newest first
    Games,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    for (flag, given, fitting) in [
        (
            "--from",
            args.from.is_some(),
            &[What::Weights, What::Command][..],
        ),
        ("--template", args.template.is_some(), &[What::Weights]),
        (
            "--individual",
            args.individual.is_some(),
            &[What::Weights, What::Games, What::Command],
        ),
        (
            "--generation",
            args.generation.is_some(),
            &[What::Standings, What::Games],
        ),
    ] {
        if given && !fitting.contains(&args.what) {
            let names = fitting.iter().filter_map(What::to_possible_value);
            let names: Vec<String> = names
                .map(|what| format!("`export {}`", what.get_name()))
                .collect();
            return Err(usage(format!(
                "{flag} goes only with {}",
                names.join(" and ")
            )));
        }
    }
    let inputs = Inputs::default().files(&args.template).players(&args.from);
    match args.output.path() {
        Some(path) if args.what == What::Games => super::output::check_games(path, &inputs)?,
        _ => args.output.check(&inputs)?,
    }
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    match args.what {
        What::Weights => runtime.block_on(weights::export(&args)),
        What::Command => runtime.block_on(engine::command(&args)),
        What::Parameters => runtime.block_on(engine::parameters(&args)),
        _ => runtime.block_on(lists::export(&args)),
    }
}

impl Args {
    /// The data folder, and in it the run that was named, the individual's run, or the latest.
    async fn open(&self) -> anyhow::Result<(Reader, RunRow)> {
        let reader = open_reader(&self.data).await?;
        let folder = self.data.display();
        let mut wanted = match self.run {
            Some(RunChoice::Id(id)) => Some(id),
            Some(RunChoice::Latest) | None => None,
        };
        if let Some(id) = self.individual {
            let individual = reader.individual(IndividualId(id)).await?;
            let run = individual
                .with_context(|| format!("there is no individual {id} in {folder}"))?
                .run;
            anyhow::ensure!(
                wanted.is_none_or(|wanted| wanted == run),
                "individual {id} belongs to run {run}"
            );
            wanted = Some(run);
        }
        let choice = wanted.map_or(RunChoice::Latest, RunChoice::Id);
        let run = choice.find(&reader, &self.data).await?;
        Ok((reader, run))
    }
}
