//! The ids of the database's rows, and the words that its columns may hold.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, sqlite::SqliteRow};
use utoipa::ToSchema;

use crate::contest::Entrant;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, sqlx::Type, ToSchema)]
        #[sqlx(transparent)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident),+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[derive(Serialize, Deserialize, sqlx::Type, ToSchema)]
        #[serde(rename_all = "lowercase")]
        #[sqlx(rename_all = "lowercase")]
        pub enum $name { $($variant),+ }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.pad(&format!("{self:?}").to_lowercase())
            }
        }
    };
}

id! {
    /// Names a run.
    RunId
}
id! {
    /// Names an individual, of whichever run.
    IndividualId
}
id! {
    /// Names a tournament, challenge, proof or match.
    ContestId
}

words! {
    /// Where a run or a match stands.
    RunState { Running, Paused, Finished, Stopped, Failed }
}
words! {
    /// Why a series of pairs is played. `final` is the larger proof at the end of a run, and
    /// `ladder` sets a champion against an earlier one.
    ContestKind { Tournament, Challenge, Proof, Final, Match, Ladder }
}
words! {
    /// An individual's part in its run.
    Role { Hand, Yardstick, Start, Member, Challenger }
}
words! {
    /// What a line of a run's event log is about.
    LogKind { State, Champion, Proof, Fault, Warning }
}

words! {
    /// What a job is.
    JobKind { Run, Match }
}

/// Names a run or a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum JobId {
    Run(RunId),
    Match(ContestId),
}

impl JobId {
    /// The column `job_kind`.
    pub fn kind(self) -> JobKind {
        match self {
            Self::Run(_) => JobKind::Run,
            Self::Match(_) => JobKind::Match,
        }
    }

    /// The column `job_id`.
    pub fn number(self) -> i64 {
        match self {
            Self::Run(RunId(number)) | Self::Match(ContestId(number)) => number,
        }
    }
}

impl FromRow<'_, SqliteRow> for JobId {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(match row.try_get("job_kind")? {
            JobKind::Run => Self::Run(row.try_get("job_id")?),
            JobKind::Match => Self::Match(row.try_get("job_id")?),
        })
    }
}

impl From<RunId> for JobId {
    fn from(run: RunId) -> Self {
        Self::Run(run)
    }
}

/// Such as `run 3`.
impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.kind(), self.number())
    }
}

impl RunId {
    /// Of a match that no run lists, and of the games of any match. The API shows it as null.
    pub const NONE: Self = Self(0);
}

impl IndividualId {
    /// Of a match's player that is no individual. The API shows it as null.
    pub const NONE: Self = Self(0);

    pub fn of(entrant: &Entrant) -> Self {
        entrant.individual.map_or(Self::NONE, Self)
    }
}

const GAME_BITS: u32 = 21;

/// The most pairs of one contest. Their games fit in a contest's range of ids.
pub const MAX_PAIRS: u32 = 1_000_000;

impl ContestId {
    /// The ids that this contest's games can have.
    pub fn games(self) -> RangeInclusive<i64> {
        let first = self.0 << GAME_BITS;
        first..=first | ((1 << GAME_BITS) - 1)
    }

    /// The number of a game's pair, and whether A is Black in it.
    pub fn place_of_game(game_id: i64) -> (u32, bool) {
        let place = game_id - Self::of_game(game_id).games().start();
        ((place / 2) as u32, place % 2 == 1)
    }

    pub fn of_game(game_id: i64) -> Self {
        Self(game_id >> GAME_BITS)
    }

    /// The id of the game of `pair` in which A is White. The next id is the other game's.
    pub(super) fn first_game_of(self, pair: u32) -> i64 {
        self.games().start() + 2 * i64::from(pair)
    }
}
