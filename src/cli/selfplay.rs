//! `hivetune selfplay`

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use clap::value_parser;
use tokio_util::sync::CancellationToken;

use super::game_source::{GameSource, SELF_PLAY_PLIES, games_at_a_time};
use super::output::{self, Inputs};
use super::{counter::Counter, set_choice::SetChoice, usage};
use crate::{
    arena::{PlayerSpec, Search},
    dataset::{Columns, LabelledGame, PositionWriter, PositionsError, SelfPlay, Teacher},
    fit::TrainingGame,
    hive::GameType,
    search::{MAX_DEPTH, MAX_QUIESCENCE},
};

/// A little more than a game usually has, so that the last batches play few games in vain.
const POSITIONS_IN_A_GAME: usize = 70;
/// Every move is about as likely as another long before this.
const MAX_TEMPERATURE: f64 = 1000.0;

/// Write training data: positions with search scores, results and features, as CSV or NumPy .npz
///
/// It plays new games on every core, or takes those of records or of a run. The same command
/// writes the same file. After Ctrl-C it keeps the positions so far, beside any file of that name.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune selfplay --positions 1000000 --out positions.npz
  hivetune selfplay --positions 200000 --features terms.toml --out positions.csv
  hivetune selfplay --positions 200000 --features network --policy --temperature 1 --out train.npz
  hivetune selfplay boardspace/ --depth 3 --out human.csv
  hivetune selfplay --run latest --no-search --out run.npz")]
pub struct Args {
    #[command(flatten)]
    source: GameSource,
    /// How many positions to write [default: all of the records or of the run]
    #[arg(long, value_name = "N", required_unless_present_any = ["records", "run"])]
    #[arg(value_parser = value_parser!(u64).range(1..=4_000_000_000))]
    positions: Option<u64>,
    /// The file to write, whose name ends in .csv or .npz; or - for CSV on stdout
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Who plays and scores: a weights file, champion or hand, perhaps with @nodes=N or other settings
    #[arg(long, value_name = "PLAYER", default_value = "champion")]
    weights: PlayerSpec,
    /// Add the value of each feature of this set or feature file. For network, add its inputs too
    #[arg(long, value_name = "SET|FILE")]
    features: Option<SetChoice>,
    /// Give White's count and Black's of each feature, in place of its value
    #[arg(long, requires = "features")]
    sides: bool,
    /// Add each position's legal actions, with a search score and a probability for each
    #[arg(long, conflicts_with = "no_search")]
    policy: bool,
    /// Draw the moves of new games: at 1 by the policy, above it more widely, and at 0 play the best
    #[arg(long, value_name = "T", default_value_t = 0.0, value_parser = parse_temperature)]
    #[arg(conflicts_with_all = ["records", "run"], allow_negative_numbers = true)]
    temperature: f64,
    /// Search this many plies
    #[arg(long, value_name = "N", default_value_t = 2)]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: u8,
    /// Follow noisy moves this many plies further
    #[arg(long, value_name = "N", default_value_t = Search::STANDARD.quiescence)]
    #[arg(value_parser = value_parser!(u8).range(0..=i64::from(MAX_QUIESCENCE)))]
    quiescence: u8,
    /// Keep the scores that the games of a run or an .npz file have, and give records none
    #[arg(long, conflicts_with_all = ["weights", "depth", "quiescence"])]
    no_search: bool,
    /// Cut a new game off at this length
    #[arg(long, value_name = "N", default_value_t = SELF_PLAY_PLIES)]
    #[arg(value_parser = value_parser!(u32).range(20..=2000), conflicts_with_all = ["records", "run"])]
    max_plies: u32,
    /// Decides the openings of new games, and the moves that are drawn
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

/// Takes games, and writes their positions.
struct Export {
    writer: PositionWriter,
    counter: Counter,
    stop: CancellationToken,
}

fn parse_temperature(text: &str) -> Result<f64, String> {
    let number = text.parse().ok();
    let allowed = number.filter(|number| (0.0..=MAX_TEMPERATURE).contains(number));
    allowed.ok_or_else(|| format!("expected a number from 0 to {MAX_TEMPERATURE}"))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let source = &args.source;
    if args.no_search && !source.is_named() {
        return Err(usage("--no-search is for records or a --run"));
    }
    let set = SetChoice::open_if_any(&args.features)?;
    let game_type = source.game_type()?;
    let teacher = (!args.no_search)
        .then(|| teacher(&args, game_type))
        .transpose()?;
    let out = args.out.as_path();
    let inputs = Inputs::default()
        .files(source.files())
        .features(&args.features)
        .player(&args.weights);
    output::check(out, &inputs)?;
    let most = args.positions.map_or(usize::MAX, |most| most as usize);
    let columns = Columns::new(game_type, set, args.sides).with_policy(args.policy);
    let mut export = Export {
        stop: super::signals::watch()?,
        writer: PositionWriter::create(out, columns, most)?,
        counter: Counter::new(args.positions, "positions"),
    };
    let written = match teacher {
        Some(teacher) if !source.is_named() => {
            let games = SelfPlay::new(teacher, args.seed, args.max_plies);
            export.play(games.with_temperature(args.temperature))
        }
        teacher => export.copy(source, teacher.as_ref()),
    };
    match written {
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(PositionsError::is_broken_pipe) =>
        {
            return Ok(());
        }
        written => written?,
    }

    let Export {
        writer,
        counter,
        stop,
    } = export;
    drop(counter);
    let (positions, games) = (writer.positions(), writer.games());
    let was_interrupted = stop.is_cancelled() && writer.room() > 0;
    ensure!(
        positions > 0,
        "no position was ready, so {} is left as it was",
        out.display()
    );
    let wrote = format!("wrote {positions} positions of {games} games");
    if was_interrupted {
        bail!(
            "interrupted; {wrote} to {}",
            writer.finish_part()?.display()
        );
    }
    writer.finish()?;
    tracing::info!("{wrote} to {}", out.display());
    Ok(())
}

fn teacher(args: &Args, game_type: GameType) -> anyhow::Result<Teacher> {
    let player = args
        .weights
        .player(game_type, Search::depth(args.depth, args.quiescence))?;
    let Some(model) = player.agent.model() else {
        return Err(usage("--weights: name a weights file, champion or hand"));
    };
    let teacher = Teacher::new(model, player.search, game_type).ok_or_else(|| {
        usage("--weights: a time limit would give other data each time; use @depth or @nodes")
    })?;
    Ok(teacher.with_policy(args.policy))
}

impl Export {
    fn wants_more(&self) -> bool {
        self.writer.room() > 0 && !self.stop.is_cancelled()
    }

    fn batch_size(&self) -> usize {
        let needed = self.writer.room().div_ceil(POSITIONS_IN_A_GAME);
        needed.clamp(rayon::current_num_threads(), games_at_a_time())
    }

    fn count(&self, game: &LabelledGame) {
        self.counter.add(game.plies().count() as u64);
    }

    fn play(&mut self, mut self_play: SelfPlay) -> anyhow::Result<()> {
        while self.wants_more() {
            let games = self_play.play(self.batch_size(), &|| self.stop.is_cancelled(), &|game| {
                self.count(game)
            });
            self.writer.add(&games)?;
        }
        Ok(())
    }

    /// Writes the games of files or of a run, each game once.
    fn copy(&mut self, source: &GameSource, teacher: Option<&Teacher>) -> anyhow::Result<()> {
        let (mut seen, mut repeats) = (HashSet::new(), 0_u64);
        let (mut batch, mut written) = (Vec::new(), Ok(()));
        source.each_game(|game| {
            if seen.insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(&game.moves)) {
                batch.push(game);
            } else {
                repeats += 1;
            }
            if batch.len() >= self.batch_size() {
                written = self.write(std::mem::take(&mut batch), source, teacher);
            }
            if written.is_ok() && self.wants_more() {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        written?;
        if repeats > 0 {
            tracing::info!("left out {repeats} that repeat an earlier game");
        }
        Ok(self.write(batch, source, teacher)?)
    }

    fn write(
        &mut self,
        games: Vec<TrainingGame>,
        source: &GameSource,
        teacher: Option<&Teacher>,
    ) -> Result<(), PositionsError> {
        let as_it_is = |game| LabelledGame::as_it_is(game, !source.has_files());
        let games = match teacher {
            Some(teacher) => teacher.label(games, &|| self.stop.is_cancelled(), &|game| {
                self.count(game)
            }),
            None => games
                .into_iter()
                .map(as_it_is)
                .inspect(|game| self.count(game))
                .collect(),
        };
        self.writer.add(&games)
    }
}
