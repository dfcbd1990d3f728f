//! The newest games, for whatever learns from them.
//!
//! Proofs, ladder games and matches are left out, so that nothing of them finds its way into
//! a book or a fit.

use futures_util::TryStreamExt;
use sqlx::{Row, sqlite::SqliteRow};

use super::listing::Conditions;
use crate::{
    arena::Ending,
    fit::{self, TrainingGame},
    hive::{Color, GameType},
    store::{ContestId, ContestKind, Reader, Role, RunId, StoreError, codec},
};

const SELECT: &str = "SELECT m.scores, w.network NOTNULL, b.network NOTNULL,
        m.moves, g.opening_plies, g.outcome, g.ending FROM contests c
    CROSS JOIN moves m ON m.game_id >= c.id << 21 AND m.game_id < (c.id + 1) << 21
    CROSS JOIN games g ON g.id = m.game_id AND g.fault IS NULL
    CROSS JOIN individuals w ON w.id = g.white_id
    CROSS JOIN individuals b ON b.id = g.black_id";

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
        let mut rows = query.push_bind(recent.most).build().fetch(&self.pool);
        let (mut games, mut plies) = (Vec::new(), 0);
        while plies < fit::MOST_PLIES
            && let Some(row) = rows.try_next().await?
        {
            let game = read(&row)?;
            plies += game.moves.len();
            games.push(game);
        }
        Ok(games)
    }
}

fn read(row: &SqliteRow) -> Result<TrainingGame, StoreError> {
    let scores: Option<&[u8]> = row.try_get(0)?;
    let was_cut = row.try_get::<i64, _>("ending")? == codec::encode_ending(&Ending::PlyLimit);
    let outcome = codec::decode_outcome(row.try_get("outcome")?)?;
    let has_network = |color: Color| row.try_get(1 + color.index());
    Ok(TrainingGame {
        moves: codec::decode_moves(row.try_get("moves")?)?,
        opening_plies: row.try_get("opening_plies")?,
        left_out: Vec::new(),
        scores: codec::decode_scores(scores.unwrap_or_default())?,
        in_elo: [has_network(Color::White)?, has_network(Color::Black)?],
        outcome: (!was_cut).then_some(outcome),
    })
}
