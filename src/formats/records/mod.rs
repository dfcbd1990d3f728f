//! Games in and out: Boardspace SGF, Hive PGN, hivegame.com's analyses and lists of game strings.

mod analysis_tree;
mod archive;
mod columns;
mod files;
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

pub use files::{files_in, read, read_stream};
pub use read::read_from;
pub(super) use row::Row;
pub use write::{GameFormat, GameWriter, names_folder};

use crate::hive::{Board, Outcome};

/// Words of a termination that say that a game was lost by a fault, and not by its moves. Beside
/// our own, they are those of the PGN standard, of other match runners and of hivegame.com.
const FORFEIT_WORDS: [&str; 12] = [
    "forfeit",
    "timeout",
    "time out",
    "on time",
    "out of time",
    "abandon",
    "illegal",
    "infraction",
    "crash",
    "disconnect",
    "stalled",
    "unterminated",
];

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

    /// Whether its result says nothing of its positions.
    pub fn is_forfeit(&self) -> bool {
        let termination = self
            .termination
            .as_deref()
            .unwrap_or_default()
            .to_lowercase();
        let is_named = FORFEIT_WORDS.iter().any(|word| termination.contains(word));
        is_named && self.board.surrounded().is_none()
    }

    /// As a list of game strings has it, with the end of its line.
    pub fn to_list_entry(&self) -> String {
        list::entry(self, &self.to_game_string())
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
}

impl Parsed {
    /// Gives it the game string that Mzinga makes of it, whose state is that
    /// of the board. Other programs take such a string as a position to play on from.
    pub fn leave_result_to_the_board(&mut self) {
        let board = &self.record.board;
        let stated = board.header(self.record.result);
        self.as_written
            .replace_range(..stated.len(), &board.header(board.outcome()));
        self.record.termination = None;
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
