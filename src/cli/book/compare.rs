//! `hivetune book compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use clap::error::ErrorKind;
use indicatif::ProgressBar;
use tokio_util::sync::CancellationToken;

use crate::arena::{AllowedEngines, DEFAULT_MAX_PLIES, GameRules, Player, Search};
use crate::cli::player::{DataFolder, NamedPlayer};
use crate::cli::{foreground, logs::BARS, workers::Workers};
use crate::contest::{Contest, OpeningSequence, Pairings};
use crate::formats::{
    self,
    terminal::{self, Align},
};
use crate::hive::GameType;
use crate::openings::{Context, Method, Purpose, Rules, Settings, Source, Trial};
use crate::search::{MAX_DEPTH, MAX_QUIESCENCE};
use crate::stats::Pentanomial;

const FEWEST_PAIRS: usize = 10;
const COLUMNS: [(&str, Align); 7] = [
    ("openings", Align::Left),
    ("draws", Align::Right),
    ("White", Align::Right),
    ("plies", Align::Right),
    ("games", Align::Right),
    ("against random (95%)", Align::Left),
    ("games by matchup", Align::Left),
];

/// Measure how many games random play, a book and adaptive choice need to tell players apart
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hivetune book compare new.json hand  newer.json old.json")]
pub struct Args {
    /// Matchups of two players, the stronger first. Adaptive choice needs two matchups or more
    #[arg(required = true, value_name = "PLAYER")]
    players: Vec<String>,
    /// The game type to play
    #[arg(long, value_name = "T", default_value_t = GameType::MLP)]
    game_type: GameType,
    /// The book, whose tuning openings are all played [default: one built as a run would]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// The size of the book to build; about half of it is for tuning
    #[arg(
        long,
        value_name = "N",
        default_value_t = 2000,
        conflicts_with = "book"
    )]
    #[arg(value_parser = clap::value_parser!(u32).range(40..=20_000))]
    size: u32,
    /// Search depth in plies
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: u8,
    /// Further plies of noisy moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u8).range(0..=i64::from(MAX_QUIESCENCE)))]
    quiescence: u8,
    /// The same seed gives the same figures
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    if !args.players.len().is_multiple_of(2) {
        let message = "players come in twos: the stronger, then the weaker\n";
        return Err(clap::Error::raw(ErrorKind::WrongNumberOfValues, message).into());
    }
    let workers = args.workers.apply()?;
    let search = Search::depth(args.depth, args.quiescence);
    let mut players = Vec::new();
    for name in &args.players {
        players.push(NamedPlayer::find(name, &args.folder.data)?.load(args.game_type, search)?);
    }
    let book = book(&args)?;
    let pairs = book.book_lines(Purpose::Tuning).unwrap_or(0);
    ensure!(
        pairs >= FEWEST_PAIRS,
        "the book has {pairs} tuning openings, and a comparison needs {FEWEST_PAIRS}"
    );
    let sources = [&Source::new(args.game_type, args.seed, None), &book];

    let mut out = io::stdout();
    writeln!(
        out,
        "{}, {search}, {pairs} pairs a matchup and method",
        args.game_type
    )?;
    let bar = BARS.add(ProgressBar::new((players.len() * pairs) as u64));
    let mut trials = [Vec::new(), Vec::new()];
    for (names, players) in args.players.chunks(2).zip(players.chunks(2)) {
        let mut score = Pentanomial::default();
        for (source, trials) in sources.iter().zip(&mut trials) {
            trials.push(play(
                players,
                source,
                pairs as u32,
                &args,
                workers,
                &bar,
                &mut score,
            )?);
        }
        bar.suspend(|| {
            writeln!(
                out,
                "{} against {}: {} Elo",
                names[0],
                names[1],
                score.elo()
            )
        })?;
    }
    bar.finish_and_clear();

    let [random, built] = &trials;
    let mut methods = vec![
        ("random", Method::uniform(random)),
        ("book", Method::uniform(built)),
    ];
    if built.len() > 1 {
        methods.push(("adaptive", Method::adaptive(built, &book)));
    }
    Ok(write!(out, "\n{}", table(&methods, args.seed))?)
}

fn book(args: &Args) -> anyhow::Result<Source> {
    let context = Context {
        game_type: args.game_type,
        features: None,
    };
    let settings = Settings {
        build: Some(args.size),
        ..Settings::default()
    };
    let book = match &args.book {
        Some(path) => {
            let book = formats::book::read(path, &Rules::default(), Some(context))?;
            Some(formats::book::within_ply_limit(book, DEFAULT_MAX_PLIES)?)
        }
        None => {
            formats::book::prepare(&settings, context, args.seed, DEFAULT_MAX_PLIES, &|| false)?
        }
    };
    book.iter().for_each(formats::book::log_warnings);
    Ok(Source::new(args.game_type, args.seed, book.as_ref()))
}

fn play(
    players: &[Player],
    openings: &Source,
    pairs: u32,
    args: &Args,
    workers: u32,
    bar: &ProgressBar,
    score: &mut Pentanomial,
) -> anyhow::Result<Vec<Trial>> {
    let contest = Contest {
        rules: GameRules {
            engines: AllowedEngines::Any,
            ..GameRules::new(args.game_type)
        },
        players: players.to_vec(),
        pairings: Pairings::duel(pairs),
        openings: OpeningSequence::new(openings.series(Purpose::Tuning, 0)),
        seed: args.seed,
        sprt: None,
    };
    let (mut trials, never) = (Vec::new(), CancellationToken::new());
    let playing = foreground::play(contest, workers, &never, |contest, index, result| {
        bar.inc(1);
        score.add(result.total());
        trials.push(Trial {
            opening: contest.openings.get(index).key,
            outcomes: result.games.each_ref().map(|game| game.outcome),
            plies: result
                .games
                .iter()
                .map(|game| game.moves.len() as u32)
                .sum(),
        });
        Ok(())
    });
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()?;
    runtime.block_on(playing)?;
    Ok(trials)
}

/// The first method is the baseline.
fn table(methods: &[(&str, Method)], seed: u64) -> String {
    let figure = |games: f64| {
        if games.is_finite() {
            format!("{games:.1}")
        } else {
            "never".to_owned()
        }
    };
    let mut rows = vec![COLUMNS.map(|(heading, _)| heading.to_owned())];
    let baseline = &methods[0].1;
    for (index, (name, method)) in methods.iter().enumerate() {
        let share = method.games_needed() / baseline.games_needed();
        let share = if index > 0 && share.is_normal() {
            let [low, high] = method.share_interval(baseline, seed);
            format!("{share:.2} [{low:.2}, {high:.2}]")
        } else {
            String::new()
        };
        let by_matchup: Vec<String> = method.games_by_matchup().into_iter().map(figure).collect();
        rows.push([
            (*name).to_owned(),
            format!("{:.1}%", 100.0 * method.draw_rate()),
            format!("{:.1}%", 100.0 * method.white_score()),
            format!("{:.1}", method.mean_plies()),
            figure(method.games_needed()),
            share,
            by_matchup.join(", "),
        ]);
    }
    terminal::table(&COLUMNS.map(|(_, alignment)| alignment), rows)
}
