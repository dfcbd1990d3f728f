//! The unit of work: two players, one opening, both colours.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Game, Limit, Player, Search};
use crate::eval::{Model, ModelRef};
use crate::hive::{Color, GameType, Move};

pub const DEFAULT_MAX_PLIES: u32 = 200;

/// Everything that is needed to play a pair, on any machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair<M = Arc<Model>> {
    pub game_type: GameType,
    pub opening: Vec<Move>,
    pub a: Player<M>,
    pub b: Player<M>,
    pub search: Search,
    /// A game that gets this long, opening included, is a draw.
    pub max_plies: u32,
    /// Decides the moves of a random player.
    pub seed: u64,
}

impl Pair {
    /// The form in which it is sent to another machine.
    pub fn to_ref(&self) -> Pair<ModelRef> {
        self.clone().with_players(self.a.to_ref(), self.b.to_ref())
    }
}

impl<M> Pair<M> {
    pub fn with_players<N>(self, a: Player<N>, b: Player<N>) -> Pair<N> {
        Pair {
            game_type: self.game_type,
            opening: self.opening,
            a,
            b,
            search: self.search,
            max_plies: self.max_plies,
            seed: self.seed,
        }
    }

    /// Whether the games are the same whenever and wherever they are played.
    pub fn is_pure(&self) -> bool {
        !self.a.is_engine() && !self.b.is_engine() && !matches!(self.search.limit, Limit::Time(_))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairResult {
    /// A is White in the first game and Black in the second.
    pub games: [Game; 2],
    /// The playing thread's CPU time, plus the time it waited for outside engines.
    pub cpu: Duration,
}

impl PairResult {
    /// What A took from each game: 0, 1 or 2.
    pub fn half_points(&self) -> [u8; 2] {
        Color::ALL.map(|color| match self.games[color.index()].outcome.winner() {
            Some(winner) if winner == color => 2,
            Some(_) => 0,
            None => 1,
        })
    }

    /// A's half-points from both games.
    pub fn total(&self) -> u8 {
        self.half_points().iter().sum()
    }
}
