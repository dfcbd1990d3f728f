//! The arguments that say what a match is. `match` and `runs match` share them.

use std::time::Duration;

use clap::value_parser;

use crate::arena::{Adjudication, DEFAULT_MAX_PLIES, Search, TimeControl, parse_seconds};
use crate::cli::output::Inputs;
use crate::hive::{GameType, MAX_PLIES};
use crate::openings::BookSource;
use crate::run::config::{PlayerSource, SearchConfig};
use crate::run::{MatchConfig, SprtConfig};
use crate::search::{MAX_DEPTH, MAX_QUIESCENCE, SearchKind};

const DEFAULT_PAIRS: u32 = 100;

#[derive(clap::Args)]
pub struct Conditions {
    /// A weights file, a folder or a pattern of them, `hand`, `champion`, `random` or `uhp:COMMAND`
    ///
    /// More than two play a round robin. A stored match may also name `individual:ID`, and
    /// `run:ID` for that run's champion.
    ///
    /// Any player may be followed, within the same quotes, by @name=NAME and by a limit of its
    /// own: @depth=N, @time=SECS or @tc=BASE+INCREMENT. Weights also take @nodes=N,
    /// @quiescence=N, @search=exact|selective and @margin.NAME=N. An engine also takes @timeout=SECS (how long a move may take) and
    /// @OPTION=VALUE (one of its options).
    #[arg(value_name = "PLAYER", required = true, num_args = 1..)]
    players: Vec<String>,
    /// The first player meets each of the others, and they do not meet each other
    #[arg(long)]
    gauntlet: bool,
    /// Base, or Base+ and any of M, L and P [default: Base+MLP, or that of the first player's run]
    #[arg(long, value_name = "T")]
    game_type: Option<GameType>,
    /// Game pairs between each two players [default: 100, or at most 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pairs: Option<u32>,
    /// Search this many plies [default: 2]
    #[arg(long, value_name = "N", group = "limit")]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Search this many positions a move
    #[arg(long, value_name = "N", group = "limit", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search this long a move; results then vary from run to run
    #[arg(long, value_name = "SECS", group = "limit", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Keep a game clock: seconds for the game, plus seconds after each move, such as 60+1
    #[arg(long, value_name = "BASE+INCREMENT", group = "limit")]
    tc: Option<TimeControl>,
    /// Whether built-in players try every move [default: selective with --time or --tc, else exact]
    #[arg(long, value_name = "exact|selective")]
    search: Option<SearchKind>,
    /// Follow noisy moves this many plies further; outside engines keep their own setting
    #[arg(long, value_name = "N", default_value_t = Search::STANDARD.quiescence.into())]
    #[arg(value_parser = value_parser!(u32).range(0..=i64::from(MAX_QUIESCENCE)))]
    quiescence: u32,
    /// Call a game drawn at this length
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_PLIES)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_PLIES)))]
    max_plies: u32,
    /// End a game once both players' scores have shown this lead for the same side, for 3 moves each or MOVES
    ///
    /// Each score is in its player's own units, which are Elo for a network. With `inf`, only
    /// forced wins count. An engine has to report its scores.
    #[arg(long, value_name = "SCORE[,MOVES]")]
    adjudicate: Option<Adjudication>,
    /// Stop once the first player's lead is shown to be nearer LO or nearer HI Elo
    #[arg(long, value_name = "LO,HI", allow_hyphen_values = true, value_parser = parse_two)]
    sprt: Option<(f64, f64)>,
    /// How often the test may pass a player at LO, and fail one at HI [default: 0.05,0.05]
    #[arg(long, value_name = "ALPHA,BETA", requires = "sprt", value_parser = parse_two)]
    sprt_errors: Option<(f64, f64)>,
    /// Read LO and HI as normalised Elo
    #[arg(long, requires = "sprt")]
    sprt_normalized: bool,
    /// Take the openings from this book
    #[arg(long, value_name = "FILE")]
    book: Option<String>,
    /// Decides the openings, and the moves of `random`
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Conditions {
    /// Whether the number of pairs was asked for, and is not the default.
    pub fn has_pairs(&self) -> bool {
        self.pairs.is_some()
    }

    /// As they were written.
    pub fn players(&self) -> &[String] {
        &self.players
    }

    pub fn inputs(&self) -> Inputs {
        Inputs::default().players(&self.players).files(&self.book)
    }

    pub fn has_test(&self) -> bool {
        self.sprt.is_some()
    }

    pub fn config(&self) -> MatchConfig {
        let (alpha, beta) = self.sprt_errors.unzip();
        let sprt = self.sprt.map(|(lo, hi)| SprtConfig {
            lo,
            hi,
            alpha,
            beta,
            normalized: self.sprt_normalized,
        });
        let default_pairs = sprt.map_or(DEFAULT_PAIRS, |_| SprtConfig::DEFAULT_PAIRS);
        MatchConfig {
            players: self
                .players
                .iter()
                .cloned()
                .map(PlayerSource::Name)
                .collect(),
            gauntlet: self.gauntlet,
            game_type: self.game_type,
            pairs: Some(self.pairs.unwrap_or(default_pairs)),
            search: SearchConfig {
                depth: self.depth,
                nodes: self.nodes,
                time: self.time.map(|time| time.as_secs_f64()),
                quiescence: Some(self.quiescence),
                kind: self.search,
            },
            tc: self.tc.map(|control| control.to_string()),
            max_plies: Some(self.max_plies),
            sprt,
            adjudicate: self.adjudicate,
            book: self.book.clone().map(BookSource::Path),
            seed: self.seed,
            ..MatchConfig::default()
        }
    }
}

fn parse_two(text: &str) -> Result<(f64, f64), &'static str> {
    let numbers = || {
        let (first, second) = text.split_once(',')?;
        Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
    };
    numbers().ok_or("expected two numbers with a comma between them")
}
