//! Games in and out: Boardspace SGF, Hive PGN and lists of game strings.

mod columns;
mod list;
mod notation;
mod pgn;
mod read;
mod replay;
mod row;
mod sgf;
mod state;
#[cfg(test)]
mod tests;
mod write;

pub use read::{read, read_from};
pub(super) use row::Row;
pub use write::{GameFormat, GameWriter, names_folder};

use crate::hive::{Board, Outcome};

/// One game.
#[derive(Clone)]
pub struct Record {
    pub board: Board,
    /// Also set when the game ended off the board: by resignation, agreement or a limit.
    pub result: Option<Outcome>,
    /// Why the game ended, in any words, such as `ply limit` or `forfeit: out of time`.
    pub termination: Option<String>,
    /// PGN tags other than `GameType`, `Result` and `Termination`.
    pub tags: Vec<(String, String)>,
}

impl Record {
    /// A game that was played to its end, whether or not the board shows that.
    pub fn finished(board: Board, result: Outcome, termination: String) -> Self {
        Self {
            board,
            result: Some(result),
            termination: Some(termination),
            tags: Vec::new(),
        }
    }

    /// Its state is the result. It has no place for the termination or the tags.
    pub fn to_game_string(&self) -> String {
        self.game_string_with(self.board.move_strings())
    }

    fn game_string_with(&self, moves: impl IntoIterator<Item = String>) -> String {
        let mut fields = vec![self.board.header(self.result)];
        fields.extend(moves);
        fields.join(";")
    }
}

/// A game that was read.
pub struct Parsed {
    pub record: Record,
    /// The game string, with each move beside the piece that the file put it beside.
    pub as_written: String,
    /// Whether it is SGF, or PGN that does not say why it ended.
    is_from_archive: bool,
}

impl Parsed {
    /// Gives a game from an archive the game string that Mzinga makes of it, whose state is that
    /// of the board. Other programs take such a string as a position to play on from.
    pub fn leave_result_to_the_board(&mut self) {
        if self.is_from_archive {
            let board = &self.record.board;
            let stated = board.header(self.record.result);
            let header = board.header(board.outcome());
            self.as_written.replace_range(..stated.len(), &header);
        }
    }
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
