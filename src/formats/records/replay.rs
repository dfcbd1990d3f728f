//! Plays the moves of a record by the rules, and keeps their spelling.

use super::{Parsed, Problem, Record};
use crate::formats::text::excerpt;
use crate::hive::{Board, GameType, Piece};

pub(super) struct Replay {
    board: Board,
    spellings: Vec<String>,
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

    pub fn play(&mut self, text: &str) -> Result<(), Problem> {
        let text = text.trim();
        let parsed = self.board.parse_recorded_move(text);
        let chosen = parsed.map_err(|error| self.problem(text, error))?;
        let standard = tidy(text).filter(|text| self.board.parse_move(text).is_ok());
        let spelling = standard.unwrap_or_else(|| self.board.move_string(chosen));
        let played = self.board.play(chosen);
        played.map_err(|error| self.problem(text, error))?;
        self.spellings.push(spelling);
        Ok(())
    }

    pub fn undo(&mut self) {
        self.board.undo();
        self.spellings.pop();
    }

    /// A problem with the next move, which the file writes as `text`.
    pub fn problem(&self, text: &str, cause: impl std::fmt::Display) -> Problem {
        let number = self.board.ply() + 1;
        format!("move {number} ({}): {cause}", excerpt(text))
    }

    pub fn finish(self) -> Parsed {
        let record = Record::new(self.board);
        let game_string = record.to_game_string();
        let header = game_string.split(';').take(3);
        let moves = self.spellings.iter().map(String::as_str);
        let as_written = header.chain(moves).collect::<Vec<_>>().join(";");
        Parsed { record, as_written }
    }
}

/// A move of one piece beside another, in standard case and spacing.
fn tidy(text: &str) -> Option<String> {
    let (piece, place) = text.split_once(' ')?;
    let piece: Piece = piece.parse().ok()?;
    let (before, name, after) = split_place(place.trim());
    let reference: Piece = name.parse().ok()?;
    (reference != piece).then(|| format!("{piece} {before}{reference}{after}"))
}

/// The marks before a reference piece, its name, and the marks after it.
pub(super) fn split_place(place: &str) -> (&str, &str, &str) {
    const MARKS: [char; 3] = ['-', '/', '\\'];
    let rest = place.trim_start_matches(MARKS);
    let name = rest.trim_end_matches(MARKS);
    (
        &place[..place.len() - rest.len()],
        name,
        &rest[name.len()..],
    )
}
