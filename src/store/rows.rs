//! The rows of runs, champions and contests, which many queries read.

use sqlx::FromRow;

use super::{ContestId, ContestKind, IndividualId, RunId, RunState, query::Time};
use crate::{eval::FeatureSet, hive::GameType, stats::Pentanomial};

#[derive(FromRow)]
pub struct RunRow {
    pub id: RunId,
    pub name: String,
    pub state: RunState,
    pub message: Option<String>,
    /// The run file as JSON.
    pub config: String,
    #[sqlx(try_from = "String")]
    pub game_type: GameType,
    #[sqlx(try_from = "String")]
    pub features: FeatureSet,
    /// Whether the `tune` command began it, so that no client has named its engines.
    pub from_tune: bool,
    pub version: String,
    pub signature: i64,
    pub created_at: Time,
    pub updated_at: Time,
    pub generation: u32,
    pub champion_id: IndividualId,
    pub games: u64,
    pub forfeits: u64,
    pub cpu_seconds: f64,
    pub elapsed_seconds: f64,
    pub advice: Option<String>,
    pub first_name: Option<String>,
    /// Whether its engines have yet to be tried, or its book has yet to be built.
    pub is_unprepared: bool,
    /// What its rows take in the database, with their indexes.
    pub bytes: u64,
}

/// A champion, with the run's totals when it was crowned.
#[derive(FromRow)]
pub struct Reign {
    pub id: IndividualId,
    pub name: String,
    pub generation: u32,
    pub total_games: u64,
    pub total_cpu_seconds: f64,
}

#[derive(Clone, FromRow)]
pub struct ContestRow {
    pub id: ContestId,
    pub run_id: RunId,
    pub generation: u32,
    pub kind: ContestKind,
    pub a_id: Option<IndividualId>,
    pub b_id: Option<IndividualId>,
    /// A match has its own, in its [`MatchRow`](super::MatchRow).
    pub state: RunState,
    pub verdict: Option<String>,
    pub search: String,
    pub config: Option<String>,
    pub planned_pairs: u32,
    pub games: u64,
    pub forfeits: u64,
    p0: u64,
    p1: u64,
    p2: u64,
    p3: u64,
    p4: u64,
}

impl ContestRow {
    /// The `run_id` of its games.
    pub(super) fn run_of_games(&self) -> RunId {
        match self.kind {
            ContestKind::Match => RunId::NONE,
            _ => self.run_id,
        }
    }

    /// From A's side.
    pub fn pairs(&self) -> Pentanomial {
        Pentanomial([self.p0, self.p1, self.p2, self.p3, self.p4])
    }
}
