//! Holds games that were played elsewhere against the rules.

use super::game::forfeit;
use super::{Game, Pair, PairResult, Script};
use crate::hive::{Board, Color};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CheckError {
    #[error("a game does not begin with its opening")]
    Opening,
    #[error("ply {0} of a game is illegal")]
    IllegalMove(u32),
    #[error("a game goes on after it ended at ply {0}")]
    PlayedOn(u32),
    #[error("a game's result is not what its moves lead to")]
    Result,
    #[error("a game has not one search score for each move")]
    Scores,
    #[error("a game's labels do not fit its positions")]
    Labels,
}

impl Pair {
    /// Checks that these could be this pair's games. Only playing the pair again can show
    /// that the players would have chosen those moves.
    pub fn check(&self, result: &PairResult) -> Result<(), CheckError> {
        self.check_games(&result.games)
    }

    pub fn check_games(&self, games: &[Game; 2]) -> Result<(), CheckError> {
        for color_of_a in Color::ALL {
            let game = &games[color_of_a.index()];
            self.check_game(game, color_of_a)?;
            self.check_labels(game, color_of_a.index())?;
        }
        Ok(())
    }

    fn check_game(&self, game: &Game, color_of_a: Color) -> Result<(), CheckError> {
        let place = color_of_a.index();
        let (opening, script) = (self.opening_of(place), self.script(place));
        if !game.moves.starts_with(opening) {
            return Err(CheckError::Opening);
        }
        let is_record = script.and_then(Script::recorded_plies).is_some();
        let mut board = Board::new(self.rules.game_type);
        let conclusion = |board: &Board| {
            let scores = game.scores.get(..board.ply() as usize);
            self.conclusion(place, board, scores.unwrap_or_default())
        };
        for (index, &next) in game.moves.iter().enumerate() {
            let ply = board.ply();
            if index >= opening.len() && conclusion(&board).is_some() {
                return Err(CheckError::PlayedOn(ply));
            }
            let recorded = script.and_then(|script| script.recorded_move(index));
            let is_played = match recorded {
                Some(recorded) if recorded != next => false,
                _ if is_record => board.play_recorded(next).is_ok(),
                _ => board.play(next).is_ok(),
            };
            if !is_played {
                return Err(CheckError::IllegalMove(ply + 1));
            }
        }
        let mover = &self.players[usize::from(board.turn() != color_of_a)];
        let end = conclusion(&board).or_else(|| {
            let fault = game.ending.fault().filter(|_| !mover.is_pure())?;
            Some(forfeit(&board, fault.clone()))
        });
        match end {
            Some((outcome, ending)) if outcome == game.outcome && ending == game.ending => {}
            _ => return Err(CheckError::Result),
        }
        if game.scores.len() != game.moves.len() {
            return Err(CheckError::Scores);
        }
        Ok(())
    }

    /// For a game whose moves have been checked.
    fn check_labels(&self, game: &Game, place: usize) -> Result<(), CheckError> {
        let (training, labels) = match (&self.training, &game.labels) {
            (None, None) => return Ok(()),
            (Some(training), Some(labels)) => (training, labels),
            _ => return Err(CheckError::Labels),
        };
        let (opening, rest) = game.moves.split_at(self.opening_of(place).len());
        let policies = if training.has_policy { rest.len() } else { 0 };
        if labels.best.len() != rest.len()
            || labels.move_scores.len() != policies
            || labels.unsearched.len() > rest.len()
        {
            return Err(CheckError::Labels);
        }
        let mut board = Board::new(self.rules.game_type);
        for &next in opening {
            board.play_unchecked(next);
        }
        for (index, &next) in rest.iter().enumerate() {
            let scores = labels.move_scores.get(index);
            if !board.is_legal(labels.best[index])
                || scores.is_some_and(|scores| scores.len() != board.legal_moves().len())
            {
                return Err(CheckError::Labels);
            }
            board.play_unchecked(next);
        }
        Ok(())
    }
}
