//! Weights as a table, a row for each feature, as we write it and as a spreadsheet saves it.

use std::fmt::Display;
use std::str::FromStr;

use ::csv::{ReaderBuilder, StringRecord};

use super::Problem;
use super::export::{Export, ExportError};
use super::file::Single;
use super::names::{self, Collector};
use super::number::DecimalMark;
use crate::formats::table;

const HEADER: [&str; 6] = ["feature", "start", "end", "set", "game_type", "meaning"];
const MAX_TITLE_ROWS: usize = 50;
const MAX_ROWS: usize = 10_000;

pub(super) fn write(export: &Export) -> Result<String, ExportError> {
    let mut text = table::header(&HEADER);
    for (feature, weight) in export.entries() {
        text += &table::row([
            feature.name.as_str().into(),
            weight.start.into(),
            weight.end.into(),
            export.values.set().to_string().into(),
            export.game_type.to_string().into(),
            feature.meaning.as_str().into(),
        ]);
    }
    Ok(text)
}

struct Columns {
    feature: usize,
    start: usize,
    end: usize,
    set: Option<usize>,
    game_type: Option<usize>,
    count: usize,
}

impl Columns {
    fn from_header(header: &StringRecord) -> Option<Self> {
        let letters = |cell: &str| {
            cell.to_lowercase()
                .replace(|c: char| !c.is_alphabetic(), "")
        };
        let cells: Vec<String> = header.iter().map(letters).collect();
        let find = |name: &str| cells.iter().position(|cell| cell == name);
        let (start, end) = match (find("start"), find("end")) {
            (None, None) => (find("weight")?, find("weight")?),
            (start, end) => (start?, end?),
        };
        Some(Self {
            feature: find("feature")?,
            start,
            end,
            set: find("set"),
            game_type: find("gametype"),
            count: header.len(),
        })
    }
}

pub(super) fn read(text: &str) -> Result<Single, Problem> {
    let table = (b",;\t|".iter()).find_map(|&separator| find_table(text, separator));
    let (separator, columns, rows) = table.ok_or(
        "not a weights file: expected JSON, a Mzinga config or profile, \
         or CSV with the columns feature, start and end",
    )?;
    match rows.len() {
        0 => return Err("there are no rows below the header".into()),
        1..=MAX_ROWS => {}
        _ => return Err(format!("more than {MAX_ROWS} rows")),
    }
    let is_filled = |cell: &str| !cell.trim().is_empty();
    let is_too_wide = |row: &&StringRecord| row.iter().skip(columns.count).any(is_filled);
    if let Some(row) = rows.iter().find(is_too_wide) {
        let problem = "more cells than the header has; quote a decimal comma";
        return Err(at(row, problem.into()));
    }
    let features = rows.iter().map(|row| cell(row, columns.feature));
    let set = same_in_all(&rows, columns.set, "set")?;
    let mut collector = Collector::new(set.unwrap_or_else(|| names::infer_set(features)));
    let numbers = |row| [cell(row, columns.start), cell(row, columns.end)];
    let mark = DecimalMark::of(rows.iter().flat_map(numbers), separator);
    for row in &rows {
        let mut add = || {
            let name = cell(row, columns.feature);
            let [start, end] = numbers(row)
                .map(|number| (mark.parse(number)).map_err(|cause| format!("{name}: {cause}")));
            names::find(collector.weights.set(), name)?;
            collector.add(name, start?, end?)
        };
        add().map_err(|problem| at(row, problem))?;
    }
    Ok(Single {
        model: collector.weights.into(),
        game_type: same_in_all(&rows, columns.game_type, "game_type")?,
    })
}

/// The header and the rows below it, if `separator` brings a header to light.
fn find_table(text: &str, separator: u8) -> Option<(u8, Columns, Vec<StringRecord>)> {
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // Valid UTF-8 in memory, in rows of any length, gives the reader nothing to fail on.
    let mut rows = reader.into_records().flatten().filter(|row| {
        let first = row.iter().map(str::trim).find(|cell| !cell.is_empty());
        first.is_some_and(|cell| !cell.starts_with('#'))
    });
    let mut top = rows.by_ref().take(MAX_TITLE_ROWS);
    let columns = top.find_map(|row| Columns::from_header(&row))?;
    let is_header = |row: &_| cell(row, columns.feature).eq_ignore_ascii_case("feature");
    let rows = rows.filter(|row| !is_header(row)).take(MAX_ROWS + 1);
    let rows = rows.collect();
    Some((separator, columns, rows))
}

/// The value of a column that describes the whole file. It may be left blank in any row.
fn same_in_all<T>(
    rows: &[StringRecord],
    column: Option<usize>,
    name: &str,
) -> Result<Option<T>, Problem>
where
    T: FromStr<Err: Display> + PartialEq + Display,
{
    let mut found: Option<T> = None;
    for row in rows {
        let Some(text) = column
            .map(|column| cell(row, column))
            .filter(|text| !text.is_empty())
        else {
            continue;
        };
        let value = (text.parse()).map_err(|error| at(row, format!("{name}: {error}")))?;
        if let Some(above) = found.filter(|above| *above != value) {
            return Err(at(row, format!("{name} is {value}, but {above} above")));
        }
        found = Some(value);
    }
    Ok(found)
}

fn cell(row: &StringRecord, column: usize) -> &str {
    row.get(column).unwrap_or_default().trim()
}

fn at(row: &StringRecord, problem: Problem) -> Problem {
    let line = row.position().map_or(0, |position| position.line());
    format!("line {line}: {problem}")
}
