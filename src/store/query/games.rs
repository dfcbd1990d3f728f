//! Stored games and their moves.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, sqlite::SqliteRow};
use utoipa::ToSchema;

use super::{
    OpeningKey, Page, RunRow, Who,
    listing::{Conditions, Listing},
    values::{json_list, run_or_null, undecodable},
};
use crate::{
    eval::Model,
    hive::{Color, GameType, Move, Outcome},
    search::SearchScore,
    store::{ContestId, ContestKind, MatchRow, Reader, RunId, StoreError, codec},
};

/// One game. The other game of its pair has the id that differs in the last bit.
#[derive(Serialize, ToSchema)]
#[schema(as = Game)]
pub struct GameRow {
    pub id: i64,
    /// Null for a match, unless it is between two individuals and the run of A exists.
    #[serde(serialize_with = "run_or_null")]
    #[schema(value_type = Option<i64>, required)]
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
    /// Null unless the opening is a line of the book.
    pub opening: Option<OpeningKey>,
    /// False once `keep_moves` has dropped them.
    pub has_moves: bool,
    #[serde(skip)]
    pub moves: Option<Vec<Move>>,
    /// In a match, the places of White and of Black among its players.
    #[serde(skip)]
    pub places: Option<[u32; 2]>,
    /// The match that it is of, whose game type may differ from that of a run that lists it.
    #[serde(skip)]
    pub of_match: Option<Arc<GameSource>>,
}

/// The run or the match that some games are of.
pub struct GameSource {
    /// The `run_id` of their contests.
    pub run: RunId,
    pub name: String,
    pub game_type: GameType,
}

impl From<RunRow> for GameSource {
    fn from(run: RunRow) -> Self {
        Self {
            run: run.id,
            name: run.name,
            game_type: run.game_type,
        }
    }
}

impl From<MatchRow> for GameSource {
    fn from(row: MatchRow) -> Self {
        Self {
            run: row.run_id,
            name: row.name,
            game_type: row.settings.game_type,
        }
    }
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
    Adjudicated = 4,
}

impl GameEnding {
    pub(super) const ALL: [Self; 5] = [
        Self::Surrounded,
        Self::Repetition,
        Self::PlyLimit,
        Self::Forfeit,
        Self::Adjudicated,
    ];

    pub fn name(self) -> &'static str {
        codec::ENDINGS[self as usize]
    }
}

impl FromRow<'_, SqliteRow> for GameRow {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let id = row.try_get("id")?;
        let moves: Option<&[u8]> = row.try_get("moves")?;
        Ok(Self {
            id,
            run: row.try_get("listed_under")?,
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
            places: None,
            of_match: None,
        })
    }
}

const GAMES: Listing = Listing {
    table: "games",
    columns: "t.*, c.run_id AS listed_under, c.generation, c.kind,
              w.name AS white_name, b.name AS black_name, m.moves",
    joins: "JOIN contests c ON c.id = t.id >> 21
            LEFT JOIN individuals w ON w.id = t.white_id
            LEFT JOIN individuals b ON b.id = t.black_id
            LEFT JOIN moves m ON m.game_id = t.id",
    order: "t.id DESC",
};

impl Reader {
    pub async fn game(&self, id: i64) -> Result<Option<GameRow>, StoreError> {
        Ok(self.games_by_id(vec![id]).await?.pop())
    }

    /// The games of some pairs of a contest, in the order in which they were counted.
    pub async fn games_of_pairs(
        &self,
        contest: ContestId,
        pairs: Range<u32>,
    ) -> Result<Vec<GameRow>, StoreError> {
        let ids = contest.first_game_of(pairs.start)..contest.first_game_of(pairs.end);
        let mut games = self.games_by_id(ids.collect()).await?;
        games.reverse();
        Ok(games)
    }

    /// One for each move, or none if they were not kept.
    pub async fn search_scores(&self, game: i64) -> Result<Vec<SearchScore>, StoreError> {
        let query = sqlx::query_as("SELECT moves, scores FROM moves WHERE game_id = ?").bind(game);
        let row: Option<(Vec<u8>, Option<Vec<u8>>)> = query.fetch_optional(&self.pool).await?;
        let (moves, scores) = row.unwrap_or_default();
        codec::decode_scores(&moves, scores.as_deref())
    }

    /// There is none for `random` or an outside engine.
    pub async fn model_in_game(
        &self,
        game: &GameRow,
        color: Color,
    ) -> Result<Option<Arc<Model>>, StoreError> {
        let Some(places) = game.places else {
            return self
                .model([&game.white, &game.black][color.index()].id)
                .await;
        };
        let player = self
            .match_player(game.contest, places[color.index()])
            .await?;
        Ok(player.and_then(|player| player.agent.model().cloned()))
    }

    /// There is none once the game's run or match has been deleted.
    pub async fn source_of(&self, game: &GameRow) -> Result<Option<GameSource>, StoreError> {
        Ok(match game.kind {
            ContestKind::Match => self.match_row(game.contest).await?.map(GameSource::from),
            _ => self.run_row(game.run).await?.map(GameSource::from),
        })
    }

    pub(super) async fn games_by_id(&self, ids: Vec<i64>) -> Result<Vec<GameRow>, StoreError> {
        let conditions = Conditions::default().text(
            "t.id IN (SELECT value FROM json_each(?))",
            Some(json_list(ids)),
        );
        let mut games: Vec<GameRow> = self
            .rows(&GAMES, &conditions, Page::first(u32::MAX))
            .await?;
        for games in games.chunk_by_mut(|one, other| one.contest == other.contest) {
            if games[0].kind == ContestKind::Match {
                self.name_players_of_match(games).await?;
            }
        }
        Ok(games)
    }

    async fn name_players_of_match(&self, games: &mut [GameRow]) -> Result<(), StoreError> {
        let id = games[0].contest;
        let Some(row) = self.match_row(id).await? else {
            return Ok(());
        };
        let (meetings, entrants) = (row.settings.meetings(), self.entrants(id).await?);
        let source = Arc::new(GameSource::from(row));
        for game in games {
            let (pair, a_is_black) = ContestId::place_of_game(game.id);
            let [a, b] = meetings[pair as usize % meetings.len()];
            let places = if a_is_black { [b, a] } else { [a, b] };
            if let [Some(white), Some(black)] = places.map(|place| entrants.get(place as usize)) {
                (game.white, game.black) = (white.into(), black.into());
            }
            game.places = Some(places);
            game.of_match = Some(source.clone());
        }
        Ok(())
    }
}
