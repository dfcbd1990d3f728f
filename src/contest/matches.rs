//! A match: the contest that a user asks for, between any players.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Contest, OpeningSequence, Pairings};
use crate::{
    arena::{Adjudication, AllowedEngines, GameRules, Player},
    hive::GameType,
    openings::{Book, Purpose, Source},
    stats::Sprt,
};

/// Everything that decides a match's games.
pub struct Match {
    pub settings: MatchSettings,
    pub players: Vec<Player>,
    /// Who each of the players is.
    pub entrants: Vec<Entrant>,
    pub book: Option<Book>,
}

/// This is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MatchSettings {
    pub format: Format,
    pub players: u32,
    pub game_type: GameType,
    /// For each two players that meet.
    pub pairs: u32,
    pub max_plies: u32,
    pub seed: u64,
    pub sprt: Option<Sprt>,
    pub adjudication: Option<Adjudication>,
    /// The name of the book.
    pub book: Option<String>,
    /// The players' searches, in words.
    pub search: String,
    /// What was amiss with its players or its book when they were read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// Who meets whom. In a `gauntlet` the first player meets each of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = MatchFormat)]
pub enum Format {
    Duel,
    Gauntlet,
    RoundRobin,
}

/// Who a player of a match is.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Entrant {
    /// No other player of the match has it.
    pub name: String,
    /// Its file, its command or its place in a run.
    pub description: String,
    /// The search settings that apply to it, in words. Null for `random`.
    pub search: Option<String>,
    /// The individual that it is a copy of, and that one's run, for as long as they exist.
    pub individual: Option<i64>,
    pub run: Option<i64>,
}

impl MatchSettings {
    /// The first player's meetings come first.
    pub fn meetings(&self) -> Vec<[u32; 2]> {
        let hosts = match self.format {
            Format::Duel | Format::Gauntlet => 1,
            Format::RoundRobin => self.players,
        };
        let meetings_of = |a| (a + 1..self.players).map(move |b| [a, b]);
        (0..hosts).flat_map(meetings_of).collect()
    }

    pub fn total_pairs(&self) -> u64 {
        u64::from(self.pairs) * self.meetings().len() as u64
    }
}

impl Match {
    pub fn openings(&self) -> Source {
        Source::new(
            self.settings.game_type,
            self.settings.seed,
            self.book.as_ref(),
        )
    }

    pub fn rules(&self, engines: AllowedEngines) -> GameRules {
        GameRules {
            game_type: self.settings.game_type,
            max_plies: self.settings.max_plies,
            adjudication: self.settings.adjudication,
            engines,
        }
    }

    pub fn contest(&self, engines: AllowedEngines) -> Contest {
        Contest {
            rules: self.rules(engines),
            players: self.players.clone(),
            pairings: Pairings::Rounds {
                meetings: self.settings.meetings(),
                rounds: self.settings.pairs,
            },
            openings: OpeningSequence::new(self.openings().series(Purpose::Match, 0)),
            seed: self.settings.seed,
            sprt: self.settings.sprt,
        }
    }
}

/// Adds ` #2`, ` #3` and so on to a name that an earlier player has.
pub fn tell_apart(names: &mut [String]) {
    let mut taken: HashSet<String> = names.iter().cloned().collect();
    let mut seen = HashSet::new();
    for name in names {
        if !seen.insert(name.clone()) {
            let mut numbered = (2..).map(|number| format!("{name} #{number}"));
            *name = numbered
                .find(|candidate| taken.insert(candidate.clone()))
                .unwrap_or_default();
        }
    }
}

/// Names only the settings that apply to somebody.
pub fn search_in_words(players: &[Player]) -> String {
    let searchers: Vec<_> = players
        .iter()
        .filter(|player| player.search_in_words().is_some())
        .collect();
    let models: Vec<_> = players
        .iter()
        .filter(|player| player.agent.model().is_some())
        .collect();
    let Some(first) = models.first().or(searchers.first()) else {
        return "no search".to_owned();
    };
    let is_shared = searchers
        .iter()
        .all(|player| player.search.limit == first.search.limit)
        && models.iter().all(|player| player.search == first.search);
    let words = |player: &Player| player.search_in_words().unwrap_or_default();
    match players {
        _ if is_shared => words(first),
        [a, b] => format!("{} against {}", words(a), words(b)),
        _ => "each player's own search".to_owned(),
    }
}
