//! The columns of a table that say more about the game in each row.

use super::Problem;
use super::state::{State, Stated};
use crate::formats::table::{Row, column_name};
use crate::hive::GameType;

const GAME_TYPE: &[&str] = &["gametype"];
const RESULT: &[&str] = &["outcome", "result"];
const TERMINATION: &[&str] = &["ending", "termination", "conclusion"];

pub(super) struct Columns {
    separator: u8,
    count: usize,
    game_type: Option<usize>,
    result: Option<usize>,
    termination: Option<usize>,
    fault: Option<usize>,
}

fn find(header: &Row, names: &[&str]) -> Option<usize> {
    header
        .cells()
        .position(|cell| names.contains(&column_name(cell).as_str()))
}

impl Columns {
    /// None if `line` names no such column.
    pub fn of(line: &str) -> Option<Columns> {
        let is_header = |row: &Row| find(row, &[GAME_TYPE, RESULT, TERMINATION].concat()).is_some();
        let (header, separator) = Row::recognise(line, is_header)?;
        Some(Columns {
            separator,
            count: header.width(),
            game_type: find(&header, GAME_TYPE),
            result: find(&header, RESULT),
            termination: find(&header, TERMINATION),
            fault: find(&header, &["fault"]),
        })
    }

    /// The game type and the end that a row states.
    ///
    /// A row that does not line up with the header states neither. That is an error unless the
    /// game `has_header`, and so can speak for itself.
    pub fn read(
        &self,
        line: &str,
        has_header: bool,
    ) -> Result<(Option<GameType>, Stated), Problem> {
        let row = Row::split(line, self.separator);
        if row.width() != self.count {
            if line.matches('"').count() % 2 == 1 {
                return Err("a quote opens a cell and is not closed on its line".to_owned());
            }
            if has_header {
                return Ok((None, Stated::default()));
            }
            let (found, count) = (row.width(), self.count);
            return Err(format!(
                "the row has {found} cells, but the header has {count}"
            ));
        }
        let cell = |column: Option<usize>| Some(row.cell(column?)).filter(|cell| !cell.is_empty());
        let game_type = cell(self.game_type).map(str::parse).transpose();
        let game_type = game_type.map_err(|error| format!("game_type: {error}"))?;
        let ending = cell(self.termination).map(|ending| ending.replace('_', " "));
        let mut stated = Stated {
            result: None,
            termination: match (ending, cell(self.fault)) {
                (Some(ending), Some(fault)) => Some(format!("{ending}: {fault}")),
                (ending, _) => ending,
            },
        };
        if let Some(state) = cell(self.result).and_then(State::parse) {
            stated.add(state);
        }
        Ok((game_type, stated))
    }
}
