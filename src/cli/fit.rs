//! `hivetune fit`

use std::path::PathBuf;

use anyhow::{anyhow, bail};

use super::{output::Output, set_choice::SetChoice};
use crate::{
    eval::{Model, Weights},
    fit::{self, FitError, TrainingGame},
    formats::{Provenance, Tuned, Values, records},
    hive::GameType,
    store::{Reader, RunId, query::Recent},
};

/// Fit weights to the results of games, or a network to their search scores too
///
/// It reads game records, or else the newest tournament games in the data folder, also beside a
/// running server. The model scores in Elo. It can play as it is, or be the `start` of a run.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune fit --features rich --out fitted.json
  hivetune fit boardspace/ --game-type Base --out fitted.xml")]
pub struct Args {
    /// Game records: SGF, PGN, game strings or lists of moves, in files or folders, or - for stdin
    #[arg(value_name = "FILE", conflicts_with = "run")]
    records: Vec<PathBuf>,
    /// The folder with the database
    #[arg(long, env = "HIVETUNE_DATA", value_name = "DIR", default_value = super::serve::DEFAULT_DATA)]
    data: PathBuf,
    /// Only the stored games of this run
    #[arg(long, value_name = "ID|latest")]
    run: Option<super::RunChoice>,
    /// Only games of this type. It is also the type of any records that name none
    /// [default: that of --run, or else Base+MLP]
    #[arg(long, value_name = "T")]
    game_type: Option<GameType>,
    /// The feature set to fit: classic, mzinga, rich, network or a feature file
    #[arg(long, value_name = "SET|FILE", default_value = "mzinga")]
    features: SetChoice,
    /// The most games to use. One of 50 plies takes 400 bytes of memory
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(fit::MOST_GAMES)))]
    games: u32,
    #[arg(long, value_name = "X", value_parser = share)]
    #[arg(help = format!("1 fits each position to its game's result; less, partly to the positions that followed [default: {} for a network and games with search scores, or else {}]", fit::LAMBDA_WITH_SCORES, fit::DEFAULT_LAMBDA))]
    lambda: Option<f64>,
    #[command(flatten)]
    output: Output,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    number.ok_or("expected a number from 0 to 1")
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let format = args.output.format()?;
    let set = args.features.open()?;
    let (game_type, mut sample) = if args.records.is_empty() {
        tokio::runtime::Runtime::new()?.block_on(stored(&args))?
    } else {
        recorded(&args)?
    };
    if !set.has_network() {
        sample.iter_mut().for_each(TrainingGame::forget_scores);
    }
    let (games, positions) = (sample.len(), fit::positions(&sample));
    let lambda = args.lambda.unwrap_or(match fit::have_scores(&sample) {
        true => fit::LAMBDA_WITH_SCORES,
        false => fit::DEFAULT_LAMBDA,
    });
    let task = fit::Task {
        games: &sample,
        game_type,
        start: &Model::from(Weights::zero(set)),
        units: match set.has_network() {
            true => fit::units_for(games as u64),
            false => 0,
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
    let tuned = Tuned {
        name: "fit".to_owned(),
        values: Values::Model(model),
        game_type,
        provenance: Provenance {
            source: Some(source),
            ..Provenance::default()
        },
    };
    args.output.write(&tuned, format)
}

async fn stored(args: &Args) -> anyhow::Result<(GameType, Vec<TrainingGame>)> {
    let reader = Reader::open(&args.data).await?;
    let run = match args.run {
        Some(choice) => Some(choice.find(&reader, &args.data).await?),
        None => None,
    };
    let (run, its_type): (Option<RunId>, _) = run.map(|run| (run.id, run.game_type)).unzip();
    let game_type = args.game_type.or(its_type).unwrap_or(GameType::MLP);
    let recent = Recent {
        run,
        ..Recent::new(game_type, args.games)
    };
    let sample = reader.recent_games(recent).await?;
    if sample.is_empty() {
        let of_run = run.map_or(String::new(), |run| format!(" from run {run}"));
        bail!(
            "{} has no tournament games of {game_type}{of_run} with their moves; \
             name another type with --game-type, or a run with --run",
            args.data.display()
        );
    }
    Ok((game_type, sample))
}

fn recorded(args: &Args) -> anyhow::Result<(GameType, Vec<TrainingGame>)> {
    let game_type = args.game_type.unwrap_or(GameType::MLP);
    let mut sample = Vec::new();
    let (mut used, mut other_type, mut unfinished, mut surplus, mut unread) = (0, 0, 0, 0, 0);
    for path in &args.records {
        super::records::read(path, args.game_type, |parsed| match parsed {
            Ok(records::Parsed { record, .. }) => match record.result {
                _ if record.board.game_type() != game_type => other_type += 1,
                None => unfinished += 1,
                Some(_) if used == args.games => surplus += 1,
                Some(outcome) => {
                    sample.push(TrainingGame::of_record(&record.board, outcome));
                    used += 1;
                }
            },
            Err(error) => {
                unread += 1;
                tracing::warn!("skipped {error}");
            }
        });
    }
    let left_out = [
        (other_type, "of another --game-type"),
        (unfinished, "with no result"),
        (surplus, "beyond --games"),
        (unread, "that could not be read"),
    ];
    for (count, why) in left_out.into_iter().filter(|(count, _)| *count > 0_u64) {
        tracing::warn!("left out {count} {why}");
    }
    if used == 0 {
        bail!("the records have no finished game of {game_type}");
    }
    Ok((game_type, sample))
}
