//! Stored games and their moves.

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, sqlite::SqliteRow};
use utoipa::ToSchema;

use super::{
    OpeningKey, Page, Who,
    listing::{Conditions, Listing},
    values::{json_list, undecodable},
};
use crate::{
    hive::{Move, Outcome},
    store::{ContestId, ContestKind, Reader, RunId, StoreError, codec},
};

/// One game. The other game of its pair has the id that differs in the last bit.
#[derive(Serialize, ToSchema)]
pub struct Game {
    pub id: i64,
    pub run: RunId,
    pub generation: u32,
    pub contest: ContestId,
    pub kind: ContestKind,
    pub white: Who,
    pub black: Who,
    pub outcome: GameOutcome,
    pub ending: GameEnding,
    /// Why the loser forfeited.
    pub fault: Option<String>,
    pub plies: u32,
    pub opening_plies: u32,
    /// Null unless the opening is a line of the run's book.
    pub opening: Option<OpeningKey>,
    /// False once `keep_moves` has dropped them.
    pub has_moves: bool,
    #[serde(skip)]
    pub moves: Option<Vec<Move>>,
}

/// The numbers are those in the database.
#[derive(Clone, Copy, Deserialize, Serialize, ToSchema, sqlx::Type, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
#[schema(description = "Who won a game.")]
#[repr(i64)]
pub enum GameOutcome {
    WhiteWins = 2,
    Draw = 1,
    BlackWins = 0,
}

impl GameOutcome {
    pub(super) const ALL: [Self; 3] = [Self::WhiteWins, Self::Draw, Self::BlackWins];

    pub fn name(self) -> &'static str {
        match self {
            Self::WhiteWins => "white_wins",
            Self::Draw => "draw",
            Self::BlackWins => "black_wins",
        }
    }
}

impl From<GameOutcome> for Outcome {
    fn from(outcome: GameOutcome) -> Self {
        match outcome {
            GameOutcome::WhiteWins => Self::WhiteWins,
            GameOutcome::Draw => Self::Draw,
            GameOutcome::BlackWins => Self::BlackWins,
        }
    }
}

/// The numbers are those in the database.
#[derive(Clone, Copy, Deserialize, Serialize, ToSchema, sqlx::Type, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
#[schema(description = "How a game ended.")]
#[repr(i64)]
pub enum GameEnding {
    Surrounded = 0,
    Repetition = 1,
    PlyLimit = 2,
    Forfeit = 3,
}

impl GameEnding {
    pub(super) const ALL: [Self; 4] = [
        Self::Surrounded,
        Self::Repetition,
        Self::PlyLimit,
        Self::Forfeit,
    ];

    pub fn name(self) -> &'static str {
        codec::ENDINGS[self as usize]
    }
}

impl FromRow<'_, SqliteRow> for Game {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let id = row.try_get("id")?;
        let moves: Option<&[u8]> = row.try_get("moves")?;
        Ok(Self {
            id,
            run: row.try_get("run_id")?,
            generation: row.try_get("generation")?,
            contest: ContestId::of_game(id),
            kind: row.try_get("kind")?,
            white: Who::read(row, "white_id", "white_name")?,
            black: Who::read(row, "black_id", "black_name")?,
            outcome: row.try_get("outcome")?,
            ending: row.try_get("ending")?,
            fault: row.try_get("fault")?,
            plies: row.try_get("plies")?,
            opening_plies: row.try_get("opening_plies")?,
            opening: row.try_get("opening")?,
            has_moves: moves.is_some(),
            moves: moves
                .map(codec::decode_moves)
                .transpose()
                .map_err(undecodable)?,
        })
    }
}

const GAMES: Listing = Listing {
    table: "games",
    columns: "t.*, c.generation, c.kind, w.name AS white_name, b.name AS black_name, m.moves",
    joins: "JOIN contests c ON c.id = t.id >> 21
            LEFT JOIN individuals w ON w.id = t.white_id
            LEFT JOIN individuals b ON b.id = t.black_id
            LEFT JOIN moves m ON m.game_id = t.id",
    order: "t.id DESC",
};

impl Reader {
    pub async fn game(&self, id: i64) -> Result<Option<Game>, StoreError> {
        self.by_id(&GAMES, id).await
    }

    pub(super) async fn games_by_id(&self, ids: Vec<i64>) -> Result<Vec<Game>, StoreError> {
        let conditions = Conditions::default().text(
            "t.id IN (SELECT value FROM json_each(?))",
            Some(json_list(ids)),
        );
        self.rows(&GAMES, &conditions, Page::first(u32::MAX)).await
    }
}
