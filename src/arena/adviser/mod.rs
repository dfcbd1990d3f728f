//! A player that is asked what it thinks of positions, and plays no game.

mod engine;
mod model;

use super::{Brain, GameRules, PlayError, Player};
use crate::hive::{Board, Move};
use engine::EngineAdviser;
use model::ModelAdviser;

/// What a search made of a position.
pub struct Opinion {
    /// It begins with the move that the opinion is of.
    pub line: Vec<Move>,
    /// For the player to move, in the adviser's units. It is infinite for a forced result.
    pub score: Option<f64>,
    pub depth: Option<u8>,
}

/// No queen may be surrounded in a position that it is asked about.
pub trait Adviser {
    /// The opinion of the best move, within the player's limit.
    fn best(&mut self, board: &Board) -> Result<Opinion, PlayError>;

    /// The opinion of one move. With the `depth` of another opinion, the two can be compared.
    fn of_move(&mut self, board: &Board, mv: Move, depth: Option<u8>)
    -> Result<Opinion, PlayError>;

    /// The score that wins about three games in four, if that is known.
    fn clear_lead(&self) -> Option<f64>;
}

impl Player {
    /// `None` for `random`, which has no opinions.
    pub fn adviser<'a>(
        &self,
        rules: GameRules,
        abandon: &'a dyn Fn() -> bool,
    ) -> Result<Option<Box<dyn Adviser + 'a>>, PlayError> {
        Ok(Some(match &self.brain {
            Brain::Model(model) => Box::new(ModelAdviser::new(
                model,
                rules.game_type,
                self.search,
                abandon,
            )),
            Brain::Engine(spec) => {
                Box::new(EngineAdviser::new(spec, rules, self.search.limit, abandon)?)
            }
            Brain::Random => return Ok(None),
        }))
    }
}
