//! Plays the moves of a record by the rules, and keeps their spelling.

use super::notation::{tidy, without_dot};
use super::state::Stated;
use super::{Parsed, Problem, Record};
use crate::formats::text::excerpt;
use crate::hive::{Board, GameType};

pub(super) struct Replay {
    board: Board,
    /// One for each ply. A forced pass that the record leaves out has none.
    spellings: Vec<Option<String>>,
}

impl Replay {
    pub fn new(game_type: GameType) -> Self {
        Self {
            board: Board::new(game_type),
            spellings: Vec::new(),
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn into_board(self) -> Board {
        self.board
    }

    /// Plays a written move, after any forced passes that come before it.
    pub fn play(&mut self, written: &str) -> Result<(), Problem> {
        let text = without_dot(written);
        let parsed = self.board.parse_recorded_move(text);
        let chosen = parsed.map_err(|error| self.problem(written, error))?;
        let standard = tidy(text).filter(|text| self.board.parse_move(text).is_ok());
        let spelling = standard.unwrap_or_else(|| self.board.move_string(chosen));
        let played = self.board.play_recorded(chosen);
        played.map_err(|error| self.problem(written, error))?;
        self.spellings.resize(self.board.ply() as usize - 1, None);
        self.spellings.push(Some(spelling));
        Ok(())
    }

    /// Takes back the last written move, and the passes that it implied.
    pub fn undo(&mut self) {
        self.board.undo();
        self.spellings.pop();
        while self
            .spellings
            .pop_if(|spelling| spelling.is_none())
            .is_some()
        {
            self.board.undo();
        }
    }

    /// A problem with the next move, which the file writes as `text`.
    pub fn problem(&self, text: &str, cause: impl std::fmt::Display) -> Problem {
        let number = self.board.ply() + 1;
        format!("move {number} ({}): {cause}", excerpt(text.trim()))
    }

    /// A surrounded queen decides the game whatever is stated. A repetition does not, since
    /// people play on, and may resign, in a position that has come back.
    pub fn finish(self, stated: Stated) -> Parsed {
        let board = self.board;
        let record = Record {
            result: board.surrounded().or(stated.result).or(board.outcome()),
            termination: stated.termination,
            tags: Vec::new(),
            board,
        };
        let spellings = self.spellings.into_iter();
        let moves = spellings.map(|spelling| spelling.unwrap_or_else(|| "pass".to_owned()));
        let as_written = record.game_string_with(moves);
        Parsed { record, as_written }
    }
}
