//! Values in a table: a row for each under a header, the rows of fishtest and OpenBench, or a
//! column for each.

use super::{Value, ValuesError, free_form};
use crate::formats::table::{DecimalMark, Reader, Row, column_name, is_missing, lines_of};
use crate::formats::template::is_plain_name;
use crate::formats::text::excerpt;

/// What a header may call each column. An earlier name is preferred.
const NAME: &[&str] = &["name", "parameter", "param", "option", "feature"];
const VALUE: &[&str] = &["value", "weight", "start", "default"];
const LOW: &[&str] = &["low", "min", "minimum"];
const HIGH: &[&str] = &["high", "max", "maximum"];
const TYPE: &[&str] = &["type"];
/// The start, the bounds, and two settings of those tools' own tuner.
const SPSA_NUMBERS: usize = 5;

struct Columns {
    name: usize,
    kind: Option<usize>,
    value: usize,
    low: Option<usize>,
    high: Option<usize>,
}

/// None if the text is no such table.
pub fn read(text: &str) -> Result<Option<Vec<Value>>, ValuesError> {
    if let Some(reader) = Reader::find(lines_of(text), |row| Columns::of_header(row).is_some())? {
        let (header, separator) = (reader.first.clone(), reader.separator);
        let rows: Vec<Row> = reader.collect::<Result<_, _>>()?;
        return below_header(&header, &rows, separator).map(Some);
    }
    if let Some(reader) = Reader::find(lines_of(text), |row| Columns::of_spsa(row).is_some())?
        && has_only_titles_above(text, &reader.first)
    {
        let (first, separator) = (Ok(reader.first.clone()), reader.separator);
        let rows: Vec<Row> = [first]
            .into_iter()
            .chain(reader)
            .collect::<Result<_, _>>()?;
        return spsa_rows(&rows, separator).map(Some);
    }
    // Other notations have lines that look like such a header, and may have any quotes below it.
    if let Ok(Some(mut reader)) = Reader::find(lines_of(text), has_only_names)
        && has_only_titles_above(text, &reader.first)
        && let Some(Ok(row)) = reader.next()
        && has_numbers_below(&reader.first, &row)
    {
        if let Some(second) = reader.next() {
            return Err(ValuesError::SecondRow(second?.line));
        }
        return in_columns(&reader.first, &row, reader.separator).map(Some);
    }
    Ok(None)
}

impl Columns {
    fn of_header(header: &Row) -> Option<Self> {
        let names: Vec<String> = header.cells().map(column_name).collect();
        let find = |wanted: &[&str]| {
            let place = |word: &&str| names.iter().position(|name| name == word);
            wanted.iter().find_map(place)
        };
        // `name:1,value:2` is two values.
        let has_number = |column| header.cell(column).contains(|c: char| c.is_ascii_digit());
        let (name, value) = (find(NAME)?, find(VALUE)?);
        let is_a_row_of_data = header.cells().any(DecimalMark::may_be_number);
        (!has_number(name) && !has_number(value) && !is_a_row_of_data).then(|| Self {
            name,
            kind: find(TYPE),
            value,
            low: find(LOW),
            high: find(HIGH),
        })
    }

    /// OpenBench has `int` or `float` after the name, and fishtest does not.
    fn of_spsa(row: &Row) -> Option<Self> {
        let kind = is_whole_type(row.cell(1)).map(|_| 1);
        let value = 1 + usize::from(kind.is_some());
        let end = value + SPSA_NUMBERS;
        let is_spsa = is_name_like(row.cell(0))
            && (value..end).all(|column| DecimalMark::may_be_number(row.cell(column)))
            && !row.is_wider_than(end);
        is_spsa.then_some(Self {
            name: 0,
            kind,
            value,
            low: Some(value + 1),
            high: Some(value + 2),
        })
    }

    fn read(&self, row: &Row, mark: DecimalMark) -> Result<Value, ValuesError> {
        let name = row.cell(self.name);
        let mut value = named_value(row.line, name, row.cell(self.value), mark)?;
        let bound = |column: Option<usize>| {
            let text = column.map(|column| row.cell(column));
            let text = text.filter(|text| !is_missing(text));
            text.map(|text| number(row.line, name, text, mark))
                .transpose()
        };
        (value.low, value.high) = (bound(self.low)?, bound(self.high)?);
        let (low, high) = (
            value.low.unwrap_or(f64::MIN),
            value.high.unwrap_or(f64::MAX),
        );
        if !(low..=high).contains(&value.number) {
            return Err(ValuesError::OutOfRange(row.line, excerpt(name)));
        }
        match self.kind.and_then(|column| is_whole_type(row.cell(column))) {
            Some(true) => {
                value.is_whole = true;
                value.number = value.number.round();
                (value.low, value.high) = (value.low.map(f64::round), value.high.map(f64::round));
            }
            Some(false) => value.is_whole = false,
            None => value.is_whole &= value.low.is_none_or(|low| low.fract() == 0.0),
        }
        Ok(value)
    }
}

fn below_header(header: &Row, rows: &[Row], separator: u8) -> Result<Vec<Value>, ValuesError> {
    let columns = Columns::of_header(header).ok_or(ValuesError::Empty)?;
    let mark = decimal_mark(rows, separator);
    let read = |row: &Row| {
        if row.is_wider_than(header.width()) {
            return Err(ValuesError::Width(row.line));
        }
        columns.read(row, mark)
    };
    let is_data = |row: &&Row| !row.cells().eq(header.cells());
    rows.iter().filter(is_data).map(read).collect()
}

fn spsa_rows(rows: &[Row], separator: u8) -> Result<Vec<Value>, ValuesError> {
    let mark = decimal_mark(rows, separator);
    let read = |row: &Row| match Columns::of_spsa(row) {
        Some(columns) => columns.read(row, mark),
        None => Err(ValuesError::SpsaRow(row.line, excerpt(row.cell(0)))),
    };
    rows.iter().map(read).collect()
}

fn in_columns(header: &Row, row: &Row, separator: u8) -> Result<Vec<Value>, ValuesError> {
    if row.is_wider_than(header.width()) {
        return Err(ValuesError::Width(row.line));
    }
    let mark = decimal_mark(std::slice::from_ref(row), separator);
    let read = |column| named_value(row.line, header.cell(column), row.cell(column), mark);
    named_columns(header).map(read).collect()
}

/// pandas numbers its rows in a first column, which has no name or one of its own.
fn named_columns(header: &Row) -> impl Iterator<Item = usize> {
    (0..header.width()).filter(|&column| match header.cell(column) {
        "" => false,
        "index" | "Unnamed: 0" => column > 1,
        _ => true,
    })
}

fn has_only_names(row: &Row) -> bool {
    named_columns(row).count() > 1
        && named_columns(row).all(|column| is_name_like(row.cell(column)))
}

fn has_numbers_below(header: &Row, row: &Row) -> bool {
    let cells = || named_columns(header).map(|column| row.cell(column));
    // A name in the first cell begins a row for one value, under a header of other words.
    let begins_with_name = cells()
        .next()
        .is_some_and(|cell| is_name_like(cell) && !is_missing(cell));
    !begins_with_name && cells().any(DecimalMark::may_be_number)
}

fn has_only_titles_above(text: &str, row: &Row) -> bool {
    let above: Vec<&str> = text.lines().take(row.line - 1).collect();
    matches!(free_form::read(&above), Err(ValuesError::Empty))
}

/// Whether it is meant as a name, though it may not be a valid one.
fn is_name_like(cell: &str) -> bool {
    cell.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && !cell.contains([':', '=', ',', ';', '{', '<'])
}

fn is_whole_type(cell: &str) -> Option<bool> {
    match cell.to_ascii_lowercase().as_str() {
        "int" | "integer" | "spin" => Some(true),
        "float" | "double" | "real" => Some(false),
        _ => None,
    }
}

fn decimal_mark(rows: &[Row], separator: u8) -> DecimalMark {
    let cells = rows.iter().flat_map(Row::cells);
    DecimalMark::of(
        cells.filter(|cell| DecimalMark::may_be_number(cell)),
        separator,
    )
}

fn named_value(
    line: usize,
    name: &str,
    text: &str,
    mark: DecimalMark,
) -> Result<Value, ValuesError> {
    if !is_plain_name(name) {
        return Err(ValuesError::NotAName(line, excerpt(name)));
    }
    let number = number(line, name, text, mark)?;
    Ok(Value {
        name: Some(name.to_owned()),
        number,
        is_whole: number.fract() == 0.0 && !text.contains([mark.character(), 'e', 'E']),
        low: None,
        high: None,
    })
}

fn number(line: usize, name: &str, text: &str, mark: DecimalMark) -> Result<f64, ValuesError> {
    match mark.parse(text) {
        Ok(number) if number.is_finite() => Ok(number),
        Err(cause) if !is_missing(text) => Err(ValuesError::Cell(line, excerpt(name), cause)),
        _ => Err(ValuesError::NoValue(line, excerpt(name))),
    }
}
