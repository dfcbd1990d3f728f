//! A player that is asked what it thinks of positions, and plays no game.

mod engine;
mod model;

use super::{Agent, GameRules, PlayError, Player};
use crate::hive::{Board, Move};
use engine::EngineAnalyzer;
use model::ModelAnalyzer;

/// What a search made of a position.
pub struct ScoredLine {
    /// It begins with the move that the opinion is of.
    pub line: Vec<Move>,
    /// For the player to move, in the analyzer's units. It is infinite for a forced result.
    pub score: Option<f64>,
    pub depth: Option<u8>,
}

/// No queen may be surrounded in a position that it is asked about.
pub trait Analyzer {
    /// The opinion of the best move, within the player's limit.
    fn best(&mut self, board: &Board) -> Result<ScoredLine, PlayError>;

    /// The opinion of one move. With the `depth` of another opinion, the two can be compared.
    fn of_move(
        &mut self,
        board: &Board,
        mv: Move,
        depth: Option<u8>,
    ) -> Result<ScoredLine, PlayError>;

    /// The score that wins about three games in four, if that is known.
    fn clear_lead(&self) -> Option<f64>;

    /// Lets our own search use so many more threads. An outside engine has its own options.
    fn set_helper_threads(&mut self, _helpers: usize) {}
}

impl Player {
    /// `None` for `random`, which has no opinions.
    pub fn analyzer<'a>(
        &self,
        rules: GameRules,
        abandon: &'a dyn Fn() -> bool,
    ) -> Result<Option<Box<dyn Analyzer + 'a>>, PlayError> {
        Ok(Some(match &self.agent {
            Agent::Model(model) => Box::new(ModelAnalyzer::new(
                model,
                rules.game_type,
                self.search,
                abandon,
            )),
            Agent::Engine(spec) => Box::new(EngineAnalyzer::new(
                spec,
                rules,
                self.search.limit,
                abandon,
            )?),
            Agent::Random => return Ok(None),
        }))
    }
}
