//! `hivetune fit`

mod table;

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::anyhow;
use clap::value_parser;

use super::{
    game_source::GameSource,
    output::{Inputs, Output},
    set_choice::SetChoice,
    workers::Workers,
};
use crate::{
    eval::{FeatureSet, Model, Weights},
    fit::{self, FitError, Study, TrainingGame},
    formats::{Provenance, Tuned, Values},
    hive::GameType,
    worth::{MOST_SELECTED, Selection},
};

pub const DEFAULT_GAMES: u32 = 20_000;
pub const DEFAULT_SELF_PLAY: u32 = 5000;

/// Fit weights or a network to games, select the best features, or fit a table of your own
///
/// It reads game records or the .npz files of selfplay, or else the newest tournament games in the data folder, also beside a
/// running server. The model scores in Elo. It can play as it is, or be the `start` of a run.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune fit --features rich --out fitted.json
  hivetune fit boardspace/ --game-type Base --out fitted.xml
  hivetune fit --selfplay --features terms.toml --out terms.json
  hivetune fit positions.npz --select 15 --out best.toml
  hivetune fit --table positions.csv --out weights.csv")]
pub struct Args {
    #[command(flatten)]
    source: GameSource,
    /// Fit to new games that champion plays against itself
    #[arg(long, conflicts_with_all = ["records", "run"])]
    selfplay: bool,
    /// The feature set to fit: classic, mzinga, rich, network or a feature file
    /// [default: mzinga, or rich with --select]
    #[arg(long, value_name = "SET|FILE")]
    features: Option<SetChoice>,
    /// Keep only the N features that fit best together, and write them as a feature file
    #[arg(long, value_name = "N", conflicts_with = "lambda")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MOST_SELECTED)))]
    select: Option<u32>,
    /// Fit the numeric columns of this CSV file to its `result` column; - reads stdin
    #[arg(long, value_name = "FILE.csv")]
    #[arg(conflicts_with_all = ["records", "run", "game_type", "selfplay", "features", "select", "games"])]
    table: Option<PathBuf>,
    /// Columns of the table that are not features
    #[arg(long, value_name = "COLUMN", value_delimiter = ',', requires = "table")]
    ignore: Vec<String>,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(fit::MOST_GAMES)))]
    #[arg(help = format!("The most games to use. One of 50 plies takes 400 bytes of memory [default: {DEFAULT_GAMES}, or {DEFAULT_SELF_PLAY} of self-play]"))]
    games: Option<u32>,
    #[arg(long, value_name = "X", value_parser = share)]
    #[arg(help = format!("1 fits each position to its game's result; less, partly to the positions that followed, or in a table to its score [default: {} for games with a network's search scores, or else {}]", fit::LAMBDA_WITH_SCORES, fit::DEFAULT_LAMBDA))]
    lambda: Option<f64>,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    output: Output,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("expected a number from 0 to 1")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let workers = args.workers.apply()?;
    let set = SetChoice::open_if_any(&args.features)?;
    let inputs = Inputs::default()
        .files(args.source.files())
        .files(&args.table);
    args.output.check(&inputs.features(&args.features))?;
    match (&args.table, args.select) {
        (Some(path), _) => table::run(&args, path),
        (None, Some(count)) => select(&args, set.unwrap_or(FeatureSet::Rich), count, workers),
        (None, None) => fit_all(&args, set.unwrap_or(FeatureSet::Mzinga), workers),
    }
}

fn games(args: &Args, plays: bool, workers: u32) -> anyhow::Result<(GameType, Vec<TrainingGame>)> {
    if plays {
        args.source
            .play(args.games.unwrap_or(DEFAULT_SELF_PLAY), 1, workers)
    } else {
        args.source.read(args.games.unwrap_or(DEFAULT_GAMES))
    }
}

fn tuned(model: Model, game_type: GameType, source: String) -> Tuned {
    Tuned {
        name: "fit".to_owned(),
        values: Values::Model(model),
        game_type,
        provenance: Provenance {
            source: Some(source),
            ..Provenance::default()
        },
    }
}

fn fit_all(args: &Args, set: FeatureSet, workers: u32) -> anyhow::Result<()> {
    let format = args.output.format()?;
    let (game_type, mut sample) = games(args, args.selfplay, workers)?;
    if !set.has_network() {
        let of_linear_players = sample.iter_mut().filter(|game| !game.has_scores_in_elo());
        of_linear_players.for_each(TrainingGame::forget_scores);
    }
    let (games, positions) = (sample.len(), fit::positions(&sample));
    let lambda = args.lambda.unwrap_or(if fit::have_scores(&sample) {
        fit::LAMBDA_WITH_SCORES
    } else {
        fit::DEFAULT_LAMBDA
    });
    let task = fit::Task {
        games: &sample,
        game_type,
        start: &Model::from(Weights::zero(set.clone())),
        units: if set.has_network() {
            fit::units_for(games as u64)
        } else {
            0
        },
        lambda,
        new_games: games as u64,
        seed: 0,
    };
    let model = fit::fit(&task, &|| false).map_err(|error| match error {
        FitError::NoGameWon => {
            anyhow!("there is nothing to fit: all {games} games of {game_type} are draws")
        }
        other => other.into(),
    })?;
    tracing::info!(
        "fitted {positions} positions of {games} games; the scores explain {:.1}% of the \
         variance of their results",
        100.0 * fit::explained(&model, &sample, game_type)
    );
    if games < 1000 {
        tracing::warn!("{games} games are few; weights that play well take a few thousand");
    }
    let source = format!("a fit to {games} games, with lambda {lambda}");
    args.output.write(&tuned(model, game_type, source), format)
}

fn select(args: &Args, set: FeatureSet, count: u32, workers: u32) -> anyhow::Result<()> {
    let format = match args.output.format_name().as_deref() {
        None | Some("toml") => None,
        Some(_) => Some(args.output.format()?),
    };
    let has_games = args.source.is_named() || args.source.has_data_folder();
    let (game_type, games) = games(args, args.selfplay || !has_games, workers)?;
    let study = Study::new(&games, set.clone(), game_type, &|| false)?;
    if count as usize > study.features.len() {
        tracing::warn!(
            "{set} has only {} features in {game_type}",
            study.features.len()
        );
    }
    let selection = Selection::of(&study, count)?;
    match format {
        Some(format) => {
            let source = format!(
                "the best {count} features of {set}, fitted to {} games",
                games.len()
            );
            let weights = Weights::hand(selection.set());
            args.output
                .write(&tuned(weights.into(), game_type, source), format)?;
        }
        None => args.output.write_text(&selection.to_toml())?,
    }
    match (args.output.path(), format) {
        (Some(_), _) => write!(io::stdout(), "{selection}")?,
        (None, Some(_)) => write!(io::stderr(), "{selection}")?,
        (None, None) => {}
    }
    Ok(())
}
