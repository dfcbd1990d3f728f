//! The newest tournament games, for whatever learns from them.
//!
//! Other games are left out, so that nothing of a proof finds its way into a book or a fit.

use super::listing::Conditions;
use crate::{
    hive::{Board, GameType, Move, Outcome},
    store::{ContestKind, Reader, RunId, StoreError, codec},
};

#[derive(Clone, Copy)]
pub struct Recent {
    pub game_type: GameType,
    pub most: u32,
    pub run: Option<RunId>,
    /// The first and the last.
    pub generations: Option<(u32, u32)>,
}

impl Recent {
    pub fn new(game_type: GameType, most: u32) -> Self {
        Self {
            game_type,
            most,
            run: None,
            generations: None,
        }
    }
}

pub struct RecentGame {
    pub moves: Vec<Move>,
    pub opening_plies: u32,
    pub outcome: Outcome,
}

impl RecentGame {
    pub fn board(&self, game_type: GameType) -> Result<Board, StoreError> {
        Board::from_moves(game_type, self.moves.iter().copied())
            .map_err(|_| StoreError::Unreadable("moves"))
    }
}

impl Reader {
    /// Those that still have their moves and were not forfeited, newest first.
    pub async fn recent_games(&self, recent: Recent) -> Result<Vec<RecentGame>, StoreError> {
        let (first, last) = recent.generations.unzip();
        let mut query = Conditions::default()
            .text("+c.kind = ?", Some(ContestKind::Tournament))
            .text(
                "+c.run_id IN (SELECT id FROM runs WHERE game_type = ?)",
                Some(recent.game_type),
            )
            .number("c.run_id = ?", recent.run.map(|run| run.0))
            .number("c.generation >= ?", first)
            .number("c.generation <= ?", last)
            .between(
                "SELECT m.moves, g.opening_plies, g.outcome FROM contests c
                 CROSS JOIN moves m ON m.game_id >= c.id << 21 AND m.game_id < (c.id + 1) << 21
                 CROSS JOIN games g ON g.id = m.game_id AND g.fault IS NULL",
                "ORDER BY c.id DESC, m.game_id DESC LIMIT ",
            );
        let rows: Vec<(Vec<u8>, u32, i64)> = (query.push_bind(recent.most).build_query_as())
            .fetch_all(&self.pool)
            .await?;
        let decode = |(moves, opening_plies, outcome): (Vec<u8>, _, _)| {
            Ok(RecentGame {
                moves: codec::decode_moves(&moves)?,
                opening_plies,
                outcome: codec::decode_outcome(outcome)?,
            })
        };
        rows.into_iter().map(decode).collect()
    }
}
