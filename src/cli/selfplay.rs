//! `hivetune selfplay`

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use anyhow::{Context as _, bail, ensure};
use clap::value_parser;
use tokio_util::sync::CancellationToken;

use super::game_source::{GameSource, SELF_PLAY_PLIES};
use super::output::{self, Inputs};
use super::{
    counter::Counter, player::NamedPlayer, set_choice::SetChoice, teaching::Teaching, usage,
    workers,
};
use crate::{
    arena::{Fingerprint, Search},
    dataset::{Columns, Journal, LabelledGame, PositionWriter, PositionsError, Task, Teacher},
    fit::TrainingGame,
    formats::book,
    hive::GameType,
    openings::{Book, Context, Purpose, Rules, Source},
    search::{MAX_DEPTH, MAX_QUIESCENCE},
    worker::{nats, signature},
};

/// Games that need no search are written in batches of so many for each thread.
const GAMES_FOR_A_THREAD: usize = 64;
/// So many records are read before they are wanted.
const READ_AHEAD: usize = 256;
/// Every move is about as likely as another long before this.
const MAX_TEMPERATURE: f64 = 1000.0;

/// Write training data: positions with search scores, results and features, as CSV or NumPy .npz
///
/// It plays new games on every core and on any remote workers, or takes those of records or of a
/// run. The same command writes the same file, and goes on after any interruption. After Ctrl-C it
/// also keeps the positions so far, beside any file of that name.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune selfplay --positions 1000000 --out positions.npz
  hivetune selfplay --positions 200000 --features terms.toml --out positions.csv
  hivetune selfplay --positions 200000 --features network --policy --temperature 1 --out train.npz
  hivetune selfplay --positions 100000 --weights 'uhp:nokamute uhp' --book book.txt --out theirs.npz
  hivetune selfplay --positions 50000000 --nats nats://broker:4222 --out many.npz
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
    /// Who plays and scores: a weights file, champion, hand, run:ID or uhp:COMMAND, with any settings that `match` takes
    #[arg(long, value_name = "PLAYER", default_value = "champion")]
    weights: String,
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
    /// Begin new games from this book's tuning openings, and then from variations of them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["records", "run"])]
    book: Option<PathBuf>,
    /// Pairs of games to play at once on this machine; 0 for none [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=1024))]
    workers: Option<u32>,
    #[command(flatten)]
    nats: nats::Options,
}

/// Takes games, and writes their positions.
struct Export {
    writer: PositionWriter,
    counter: Counter,
    stop: CancellationToken,
    has_scores: bool,
}

fn parse_temperature(text: &str) -> Result<f64, String> {
    let number = text.parse().ok();
    let allowed = number.filter(|number| (0.0..=MAX_TEMPERATURE).contains(number));
    allowed.ok_or_else(|| format!("expected a number from 0 to {MAX_TEMPERATURE}"))
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (source, out) = (&args.source, args.out.as_path());
    if args.no_search && !source.is_named() {
        return Err(usage("--no-search is for records or a --run"));
    }
    let workers = workers::limit_threads(args.workers)?;
    let broker = args.nats.broker()?;
    if workers == 0 && broker.is_none() && !args.no_search {
        return Err(usage(
            "with --workers 0 and no --nats, no game would be played",
        ));
    }
    let set = SetChoice::open_if_any(&args.features)?;
    let player = NamedPlayer::find(&args.weights, source.data_folder())?;
    let game_type = match player.game_type() {
        Some(of_its_run) if !source.has_game_type() => of_its_run,
        _ => source.game_type()?,
    };
    let inputs = Inputs::default()
        .files(source.files())
        .files(&args.book)
        .features(&args.features)
        .player(player.spec());
    output::check(out, &inputs)?;
    let book = read_book(&args, game_type)?;
    let teacher = (!args.no_search)
        .then(|| teacher(&args, &player, game_type))
        .transpose()?;
    let most = args.positions.map_or(usize::MAX, |most| most as usize);
    let columns = Columns::new(game_type, set, args.sides).with_policy(args.policy);
    let stop = super::signals::watch()?;
    let mut export = Export {
        stop: stop.clone(),
        writer: PositionWriter::create(out, columns, most)?,
        counter: Counter::new(args.positions, "positions"),
        has_scores: false,
    };
    let Some(teacher) = &teacher else {
        let copied = with_records(source, |games| export.copy(games, !source.has_files()));
        return export.finish(copied, out);
    };

    let mut journal = open_journal(&args, &export.writer, teacher, book.as_ref())?;
    let teaching = Teaching {
        teacher,
        workers,
        broker,
        journal: journal.as_mut(),
        stop: &stop,
    };
    let take = &mut |games: Vec<LabelledGame>| export.add(&games);
    let played = if source.is_named() {
        with_records(source, |games| teaching.run(games.map(Task::Record), take))
    } else {
        teaching.run(teacher.new_games(book.as_ref()), take)
    };
    if export.writer.positions() > 0 && !export.has_scores {
        tracing::warn!(
            "{} reports no scores, so the positions have none",
            player.spec().name()
        );
    }
    let finished = export.finish(played, out);
    match journal {
        Some(journal) if finished.is_err() && journal.has_games() => tracing::info!(
            "the same command goes on from the games in {}",
            journal.path().display()
        ),
        Some(journal) => journal.remove()?,
        None => {}
    }
    finished
}

fn teacher(args: &Args, named: &NamedPlayer, game_type: GameType) -> anyhow::Result<Teacher> {
    let player = named.load(game_type, Search::depth(args.depth, args.quiescence))?;
    let is_model = player.agent.model().is_some();
    if is_model && player.search.limit.is_timed() {
        return Err(usage(
            "--weights: a time limit would give other data each time; use @depth or @nodes",
        ));
    }
    if !is_model && (args.policy || args.temperature > 0.0) {
        return Err(usage(
            "--policy and --temperature need a score for every move, which only weights give",
        ));
    }
    for warning in player
        .agent
        .engine()
        .into_iter()
        .flat_map(|engine| engine.warnings())
    {
        tracing::warn!("{warning}");
    }
    let teacher = Teacher::new(player, game_type, args.max_plies, args.seed)?;
    Ok(teacher
        .with_policy(args.policy)
        .with_temperature(args.temperature))
}

fn read_book(args: &Args, game_type: GameType) -> anyhow::Result<Option<Book>> {
    let Some(path) = &args.book else {
        return Ok(None);
    };
    let context = Context {
        game_type,
        features: None,
    };
    let book = book::read(path, &Rules::default(), Some(context))?;
    let book = book::within_ply_limit(book, args.max_plies);
    let book = book.with_context(|| path.display().to_string())?;
    book::log_warnings(&book);
    let tuning = Source::new(game_type, args.seed, Some(&book)).book_lines(Purpose::Tuning);
    tracing::info!(
        "{} of the book's {} openings are for tuning; later games add random moves",
        tuning.unwrap_or_default(),
        book.lines.len()
    );
    Ok(Some(book))
}

/// There is none for a stream, since nobody knows how much of it has arrived.
fn open_journal(
    args: &Args,
    writer: &PositionWriter,
    teacher: &Teacher,
    book: Option<&Book>,
) -> anyhow::Result<Option<Journal>> {
    let Some(draft) = writer.draft() else {
        return Ok(None);
    };
    // Each pair in the journal is also compared with its opening or its record.
    let games = (args.source.in_words(), book.map(book::write));
    let fingerprint = Fingerprint::of(&(teacher.fingerprint(), games, signature()));
    let journal = Journal::open(&args.out, draft, fingerprint)?;
    if journal.has_games() {
        tracing::info!("going on from the games in {}", journal.path().display());
    }
    for other in journal.others() {
        tracing::warn!(
            "{} has the games of a command with other settings or inputs, and is left as it is",
            other.display()
        );
    }
    Ok(Some(journal))
}

/// Gives `take` the games of files or of a run, each game once, while another thread reads them.
fn with_records(
    source: &GameSource,
    take: impl FnOnce(mpsc::IntoIter<TrainingGame>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let (sender, games) = mpsc::sync_channel(READ_AHEAD);
    let read = move || {
        let (mut seen, mut repeats) = (HashSet::new(), 0_u64);
        source.each_game(|game| {
            if !seen.insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(&game.moves)) {
                repeats += 1;
            } else if sender.send(game).is_err() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        if repeats > 0 {
            tracing::info!("left out {repeats} that repeat an earlier game");
        }
        Ok(())
    };
    thread::scope(|scope| {
        let reading = scope.spawn(read);
        let taken = take(games.into_iter());
        let read = reading.join();
        taken.and(read.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

impl Export {
    fn add(&mut self, games: &[LabelledGame]) -> anyhow::Result<ControlFlow<()>> {
        // An only move at the end of a game has the result as its score, whoever plays.
        let mut scores = games.iter().flat_map(|labelled| &labelled.game.scores);
        self.has_scores |= scores.any(|score| score.value().is_some_and(f64::is_normal));
        let before = self.writer.positions();
        self.writer.add(games)?;
        self.counter.add((self.writer.positions() - before) as u64);
        Ok(if self.writer.room() > 0 && !self.stop.is_cancelled() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    }

    /// Writes games with the scores that they have.
    fn copy(
        &mut self,
        games: impl Iterator<Item = TrainingGame>,
        played_by_search: bool,
    ) -> anyhow::Result<()> {
        let mut games = games.map(|game| LabelledGame::as_it_is(game, played_by_search));
        let at_a_time = GAMES_FOR_A_THREAD * rayon::current_num_threads();
        loop {
            let batch: Vec<_> = games.by_ref().take(at_a_time).collect();
            if batch.is_empty() || self.add(&batch)?.is_break() {
                return Ok(());
            }
        }
    }

    /// Puts the file in place, unless the games have `ended` with an error.
    fn finish(self, ended: anyhow::Result<()>, out: &Path) -> anyhow::Result<()> {
        let is_broken_pipe = |error: &anyhow::Error| {
            error
                .downcast_ref()
                .is_some_and(PositionsError::is_broken_pipe)
        };
        match ended {
            Err(error) if is_broken_pipe(&error) => return Ok(()),
            ended => ended?,
        }
        drop(self.counter);
        let writer = self.writer;
        let (positions, games) = (writer.positions(), writer.games());
        ensure!(
            positions > 0,
            "no position was ready, so {} is left as it was",
            out.display()
        );
        let wrote = format!("wrote {positions} positions of {games} games");
        if self.stop.is_cancelled() && writer.room() > 0 {
            bail!(
                "interrupted; {wrote} to {}",
                writer.finish_part()?.display()
            );
        }
        writer.finish()?;
        tracing::info!("{wrote} to {}", out.display());
        Ok(())
    }
}
