//! Reads a user's table of features, as spreadsheets and pandas save it.

use std::io::{self, Cursor, Read};

use csv::{ReaderBuilder, StringRecord};

use super::spool::{Spool, SpoolError};
use super::table_columns::{Layout, is_header};
use crate::fit::linear::Rows;
use crate::formats::lines::Lines;
use crate::formats::{table::SEPARATORS, text};

const MOST_TITLE_LINES: usize = 50;
/// The rows from which it is decided which columns are numeric, unless they are very long.
const SAMPLE_ROWS: usize = 1000;
const SAMPLE_BYTES: u64 = 16 * text::MEGABYTE;
/// With fewer, none would be held out.
const LEAST_GAMES: usize = 10;

pub struct Table {
    pub features: Vec<String>,
    pub rows: Spool,
    pub has_games: bool,
    pub has_scores: bool,
    pub has_phase: bool,
    /// The columns that hold text, or were to be ignored.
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
    Line { line: u64, cause: String },
    #[error("it has {0} games with a result, and a fit takes at least {LEAST_GAMES}")]
    TooFewGames(usize),
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error(transparent)]
    Spool(#[from] SpoolError),
}

/// Any text as UTF-8, with `\n` after each line.
struct Decoded<R> {
    lines: Lines<R>,
    line: Cursor<String>,
}

impl<R: Read> Decoded<R> {
    fn next_line(&mut self) -> io::Result<Option<String>> {
        let line = self.lines.next().transpose();
        let number = self.lines.number();
        let at_line =
            |cause: &dyn std::fmt::Display| io::Error::other(format!("line {number}: {cause}"));
        let Some(line) = line.map_err(|it| at_line(&it))? else {
            return Ok(None);
        };
        text::ensure_text(&line).map_err(|it| at_line(&it))?;
        Ok(Some(line + "\n"))
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            self.line = Cursor::new(self.next_line()?.unwrap_or_default());
        }
        self.line.read(bytes)
    }
}

fn reader<R: Read>(input: R, separator: u8) -> csv::Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(input)
}

/// Reads up to the header, and returns it with its separator.
fn find_header(input: &mut Decoded<impl Read>) -> Result<(StringRecord, u8), TableError> {
    for _ in 0..MOST_TITLE_LINES {
        let line = input.next_line()?.ok_or(TableError::NoHeader)?;
        for separator in SEPARATORS {
            let row = reader(line.as_bytes(), separator)
                .into_records()
                .flatten()
                .next();
            if let Some(header) = row.filter(is_header) {
                return Ok((header, separator));
            }
        }
    }
    Err(TableError::NoHeader)
}

impl Table {
    /// The columns named in `ignored` are not used.
    pub fn read(input: impl Read, ignored: &[String]) -> Result<Table, TableError> {
        let mut input = Decoded {
            lines: Lines::new(input),
            line: Cursor::default(),
        };
        let (header, separator) = find_header(&mut input)?;
        let header_line = input.lines.number() as u64;
        let mut reader = reader(input, separator);
        // With the line on which it ends, since the reader counts blank lines before it too.
        let mut next_row = |row: &mut StringRecord| loop {
            if !reader.read_record(row).map_err(io::Error::from)? {
                return Ok::<_, io::Error>(None);
            }
            if row.iter().any(|cell| !cell.trim().is_empty()) {
                return Ok(Some((
                    header_line + reader.position().line() - 1,
                    reader.position().byte(),
                )));
            }
        };

        let (mut sample, mut lines, mut row) = (Vec::new(), Vec::new(), StringRecord::new());
        while let Some((line, bytes)) = next_row(&mut row)? {
            sample.push(row.clone());
            lines.push(line);
            if sample.len() == SAMPLE_ROWS || bytes > SAMPLE_BYTES {
                break;
            }
        }
        if sample.is_empty() {
            return Err(TableError::TooFewGames(0));
        }
        let at_line = |line| move |cause| TableError::Line { line, cause };
        let mut layout =
            Layout::of(header, &sample, separator, ignored).map_err(at_line(header_line))?;
        let (mut spool, mut part, mut values) = (Spool::new()?, Rows::default(), Vec::new());
        let mut rows_without_result = 0;
        let mut add = |row: &StringRecord, line| {
            if layout.is_no_data(row) {
                return Ok(());
            }
            match layout.read(row, &mut values).map_err(at_line(line))? {
                Some(label) => part.push(label, values.iter().copied()),
                None => rows_without_result += 1,
            }
            if part.is_full() {
                spool.add(&std::mem::take(&mut part))?;
            }
            Ok::<_, TableError>(())
        };
        for (row, line) in sample.iter().zip(lines) {
            add(row, line)?;
        }
        while let Some((line, _)) = next_row(&mut row)? {
            add(&row, line)?;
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
