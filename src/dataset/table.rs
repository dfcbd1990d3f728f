//! Reads a user's table of features, as spreadsheets and pandas save it.

use std::io::Read;

use super::spool::{Spool, SpoolError};
use super::table_columns::{ColumnError, Layout, is_header};
use crate::fit::linear::Rows;
use crate::formats::lines::Lines;
use crate::formats::table::{MOST_TITLE_LINES, Reader, RowError};
use crate::formats::text::MEGABYTE;

/// The rows from which it is decided which columns are numeric, unless they are very long.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_BYTES: usize = 16 * MEGABYTE as usize;
/// With fewer, none would be held out.
const LEAST_GAMES: usize = 10;

pub struct Table {
    pub features: Vec<String>,
    pub rows: Spool,
    pub has_games: bool,
    pub has_scores: bool,
    pub has_phase: bool,
    /// The columns that hold text, number the rows, or were to be ignored.
    pub left_out: Vec<String>,
    pub rows_without_result: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error(
        "none of the first {MOST_TITLE_LINES} lines is a header with a column named result and others beside it"
    )]
    NoHeader,
    #[error("line {line}: {cause}")]
    Line { line: usize, cause: ColumnError },
    #[error("it has {0} games with a result, and a fit takes at least {LEAST_GAMES}")]
    TooFewGames(usize),
    #[error(transparent)]
    Read(#[from] RowError),
    #[error(transparent)]
    Spool(#[from] SpoolError),
}

impl Table {
    /// The columns named in `ignored` are not used. `count_row` is called for each row.
    pub fn read(
        lines: &mut Lines<impl Read>,
        ignored: &[String],
        count_row: &dyn Fn(),
    ) -> Result<Table, TableError> {
        let mut reader = Reader::find(lines, is_header)?.ok_or(TableError::NoHeader)?;
        let (mut sample, mut bytes) = (Vec::new(), 0);
        while sample.len() < SAMPLE_ROWS
            && bytes < SAMPLE_BYTES
            && let Some(row) = reader.next().transpose()?
        {
            bytes += row.bytes();
            sample.push(row);
        }
        if sample.is_empty() {
            return Err(TableError::TooFewGames(0));
        }
        let at_line = |line| move |cause| TableError::Line { line, cause };
        let mut layout = Layout::of(reader.first.clone(), &sample, reader.separator, ignored)
            .map_err(at_line(reader.first.line))?;
        let (mut spool, mut part, mut values) = (Spool::new()?, Rows::default(), Vec::new());
        let mut rows_without_result = 0;
        for row in sample.into_iter().map(Ok).chain(reader) {
            let row = row?;
            if layout.is_no_data(&row) {
                continue;
            }
            count_row();
            match layout.read(&row, &mut values).map_err(at_line(row.line))? {
                Some(label) => part.push(label, values.iter().copied()),
                None => rows_without_result += 1,
            }
            if part.is_full() {
                spool.add(&std::mem::take(&mut part))?;
            }
        }
        spool.add(&part)?;
        if layout.games() < LEAST_GAMES {
            return Err(TableError::TooFewGames(layout.games()));
        }
        Ok(Table {
            features: layout.feature_names(),
            rows: spool,
            has_games: layout.game.is_some(),
            has_scores: layout.score.is_some(),
            has_phase: layout.phase.is_some(),
            left_out: layout.left_out,
            rows_without_result,
        })
    }
}
