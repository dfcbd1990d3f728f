//! Games, one a line: alone, or in a table.

use super::columns::Columns;
use super::row::Row;
use super::state::Stated;
use super::{Line, Parsed, Problem, Record, Sink};
use crate::formats::table::is_filler;
use crate::formats::text::excerpt;
use crate::hive::GameType;

/// After this many lines in a row that hold no game, the rest is taken for something else.
const MAX_STRAY_LINES: usize = 20;

/// A game string has no place for why its game ended, so a forfeit has this comment above it.
const TERMINATION_MARK: &str = "# Termination: ";

/// What the lines above a game say of it.
#[derive(Default)]
pub(super) struct Preamble {
    columns: Option<Columns>,
    termination: Option<String>,
}

impl Preamble {
    /// Takes a line above the first game.
    pub fn add(&mut self, line: &str) {
        match termination_in(line) {
            Some(termination) => self.termination = Some(termination),
            None => self.columns = Columns::of(line).or(self.columns.take()),
        }
    }
}

fn termination_in(line: &str) -> Option<String> {
    let text = line
        .trim_matches(is_filler)
        .strip_prefix(TERMINATION_MARK)?;
    Some(text.to_owned())
}

/// The lines that a list has for a game.
pub(super) fn entry(record: &Record, game_string: &str) -> String {
    match &record.termination {
        Some(termination) if record.is_forfeit() => {
            let termination = termination.replace(char::is_control, " ");
            format!("{TERMINATION_MARK}{termination}\n{game_string}\n")
        }
        _ => format!("{game_string}\n"),
    }
}

pub(super) fn begins(line: &str) -> bool {
    content(line).and_then(Row::find).is_some()
}

/// `game_type` serves the games that name none.
pub(super) fn read(
    lines: impl Iterator<Item = Line>,
    preamble: Preamble,
    game_type: Option<GameType>,
    sink: Sink,
) {
    let Preamble {
        columns,
        mut termination,
    } = preamble;
    let parse = |row: Row, line: &str, termination: Option<String>| -> Result<Parsed, Problem> {
        let (in_column, mut stated) = match &columns {
            Some(columns) => columns.read(line, row.has_header())?,
            None => (None, Stated::default()),
        };
        stated.termination = stated.termination.or(termination);
        row.parse(in_column.or(game_type), stated)
    };
    let mut strays = 0;
    for (number, line) in lines {
        let Some(content) = content(&line) else {
            termination = termination_in(&line).or(termination);
            continue;
        };
        let row = Row::find(content);
        strays = if row.is_some() { 0 } else { strays + 1 };
        if strays == MAX_STRAY_LINES {
            let problem = format!("{strays} lines in a row hold no game, so the rest is not read");
            return sink(Err(format!("line {number}: {problem}")));
        }
        let game = match row {
            Some(row) => parse(row, &line, termination.take()),
            None => Err(format!("\"{}\" is not a game string", excerpt(&line))),
        };
        sink(game.map_err(|problem| format!("line {number}: {problem}")));
    }
}

/// The part of a line that may hold a game. A blank line and a comment have none, but a first
/// cell that is a rank, such as `#1`, or an error, such as `#N/A`, makes no comment.
fn content(line: &str) -> Option<&str> {
    let start = line.trim_start_matches(is_filler);
    let Some(marked) = start.strip_prefix('#') else {
        return (!start.is_empty()).then_some(line);
    };
    let (cell, rest) = marked.split_once([',', ';', '\t', '"', '|'])?;
    let is_rank = cell.parse::<u64>().is_ok();
    let is_error = matches!(cell, "N/A" | "NV") || cell.ends_with(['!', '?']);
    let is_value = (is_rank || is_error) && !cell.contains(' ');
    (is_value && Row::find(rest).is_some()).then_some(rest)
}
