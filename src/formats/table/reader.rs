//! The one reader of tables: it finds the header and the separator, and then yields the rows.

use std::io::{self, Cursor, Read};

use csv::{ReaderBuilder, StringRecord};

use crate::formats::lines::{LineError, MAX_LINE_BYTES};

/// What people put between the cells of a row.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How far down a table may begin, blank lines aside.
pub const MOST_TITLE_LINES: usize = 50;

#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error("line {0}: a quote opens a cell and is never closed; delete it, or close it")]
    OpenQuote(usize),
    #[error("line {0}: {1}")]
    Line(usize, LineError),
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// The line on which it begins, from 1.
    pub line: usize,
    cells: StringRecord,
}

impl Row {
    /// The cells of one line.
    pub fn split(text: &str, separator: u8) -> Self {
        let first = csv_reader(text.as_bytes(), separator).into_records().next();
        Self {
            line: 1,
            cells: first.and_then(Result::ok).unwrap_or_default(),
        }
    }

    /// Splits a line by the separator that gives the most cells, among those that make it a row
    /// that `is_wanted`. A line with no separator is no row.
    pub fn recognise(text: &str, is_wanted: impl Fn(&Row) -> bool) -> Option<(Self, u8)> {
        let used = SEPARATORS
            .into_iter()
            .filter(|separator| text.as_bytes().contains(separator));
        used.map(|separator| (Self::split(text, separator), separator))
            .filter(|(row, _)| row.width() > 1 && is_wanted(row))
            .rev()
            .max_by_key(|(row, _)| row.width())
    }

    pub fn width(&self) -> usize {
        self.cells.len()
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.cells.as_slice().len() + self.width() * size_of::<usize>()
    }

    /// Without the spaces around it, and empty beyond the end of the row.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// Whether a cell beyond the first `width` holds something.
    pub fn is_wider_than(&self, width: usize) -> bool {
        (width..self.width()).any(|column| !self.cell(column).is_empty())
    }
}

/// Yields the rows below the first, except blank ones. It ends at an error.
pub struct Reader<I> {
    /// The row by which the table was recognised: its header, if it has one.
    pub first: Row,
    pub separator: u8,
    csv: csv::Reader<Feed<I>>,
}

/// The lines of a text that is in memory, for [`Reader::find`].
pub fn lines_of(text: &str) -> impl Iterator<Item = Result<String, LineError>> {
    text.lines().map(|line| Ok(line.to_owned()))
}

impl<I: Iterator<Item = Result<String, LineError>>> Reader<I> {
    /// Passes over title lines until one `is_first` with some separator.
    pub fn find(mut lines: I, is_first: impl Fn(&Row) -> bool) -> Result<Option<Self>, RowError> {
        let (mut number, mut titles) = (0, 0);
        while titles < MOST_TITLE_LINES
            && let Some(line) = lines.next()
        {
            number += 1;
            let line = line.map_err(|cause| RowError::Line(number, cause))?;
            let Some((first, separator)) = Row::recognise(&line, &is_first) else {
                titles += usize::from(!is_blank(&line));
                continue;
            };
            let feed = Feed {
                lines,
                separator,
                width: None,
                number,
                row: Some(RowSoFar::begin(number, &line, separator)),
                unread: Cursor::new(line + "\n"),
                failure: None,
            };
            let mut reader = Self {
                first,
                separator,
                csv: csv_reader(feed, separator),
            };
            // A cell of the first row may go on in the next line.
            reader.first = reader.next().transpose()?.unwrap_or_default();
            reader.csv.get_mut().width = Some(reader.first.width());
            return Ok(Some(reader));
        }
        Ok(None)
    }
}

impl<I: Iterator<Item = Result<String, LineError>>> Iterator for Reader<I> {
    type Item = Result<Row, RowError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut cells = StringRecord::with_capacity(0, self.first.width());
        loop {
            // The feed gives only UTF-8, and keeps its own failure.
            let has_row = self.csv.read_record(&mut cells).unwrap_or(false);
            let feed = self.csv.get_mut();
            if let Some(failure) = feed.failure.take() {
                return Some(Err(failure));
            }
            let line = feed.row.take().filter(|_| has_row)?.line;
            if cells.iter().any(|cell| !cell.trim().is_empty()) {
                return Some(Ok(Row { line, cells }));
            }
        }
    }
}

/// Whether a line has only what a spreadsheet writes for an empty row.
pub fn is_blank(line: &str) -> bool {
    line.chars().all(is_filler)
}

pub fn is_filler(character: char) -> bool {
    let is_separator = u8::try_from(character).is_ok_and(|byte| SEPARATORS.contains(&byte));
    character.is_whitespace() || character == '"' || is_separator
}

fn csv_reader<R: Read>(input: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(input)
}

/// Gives the csv crate one line at a time. That crate lets a stray quote swallow every row up to
/// the next quote, so this checks each line that it asks for in the middle of a row.
struct Feed<I> {
    lines: I,
    separator: u8,
    /// The cells that a whole row has, once the first has been read.
    width: Option<usize>,
    /// Of the last line.
    number: usize,
    row: Option<RowSoFar>,
    unread: Cursor<String>,
    failure: Option<RowError>,
}

struct RowSoFar {
    line: usize,
    bytes: usize,
    /// Of its first line, if quotes meant nothing.
    width: usize,
}

impl RowSoFar {
    fn begin(line: usize, text: &str, separator: u8) -> Self {
        Self {
            line,
            bytes: text.len(),
            width: unquoted_width(text, separator),
        }
    }
}

fn unquoted_width(text: &str, separator: u8) -> usize {
    1 + text.bytes().filter(|&byte| byte == separator).count()
}

/// Whether the first quote that is not doubled, if there is one, ends a cell.
fn closes_in_order(text: &str, separator: u8) -> bool {
    let undoubled = text.replace("\"\"", "");
    let after = undoubled.split_once('"').map_or("", |(_, after)| after);
    let after = after.trim_start_matches(' ');
    after.is_empty() || after.starts_with(char::from(separator))
}

impl<I: Iterator<Item = Result<String, LineError>>> Feed<I> {
    fn next_line(&mut self) -> Result<Option<String>, RowError> {
        loop {
            self.number += 1;
            let line = self.lines.next().transpose();
            let line = line.map_err(|cause| RowError::Line(self.number, cause))?;
            match (&mut self.row, line) {
                (None, None) => return Ok(None),
                (None, Some(line)) if line.is_empty() => {}
                (None, Some(line)) => {
                    self.row = Some(RowSoFar::begin(self.number, &line, self.separator));
                    return Ok(Some(line));
                }
                (Some(row), None) => return Err(RowError::OpenQuote(row.line)),
                (Some(row), Some(line)) => {
                    row.bytes += line.len() + 1;
                    let width = unquoted_width(&line, self.separator);
                    let joins_whole_rows = match self.width {
                        Some(whole) => width.min(row.width) >= whole,
                        None => width >= row.width && !line.contains('"'),
                    };
                    if joins_whole_rows
                        || row.bytes as u64 > MAX_LINE_BYTES
                        || !closes_in_order(&line, self.separator)
                    {
                        return Err(RowError::OpenQuote(row.line));
                    }
                    return Ok(Some(line));
                }
            }
        }
    }
}

impl<I: Iterator<Item = Result<String, LineError>>> Read for Feed<I> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 {
            match self.next_line() {
                Ok(Some(line)) => self.unread = Cursor::new(line + "\n"),
                Ok(None) => {}
                Err(failure) => self.failure = Some(failure),
            }
        }
        self.unread.read(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Result<Vec<String>, String> {
        let is_header = |row: &Row| row.cells().any(|cell| cell == "a");
        let reader = Reader::find(lines_of(text), is_header).map_err(|error| error.to_string())?;
        let show = |row: Row| format!("{}:{}", row.line, row.cells().collect::<Vec<_>>().join("+"));
        let rows = reader.unwrap().map(|row| row.map(show));
        rows.collect::<Result<_, _>>()
            .map_err(|error| error.to_string())
    }

    #[test]
    fn rows_keep_their_line_numbers_under_any_separator() {
        for separator in [",", ";", "\t", "|"] {
            let text = "Title \"x\n\na,b,c\n\n1, 2 ,3\n,,\n4,5,6".replace(',', separator);
            assert_eq!(rows(&text).unwrap(), ["5:1+2+3", "7:4+5+6"]);
        }
        assert_eq!(rows("b (x, a, y);a;c;d\n1,5;2").unwrap(), ["2:1,5+2"]);
    }

    #[test]
    fn a_quoted_cell_may_have_several_lines_in_any_column() {
        let text =
            "a,\"b\nb\",c\n\"x\ny\",2,3\n1,\"x, \"\"y\"\"\n\nz\",3\n1,2,\"x\ny\"\n1,2,5\" nail";
        let expected = [
            "3:x\ny+2+3",
            "5:1+x, \"y\"\n\nz+3",
            "8:1+2+x\ny",
            "10:1+2+5\" nail",
        ];
        assert_eq!(rows(text).unwrap(), expected);
    }

    #[test]
    fn a_stray_quote_is_refused_at_its_own_line() {
        for below in [
            "\"x,2,3\n1,2,3",
            "1,\"x,3\n1,2,3\n1,2,3",
            "1,2,\"x\n\n1,2,3",
            "1,2,\"x",
            "1,2,\"x\n\n\n",
            "1,2,\"x\n1,2,5\"\n1,2,3",
            "1,\"x\n1,2\n1,\"y\n1,2",
            &format!("1,\"x{}\"", "\nword".repeat(300_000)),
        ] {
            let error = rows(&format!("a,b,c\n1,2,3\n{below}")).unwrap_err();
            assert!(error.starts_with("line 3: a quote opens"), "{error}");
        }
        let error = rows("a,b,\"c\n1,2,3\n").unwrap_err();
        assert!(error.starts_with("line 1: a quote opens"), "{error}");
    }
}
