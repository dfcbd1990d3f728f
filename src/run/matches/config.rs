//! What a match is asked to be. The command line and the API both come through here.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::entry_list::EntryList;
use crate::{
    arena::{Adjudication, DEFAULT_MAX_PLIES, Limit, Search, Source},
    contest::{self, Format, Match, MatchSettings},
    formats::book,
    hive::{GameType, MAX_PLIES},
    openings::{self, Book, BookSource, Purpose},
    run::{
        Access, ConfigError, ServiceError,
        config::{MAX_NAME_CHARS, PlayerSource, SearchConfig, check_name, keys, within},
    },
    stats::Sprt,
    store::{IndividualId, MAX_PAIRS, Reader, RunId},
};

const DEFAULT_PAIRS: u32 = 200;

/// A match between any players. Name them with `players`, or two individuals with `a` and `b`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MatchConfig {
    /// Left out, the match is named after its players.
    #[schema(min_length = 1, max_length = 100)]
    pub name: Option<String>,
    /// From 2 to 100. More than two play a round robin, unless `gauntlet` is set.
    pub players: Vec<PlayerSource>,
    pub a: Option<IndividualId>,
    pub b: Option<IndividualId>,
    /// The first player meets each of the others, and they do not meet each other.
    pub gauntlet: bool,
    /// Left out, it is that of the first player's run, or else `Base+MLP`.
    #[schema(value_type = Option<String>)]
    pub game_type: Option<GameType>,
    /// Game pairs for each two players that meet: 200, or at most 100,000 with `sprt`.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub pairs: Option<u32>,
    /// For players that have none of their own: depth 2 and quiescence 2, unless given.
    pub search: SearchConfig,
    /// A game clock as `BASE+INCREMENT` in seconds, in place of the limit in `search`.
    pub tc: Option<String>,
    /// A game that reaches this many plies, its opening included, is a draw. The default is 200.
    pub max_plies: Option<u32>,
    pub sprt: Option<SprtConfig>,
    /// `SCORE` or `SCORE,MOVES`: ends a game once both players' scores have shown this lead
    /// for the same side, for 3 moves each or as many as given.
    #[schema(value_type = Option<String>)]
    pub adjudicate: Option<Adjudication>,
    pub book: Option<BookSource>,
    /// Picks the openings, and the moves of `random`.
    pub seed: u64,
    /// The match's share of the workers' time, against those of runs. The default is 1.
    #[schema(minimum = 1, maximum = 1000)]
    pub share: Option<u32>,
}

/// Ends a match of two players once the first one's lead is shown to be nearer `lo` or `hi`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SprtConfig {
    pub lo: f64,
    pub hi: f64,
    /// How often a player at `lo` may pass. The default is 0.05.
    pub alpha: Option<f64>,
    /// How often a player at `hi` may fail. The default is 0.05.
    pub beta: Option<f64>,
    /// Whether the bounds are in normalised Elo.
    #[serde(default)]
    pub normalized: bool,
}

/// A match whose players have been read and tried.
pub struct PreparedMatch {
    pub name: String,
    pub share: u32,
    pub contents: Match,
    /// A match of two individuals is also listed under the run and generation of the first.
    pub listed_under: Option<(RunId, u32)>,
}

impl SprtConfig {
    pub const DEFAULT_PAIRS: u32 = 100_000;

    fn check(self) -> Result<Sprt, ConfigError> {
        let mut test = Sprt::new(self.lo, self.hi);
        if self.normalized {
            test = test.and_then(Sprt::normalized);
        }
        let test = test.map_err(|error| ConfigError::new("sprt", error))?;
        let test = test.with_errors(self.alpha.unwrap_or(0.05), self.beta.unwrap_or(0.05));
        test.map_err(|error| ConfigError::new("sprt", error))
    }
}

impl MatchConfig {
    /// Blocks while it reads files and tries engines. Individuals need a `reader`.
    pub async fn prepare(
        &self,
        access: &Access,
        reader: Option<&Reader>,
    ) -> Result<PreparedMatch, ServiceError> {
        let (prepared, list) = self.read(access, reader).await?;
        let contents = &prepared.contents;
        for warning in &contents.settings.warnings {
            tracing::warn!("{warning}");
        }
        list.try_engines(&contents.players, &contents.rules(access.engines()))?;
        Ok(prepared)
    }

    /// Whether it needs a data folder to be prepared.
    pub fn names_stored_players(&self) -> bool {
        let mut specs = self.players.iter().flat_map(PlayerSource::spec);
        self.a.is_some()
            || specs.any(|spec| matches!(spec.source, Source::Individual(_) | Source::Run(_)))
    }

    /// Finds the faults that [`Self::prepare`] would find before it starts an engine.
    pub async fn check(&self, access: &Access, reader: &Reader) -> Result<(), ServiceError> {
        self.read(access, Some(reader)).await.map(drop)
    }

    async fn read(
        &self,
        access: &Access,
        reader: Option<&Reader>,
    ) -> Result<(PreparedMatch, EntryList), ServiceError> {
        if let Some(name) = &self.name {
            check_name("name", name)?;
        }
        let share = self.share.unwrap_or(1);
        keys::check("share", share.into())?;
        let sprt = self.sprt.map(SprtConfig::check).transpose()?;
        let default_pairs = sprt.map_or(DEFAULT_PAIRS, |_| SprtConfig::DEFAULT_PAIRS);
        let pairs = within("pairs", self.pairs.unwrap_or(default_pairs), 1..=MAX_PAIRS)?;
        let max_plies = self.max_plies.unwrap_or(DEFAULT_MAX_PLIES);
        let max_plies = within("max_plies", max_plies, 1..=MAX_PLIES)?;
        let search = self.search()?;

        let list = EntryList::new(self.named_players()?, access, reader).await?;
        let format = match (self.gauntlet, list.len()) {
            (true, _) => Format::Gauntlet,
            (false, 2) => Format::Duel,
            (false, _) => Format::RoundRobin,
        };
        if sprt.is_some() && list.len() > 2 {
            let message = "the test compares two players, not a round robin or a gauntlet";
            return Err(ConfigError::new("sprt", message).into());
        }
        let game_type = self.game_type.or(list.game_type()).unwrap_or(GameType::MLP);
        let listed_under = list.home(game_type);
        let mut warnings = Vec::new();
        let (players, entrants) = list.load(game_type, search, &mut warnings)?;
        let mut book = self.read_book(access, game_type, max_plies)?;
        if let Some(book) = &mut book {
            warnings.append(&mut book.warnings);
        }
        let mut contents = Match {
            settings: MatchSettings {
                format,
                players: players.len() as u32,
                game_type,
                pairs,
                max_plies,
                seed: self.seed,
                sprt,
                adjudication: self.adjudicate,
                book: self.book.as_ref().map(|book| book.name().to_owned()),
                search: contest::search_in_words(&players),
                warnings,
            },
            players,
            entrants,
            book,
        };
        check_openings(&contents)?;
        let short_book = short_book_warning(&contents);
        contents.settings.warnings.extend(short_book);
        let prepared = PreparedMatch {
            name: self.name.clone().unwrap_or_else(|| name_of(&contents)),
            share,
            contents,
            listed_under,
        };
        Ok((prepared, list))
    }

    /// Each with the field that names it.
    fn named_players(&self) -> Result<Vec<(String, PlayerSource)>, ConfigError> {
        let individual = |field: &str, id| {
            let source = PlayerSource::Name(format!("individual:{id}"));
            (field.to_owned(), source)
        };
        match (self.a, self.b, self.players.is_empty()) {
            (Some(a), Some(b), true) => Ok(vec![individual("a", a), individual("b", b)]),
            (None, None, _) => {
                let fields = (0..).map(|index| format!("players[{index}]"));
                Ok(fields.zip(self.players.iter().cloned()).collect())
            }
            (_, _, false) => Err(ConfigError::new("players", "give either this, or a and b")),
            (None, _, true) => Err(ConfigError::new("a", "it is missing")),
            (_, None, true) => Err(ConfigError::new("b", "it is missing")),
        }
    }

    fn search(&self) -> Result<Search, ConfigError> {
        let search = self.search.or(Search::STANDARD.into()).check("search")?;
        let Some(control) = &self.tc else {
            return Ok(search);
        };
        if self.search.has_limit() {
            let message = "give either this, or a depth, nodes or a time in search";
            return Err(ConfigError::new("tc", message));
        }
        let control = control.parse().map_err(|why| ConfigError::new("tc", why))?;
        Ok(Search {
            limit: Limit::Clock(control),
            ..search
        })
    }

    fn read_book(
        &self,
        access: &Access,
        game_type: GameType,
        max_plies: u32,
    ) -> Result<Option<Book>, ConfigError> {
        let Some(source) = &self.book else {
            return Ok(None);
        };
        let context = Some(openings::Context {
            game_type,
            features: None,
        });
        access.check_book("book", source)?;
        let read = book::read_source(source, &openings::Rules::default(), context);
        let in_book = |error: anyhow::Error| error.context(source.name().to_owned());
        let book = read.and_then(|book| book::within_ply_limit(book, max_plies).map_err(in_book));
        let book = book.map_err(|error| ConfigError::new("book", format!("{error:#}")))?;
        Ok(Some(book))
    }
}

fn short_book_warning(contents: &Match) -> Option<String> {
    let lines = contents.openings().book_lines(Purpose::Match)?;
    (lines < contents.settings.pairs as usize).then(|| {
        format!(
            "the book runs out after pair {lines}; later pairs add random moves to its openings"
        )
    })
}

fn check_openings(contents: &Match) -> Result<(), ConfigError> {
    let (source, settings) = (contents.openings(), &contents.settings);
    let plies = source.series(Purpose::Match, 0).draw().moves.len();
    let limit = settings.max_plies;
    if plies < limit as usize {
        return Ok(());
    }
    let message = format!("an opening has {plies} plies, and the ply limit is {limit}");
    Err(ConfigError::new("max_plies", message))
}

fn name_of(contents: &Match) -> String {
    let (entrants, others) = (&contents.entrants, contents.entrants.len() - 1);
    let short = |place: usize| contest::label(&entrants[place].name, MAX_NAME_CHARS * 2 / 5);
    let name = match contents.settings.format {
        _ if others == 1 => format!("{} against {}", short(0), short(1)),
        Format::Gauntlet => format!("{} against {others} others", short(0)),
        _ => format!("round robin of {}", entrants.len()),
    };
    name.replace(char::is_control, " ")
}
