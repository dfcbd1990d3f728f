//! `hivetune book build`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use crate::arena::{OwnSearch, Search};
use crate::cli::output::{self, Inputs};
use crate::cli::serve::DEFAULT_DATA;
use crate::cli::{
    RunChoice, logs::BARS, open_reader, player::NamedPlayer, teaching, workers::Workers,
};
use crate::dataset::Teacher;
use crate::formats::{self, atomic, records::Parsed};
use crate::hive::GameType;
use crate::openings::{Candidates, DEFAULT_MAX_BALANCE, MAX_SIZE, Recipe, Rules, Value};
use crate::store::query::Recent;

/// Whole games to take for each opening wanted. Many of them share a start, or are out of balance.
const GAMES_PER_OPENING: u32 = 8;
const SELF_PLAY_SEARCH: Search = Search::depth(2, 0);
/// The builder cuts a game at no more plies than the first, unless the rules allow only longer
/// openings, and never at more than the second.
const USUAL_PLIES: u32 = 14;
const MOST_PLIES: u32 = 60;

/// Build a book, and print what each stage kept and why the rest went
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune book build --size 5000 --out book.txt
  hivetune book build --records games/ --rules rules.toml --out book.txt")]
pub struct Args {
    /// Where to write the book; - is stdout
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The game type of the openings
    #[arg(long, value_name = "T", default_value_t = GameType::MLP)]
    game_type: GameType,
    /// How many openings to keep
    #[arg(long, value_name = "N", default_value_t = 5000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIZE)))]
    size: u32,
    /// The same seed gives the same book
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A TOML file with `require` and `avoid`
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// The largest lead that counts as balanced; 100 is a piece beside a queen
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_BALANCE)]
    max_balance: u32,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    from: Origin,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Candidates (random play unless one is given)")]
struct Origin {
    /// Self-play by this player, after a few random moves. It is written as for `match`, and
    /// searches 2 plies unless it has a limit of its own
    #[arg(long, value_name = "PLAYER", group = "candidates")]
    self_play: Option<String>,
    /// Game records: SGF, PGN, game strings or lists of moves, in files or folders
    #[arg(long, value_name = "PATH", group = "candidates", num_args = 1..)]
    records: Vec<PathBuf>,
    /// The newest tournament games stored in this data folder
    #[arg(long, value_name = "DIR", group = "candidates")]
    data: Option<PathBuf>,
    /// Only the stored games of this run
    #[arg(long, value_name = "ID|latest", requires = "data")]
    run: Option<RunChoice>,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let workers = args.workers.apply()?;
    let rules = super::rules(args.rules.as_deref())?;
    let inputs = Inputs::default()
        .files(&args.rules)
        .files(
            args.from
                .records
                .iter()
                .flat_map(|path| formats::records::files_in(path)),
        )
        .players(&args.from.self_play);
    output::check(&args.out, &inputs)?;
    let recipe = Recipe {
        game_type: args.game_type,
        size: args.size,
        seed: args.seed,
        candidates: candidates(&args, &rules, workers)?,
        rules,
        max_balance: args.max_balance,
    };
    let style = ProgressStyle::with_template("{spinner} {human_pos} candidates, {elapsed}")?;
    let bar = BARS.add(ProgressBar::no_length().with_style(style));
    let book = recipe.build(&|examined| bar.set_position(examined as u64), &|| false);
    bar.finish_and_clear();
    let book = book?;

    atomic::write(&args.out, formats::book::write(&book))?;
    let (found, size) = (book.lines.len(), args.size);
    if found < size as usize {
        tracing::warn!("the candidates gave only {found} of the {size} openings wanted");
    }
    let report = super::report_table(&book.report);
    if atomic::is_stdout(&args.out) {
        return Ok(write!(io::stderr(), "{report}")?);
    }
    Ok(write!(io::stdout(), "{report}")?)
}

fn candidates(args: &Args, rules: &Rules, workers: u32) -> anyhow::Result<Candidates> {
    if let Some(player) = &args.from.self_play {
        self_play(player, args, rules, workers)
    } else if let Some(data) = &args.from.data {
        stored(data, args)
    } else if args.from.records.is_empty() {
        Ok(Candidates::Random)
    } else {
        Ok(recorded(&args.from.records))
    }
}

/// The builder searches with plain weights by itself, as it needs candidates. The games of any
/// other player are played first.
fn self_play(
    written: &str,
    args: &Args,
    rules: &Rules,
    workers: u32,
) -> anyhow::Result<Candidates> {
    // Here --data names the candidates.
    let data = std::env::var_os("HIVETUNE_DATA").unwrap_or(DEFAULT_DATA.into());
    let (named, game_type) = (
        NamedPlayer::find(written, Path::new(&data))?,
        args.game_type,
    );
    let player = named.load(game_type, SELF_PLAY_SEARCH)?;
    if let Some(model) = player.agent.model()
        && named.spec().own_search == OwnSearch::default()
    {
        return Ok(Candidates::SelfPlay(model.evaluator(game_type).into()));
    }
    let is_allowed = |plies: &u32| rules.allow("plies", &Value::Number(*plies as i32));
    let has_usual_length = (1..=USUAL_PLIES).any(|plies| is_allowed(&plies));
    let plies = if has_usual_length {
        USUAL_PLIES
    } else {
        MOST_PLIES
    };
    let teacher = Teacher::new(player, game_type, plies, args.seed)?;
    let (count, mut games) = ((args.size * GAMES_PER_OPENING) as usize, Vec::new());
    teaching::new_games(&teacher, count, workers, |played| {
        games.push((game_type, played.game.moves))
    })?;
    let origin = "self-play".to_owned();
    Ok(Candidates::Games { origin, games })
}

fn recorded(paths: &[PathBuf]) -> Candidates {
    let mut games = Vec::new();
    for path in paths {
        crate::cli::records::read(path, None, |record| match record {
            Ok(Parsed { record, .. }) => {
                games.push((record.board.game_type(), record.board.moves().collect()))
            }
            Err(error) => tracing::warn!("skipped {error}"),
        });
    }
    let origin = "game records".to_owned();
    Candidates::Games { origin, games }
}

fn stored(data: &Path, args: &Args) -> anyhow::Result<Candidates> {
    let mut recent = Recent::new(args.game_type, args.size * GAMES_PER_OPENING);
    let games = tokio::runtime::Runtime::new()?.block_on(async {
        let reader = open_reader(data).await?;
        if let Some(choice) = args.from.run {
            recent.run = Some(choice.find(&reader, data).await?.id);
        }
        anyhow::Ok(reader.recent_games(recent).await?)
    })?;
    Ok(Candidates::Games {
        origin: format!("stored games of {}", args.game_type),
        games: games
            .into_iter()
            .map(|game| (args.game_type, game.moves))
            .collect(),
    })
}
