//! The newest games, for whatever learns from them.
//!
//! Proofs, ladder games and matches are left out, so that nothing of them finds its way into
//! a book or a fit.

use std::future;

use futures_util::{StreamExt, TryStreamExt};
use sqlx::{Row, sqlite::SqliteRow};

use super::listing::Conditions;
use crate::{
    arena::Ending,
    fit::{self, TrainingGame},
    hive::{Color, GameType},
    store::{ContestId, ContestKind, Reader, Role, RunId, StoreError, codec},
};

const SELECT: &str = "SELECT m.scores, w.network NOTNULL, b.network NOTNULL,
        m.moves, g.plies, g.opening_plies, g.outcome, g.ending FROM contests c
    CROSS JOIN moves m ON m.game_id >= c.id << 21 AND m.game_id < (c.id + 1) << 21
    CROSS JOIN games g ON g.id = m.game_id AND g.fault IS NULL
    CROSS JOIN individuals w ON w.id = g.white_id
    CROSS JOIN individuals b ON b.id = g.black_id";

/// Games are unpacked so many at a time, on as many threads as keep up with SQLite's one.
const GAMES_IN_A_BATCH: usize = 1000;
const BATCHES_AT_ONCE: usize = 4;

#[derive(Clone, Copy)]
pub struct Recent {
    pub game_type: GameType,
    pub most: u32,
    pub run: Option<RunId>,
    /// The first and the last.
    pub generations: Option<(u32, u32)>,
    /// Whether to take challenges as well as tournaments.
    pub with_challenges: bool,
    pub without_hand: bool,
    /// A challenge that was still being played when these games were asked for.
    pub except: Option<ContestId>,
}

impl Recent {
    pub fn new(game_type: GameType, most: u32) -> Self {
        Self {
            game_type,
            most,
            run: None,
            generations: None,
            with_challenges: false,
            without_hand: false,
            except: None,
        }
    }
}

impl Reader {
    /// Those that still have their moves and were not forfeited, newest first, up to
    /// [`fit::MOST_PLIES`] in all.
    pub async fn recent_games(&self, recent: Recent) -> Result<Vec<TrainingGame>, StoreError> {
        let (first, last) = recent.generations.unzip();
        let other_kind = if recent.with_challenges {
            ContestKind::Challenge
        } else {
            ContestKind::Tournament
        };
        let mut query = Conditions::default()
            .text("+c.kind IN ('tournament', ?)", Some(other_kind))
            .text(
                "? NOT IN (w.role, b.role)",
                recent.without_hand.then_some(Role::Hand),
            )
            .text(
                "+c.run_id IN (SELECT id FROM runs WHERE game_type = ?)",
                Some(recent.game_type),
            )
            .number("c.run_id = ?", recent.run.map(|run| run.0))
            .number("c.id != ?", recent.except.map(|id| id.0))
            .number("c.generation >= ?", first)
            .number("c.generation <= ?", last)
            .between(SELECT, "ORDER BY c.id DESC, m.game_id DESC LIMIT ");
        let mut plies = 0;
        let has_room = |row: &SqliteRow| {
            let has_room = plies < fit::MOST_PLIES;
            let more = row.try_get::<u32, _>("plies");
            future::ready(more.map(|more| {
                plies += more as usize;
                has_room
            }))
        };
        let rows = query.push_bind(recent.most).build().fetch(&self.pool);
        let batches = rows.try_take_while(has_room).chunks(GAMES_IN_A_BATCH);
        let games = batches.map(read_batch).buffered(BATCHES_AT_ONCE);
        games.try_concat().await
    }
}

async fn read_batch(rows: Vec<sqlx::Result<SqliteRow>>) -> Result<Vec<TrainingGame>, StoreError> {
    let read_all = || rows.into_iter().map(|row| read(&row?)).collect();
    let games = tokio::task::spawn_blocking(read_all).await;
    games.map_err(|_| StoreError::Unreadable("moves"))?
}

fn read(row: &SqliteRow) -> Result<TrainingGame, StoreError> {
    let (moves, scores) = (row.try_get("moves")?, row.try_get(0)?);
    let was_cut = row.try_get::<i64, _>("ending")? == codec::encode_ending(&Ending::PlyLimit);
    let outcome = codec::decode_outcome(row.try_get("outcome")?)?;
    let has_network = |color: Color| row.try_get(1 + color.index());
    Ok(TrainingGame {
        moves: codec::decode_moves(moves)?,
        opening_plies: row.try_get("opening_plies")?,
        left_out: Vec::new(),
        scores: codec::decode_scores(moves, scores)?,
        in_elo: [has_network(Color::White)?, has_network(Color::Black)?],
        outcome: (!was_cut).then_some(outcome),
    })
}
