//! Games in and out: Boardspace SGF, Hive PGN and lists of game strings.

mod list;
mod pgn;
mod read;
mod replay;
mod sgf;
#[cfg(test)]
mod tests;

pub use read::{read, read_from};

use crate::hive::{Board, Outcome};

/// One game.
#[derive(Clone)]
pub struct Record {
    pub board: Board,
    /// Also set when the game ended off the board: by resignation, agreement or a limit.
    pub result: Option<Outcome>,
    /// PGN tags other than `GameType` and `Result`.
    pub tags: Vec<(String, String)>,
}

impl Record {
    pub fn new(board: Board) -> Self {
        Self {
            result: board.outcome(),
            board,
            tags: Vec::new(),
        }
    }

    /// Ends with a blank line, so that games can be joined into one file.
    pub fn to_pgn(&self) -> String {
        pgn::write(self)
    }

    pub fn to_game_string(&self) -> String {
        self.board.to_string()
    }
}

/// A game that was read.
pub struct Parsed {
    pub record: Record,
    /// The game string, with each move beside the piece that the file put it beside.
    pub as_written: String,
}

/// A file, or one game of it, that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}")]
pub struct RecordError {
    file: String,
    problem: Problem,
}

/// What is wrong inside a file, and where.
type Problem = String;

/// Where a reader hands each game, or each failure, that it comes to.
type Sink<'a> = &'a mut dyn FnMut(Result<Parsed, Problem>);

/// A line of a file with its number, from 1.
type Line = (usize, String);
