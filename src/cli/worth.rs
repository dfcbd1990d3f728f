//! `hivetune worth`

use std::fmt::Write as _;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::{bail, ensure};
use clap::value_parser;
use serde::{Serialize, Serializer};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::fit::{DEFAULT_GAMES, DEFAULT_SELF_PLAY};
use super::{
    foreground, game_source::GameSource, matches::Progress, set_choice::SetChoice, workers::Workers,
};
use crate::{
    arena::{GameRules, Limit, Player, Search, parse_seconds},
    contest::{Contest, OpeningSequence, Pairings, Tally},
    eval::{FeatureSet, Weights},
    fit::{self, Study},
    formats::terminal::{
        self,
        Align::{Left, Right},
    },
    hive::GameType,
    openings::{Purpose, Source},
    search::MAX_DEPTH,
    stats::Estimate,
    worth::{self, Candidate},
};

/// Measure what each feature adds to a base: its gain in fit, its cost in time, and its Elo
///
/// Each [[feature]] of a file is a candidate. The base is fitted with and without it, to new games
/// of champion or to those of files or a run. The two fits then play each other at equal time.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hivetune worth idea.toml
  hivetune worth terms.toml positions.npz --pairs 2000 --only PillbugDrop
  hivetune worth rich --base mzinga --run latest --pairs 0")]
pub struct Args {
    /// The base and the candidates: a feature file, or a built-in set
    #[arg(value_name = "SET|FILE")]
    features: SetChoice,
    #[command(flatten)]
    source: GameSource,
    /// What the candidates are added to [default: the file's base, or mzinga for rich; without
    /// one, each candidate is added to all the others]
    #[arg(long, value_name = "SET|FILE")]
    base: Option<SetChoice>,
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(fit::MOST_GAMES)))]
    #[arg(help = format!("The most games to fit to [default: {DEFAULT_GAMES}, or {DEFAULT_SELF_PLAY} of self-play]"))]
    games: Option<u32>,
    /// Game pairs for each candidate's Elo, or 0 to play none
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(..=1_000_000))]
    pairs: u32,
    /// Play pairs for these candidates only
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// Search this long a move
    #[arg(long, value_name = "SECS", default_value = "0.004", value_parser = parse_seconds)]
    time: Duration,
    /// Search this many plies instead. The Elo then leaves the cost in time out, and is the same on any machine
    #[arg(long, value_name = "N", conflicts_with = "time")]
    #[arg(value_parser = value_parser!(u8).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u8>,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    workers: Workers,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    #[serde(flatten)]
    candidate: Candidate,
    /// Of the fit with it against the fit without it, in `games` games.
    #[serde(flatten, serialize_with = "elo_keys")]
    elo: Option<Estimate>,
    games: u64,
}

/// The keys that `match --json` has.
fn elo_keys<S: Serializer>(elo: &Option<Estimate>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([
        ("elo", elo.map(|estimate| estimate.elo)),
        ("elo_low", elo.map(|estimate| estimate.low)),
        ("elo_high", elo.map(|estimate| estimate.high)),
    ])
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let workers = args.workers.apply()?;
    let set = args.features.open()?;
    if set.has_network() {
        tracing::warn!("only linear weights are fitted here, so the network is left out");
    }
    let base = base_of(&args, set.clone())?;
    let (game_type, games) = if args.source.is_named() {
        args.source.read(args.games.unwrap_or(DEFAULT_GAMES))?
    } else {
        args.source
            .play(args.games.unwrap_or(DEFAULT_SELF_PLAY), args.seed, workers)?
    };
    let study = Study::new(&games, set.clone(), game_type, &|| false)?;
    let candidates = worth::candidates(&study, base.clone(), &games)?;
    ensure!(
        !candidates.is_empty(),
        "no feature beyond the base applies to {game_type}"
    );
    let row = |candidate| Row {
        candidate,
        elo: None,
        games: 0,
    };
    let mut rows: Vec<_> = candidates.into_iter().map(row).collect();

    let search = Search {
        limit: args.depth.map_or(Limit::Time(args.time), Limit::Depth),
        ..Search::STANDARD
    };
    let cores = super::serve::cores();
    if search.limit.is_timed() && args.pairs > 0 && workers > cores {
        tracing::warn!(
            "{workers} workers share {cores} cores, so players get less than their time"
        );
    }
    let stop = super::signals::watch()?;
    let is_wanted = |name: &str| {
        args.only.is_empty()
            || args
                .only
                .iter()
                .any(|wanted| wanted.eq_ignore_ascii_case(name))
    };
    for row in rows.iter_mut().filter(|row| is_wanted(&row.candidate.name)) {
        if args.pairs > 0 && !stop.is_cancelled() {
            let Candidate { name, gain, .. } = &row.candidate;
            tracing::info!(
                "{name} gains {gain} in fit, and now plays {} pairs",
                args.pairs
            );
            let pairs = play(&args, &row.candidate, game_type, search, workers, &stop)?.pairs;
            row.games = 2 * pairs.pairs();
            row.elo = (row.games > 0).then(|| pairs.elo());
        }
    }

    let report = if args.json {
        json!({
            "features": set.to_string(),
            "base": base.map(|base| base.to_string()),
            "game_type": game_type,
            "fitted_games": games.len(),
            "search": search.to_string(),
            "candidates": rows,
        })
        .to_string()
    } else {
        in_words(&rows, base, games.len(), search)?
    };
    writeln!(io::stdout(), "{report}")?;
    ensure!(
        !stop.is_cancelled(),
        "interrupted before all pairs were played"
    );
    Ok(())
}

/// Checks the names in the arguments before any game is played.
fn base_of(args: &Args, set: FeatureSet) -> anyhow::Result<Option<FeatureSet>> {
    let given = SetChoice::open_if_any(&args.base)?;
    let mut of_given = given.iter().flat_map(|base| base.features());
    if let Some(feature) = of_given.find(|feature| set.find(&feature.name).is_none()) {
        bail!(
            "--base has {}, which {set} lacks; the set has to include its base",
            feature.name
        );
    }
    let base = given.or(worth::default_base(set.clone()));
    let is_new = |name: &str| base.clone().is_none_or(|base| base.find(name).is_none());
    let new = set
        .features()
        .iter()
        .filter(|feature| is_new(&feature.name));
    let mut groups: Vec<_> = new.map(|feature| feature.group.clone()).collect();
    groups.sort_unstable();
    groups.dedup();
    ensure!(
        !groups.is_empty(),
        "{set} has no feature that the base lacks"
    );
    if let Some(name) = args
        .only
        .iter()
        .find(|name| !groups.iter().any(|group| group.eq_ignore_ascii_case(name)))
    {
        bail!(
            "--only: there is no candidate {name}; the candidates are {}",
            groups.join(", ")
        );
    }
    Ok(base)
}

fn play(
    args: &Args,
    candidate: &Candidate,
    game_type: GameType,
    search: Search,
    workers: u32,
    stop: &CancellationToken,
) -> anyhow::Result<Tally> {
    let player = |name: &str, weights: &Weights| Player {
        name: name.into(),
        agent: weights.clone().into(),
        search,
    };
    let contest = Contest {
        rules: GameRules::new(game_type),
        players: vec![
            player("with", &candidate.with),
            player("without", &candidate.without),
        ],
        pairings: Pairings::duel(args.pairs),
        openings: OpeningSequence::new(
            Source::new(game_type, args.seed, None).series(Purpose::Match, 0),
        ),
        seed: args.seed,
        sprt: None,
    };
    let (mut tally, mut progress) = (Tally::default(), Progress::new(args.pairs.into()));
    let playing = foreground::play(contest, workers, stop, |_, index, result| {
        tally.add(result);
        progress.show(
            u64::from(index) + 1,
            Some((tally.overall(), tally.pairs)),
            None,
        );
        Ok(())
    });
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(playing)?;
    Ok(tally)
}

fn in_words(
    rows: &[Row],
    base: Option<FeatureSet>,
    games: usize,
    search: Search,
) -> Result<String, std::fmt::Error> {
    let heading = [
        "Candidate",
        "Features",
        "Gain in fit",
        "Unique gain",
        "Time",
        "Games",
        "Elo [95% interval]",
    ];
    let cells = |Row {
                     candidate,
                     elo,
                     games,
                 }: &Row| {
        [
            candidate.name.to_string(),
            candidate.features.to_string(),
            candidate.gain.to_string(),
            candidate.unique_gain.to_string(),
            format!("{:+.0}%", candidate.cost_percent),
            games.to_string(),
            elo.map_or("not played".to_owned(), |elo| elo.to_string()),
        ]
    };
    let mut text = terminal::table(
        &[Left, Right, Right, Right, Right, Right],
        [heading.map(str::to_owned)]
            .into_iter()
            .chain(rows.iter().map(cells)),
    );
    let base = base.map_or("all the others".to_owned(), |base| base.to_string());
    write!(
        text,
        "\nEach candidate is added to {base}, and both are fitted to {games} games.\n\
         Gains are in percent of the variance of the targets, in the games that were held out.\n\
         The unique gain is what is left beside all the other candidates.\n\
         Time is how much longer it takes to score a position.\n\
         Elo is against the fit without the candidate, at {search}."
    )?;
    Ok(text)
}
