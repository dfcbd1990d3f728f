//! The unit of work: two players, one opening, both colours.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Agent, Game, GameRules, Player, TimeUsed};
use crate::eval::{Model, ModelRef};
use crate::hive::{Color, Move};

/// Everything that is needed to play a pair, on any machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair<M = Arc<Model>> {
    pub rules: GameRules,
    pub opening: Vec<Move>,
    /// A and B.
    pub players: [Player<M>; 2],
    /// Decides the moves of a random player.
    pub seed: u64,
}

impl Pair {
    /// The form in which it is sent to another machine, which is told no secret.
    pub fn to_ref(&self) -> Pair<ModelRef> {
        self.with_players(self.players.each_ref().map(|player| {
            let mut player = player.map(|model| model.to_ref());
            if let Agent::Engine(engine) = &mut player.agent {
                *engine = Arc::new(engine.sealed());
            }
            player
        }))
    }
}

impl<M> Pair<M> {
    pub fn with_players<N>(&self, players: [Player<N>; 2]) -> Pair<N> {
        Pair {
            rules: self.rules.clone(),
            opening: self.opening.clone(),
            players,
            seed: self.seed,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairResult {
    /// A is White in the first game and Black in the second.
    pub games: [Game; 2],
    /// The CPU time of the playing thread and of the outside engines.
    pub cpu: Duration,
    /// What it has cost a worker: the thread's CPU time, and its waits for outside engines.
    #[serde(default)]
    pub busy: Duration,
    /// That of A and that of B, if either plays on time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_used: Option<[TimeUsed; 2]>,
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

    /// Whether both games were played out and had the same moves.
    pub fn is_one_game_twice(&self) -> bool {
        let [first, second] = &self.games;
        first.moves == second.moves && first.ending.fault().is_none()
    }

    /// A's half-points from both games.
    pub fn total(&self) -> u8 {
        self.half_points().iter().sum()
    }
}
