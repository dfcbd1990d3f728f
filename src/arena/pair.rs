//! The unit of work: two players, one opening, both colours.

use std::{sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::{Agent, Ending, Game, GameRules, Player, Script, TimeUsed, Training};
use crate::eval::{Model, ModelRef};
use crate::hive::{Board, Color, Move, Outcome};
use crate::search::SearchScore;

/// The most that these take as JSON.
const BYTES_OF_A_MOVE: usize = 6;
const BYTES_OF_A_SCORE: usize = 11;
const BYTES_OF_A_PLY_NUMBER: usize = 6;
const BYTES_BESIDE_THE_MOVES: usize = 500;
/// A position may have more legal moves, but a whole game has far fewer for each ply.
const MOST_MEAN_MOVES: usize = 200;

/// Everything that is needed to play a pair, on any machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pair<M = Arc<Model>> {
    pub rules: GameRules,
    pub opening: Vec<Move>,
    /// A and B.
    pub players: [Player<M>; 2],
    /// Decides the moves of a random player.
    pub seed: u64,
    /// With it, each game begins as its script says, and `opening` is empty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub training: Option<Training>,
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
            training: self.training.clone(),
        }
    }

    /// The most that its result takes in a message.
    pub fn most_result_bytes(&self) -> usize {
        let mut for_a_ply = BYTES_OF_A_MOVE + BYTES_OF_A_SCORE;
        if let Some(training) = &self.training {
            for_a_ply += BYTES_OF_A_MOVE + BYTES_OF_A_PLY_NUMBER;
            if training.has_policy {
                for_a_ply += MOST_MEAN_MOVES * BYTES_OF_A_SCORE;
            }
        }
        let plies = |game| {
            let recorded = self.script(game).and_then(Script::recorded_plies);
            recorded.unwrap_or(self.rules.max_plies as usize)
        };
        for_a_ply * (plies(0) + plies(1)) + BYTES_BESIDE_THE_MOVES
    }

    /// Of the first or the second `game`, as in the next two.
    pub(super) fn script(&self, game: usize) -> Option<&Script> {
        Some(&self.training.as_ref()?.scripts[game])
    }

    pub(super) fn opening_of(&self, game: usize) -> &[Move] {
        let script = self.script(game);
        script.map_or(&self.opening, |script| &script.opening)
    }

    /// How it has ended on `board`, if it has. A record has its own result, so its last move is
    /// only a limit.
    pub(super) fn conclusion(
        &self,
        game: usize,
        board: &Board,
        scores: &[SearchScore],
    ) -> Option<(Outcome, Ending)> {
        match self.script(game).and_then(Script::recorded_plies) {
            Some(plies) => {
                (board.ply() as usize >= plies).then_some((Outcome::Draw, Ending::PlyLimit))
            }
            None => self.rules.conclusion(board, scores),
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
