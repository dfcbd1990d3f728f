//! Finds the table in a CSV file of weights: its separator, its columns, and which rows are data.

use super::Problem;
use crate::eval::FeatureSet;
use crate::formats::table::{self, Reader, Row, RowError};
use crate::formats::text::excerpt;

pub(super) const MAX_ROWS: usize = 10_000;

pub(super) struct Table {
    pub separator: u8,
    pub columns: Columns,
    /// At most one more than [`MAX_ROWS`].
    pub rows: Vec<Row>,
}

pub(super) struct Columns {
    pub feature: usize,
    pub start: usize,
    pub end: usize,
    pub set: Option<usize>,
    pub game_type: Option<usize>,
    pub count: usize,
}

impl Table {
    pub fn find(text: &str, warnings: &mut Vec<String>) -> Result<Table, Problem> {
        // A comment may look like a header, so one that starts with `#` is the second choice.
        for is_marked in [false, true] {
            let is_wanted = |row: &Row| starts_with_hash(row) == is_marked && is_header(row);
            let found = Reader::find(table::lines_of(text), is_wanted);
            if let Some(reader) = found.map_err(|error| error.to_string())? {
                let header = &reader.first;
                let columns = Columns::of(header).map_err(|problem| at(header, problem))?;
                return Ok(Table {
                    separator: reader.separator,
                    rows: data_rows(reader, &columns, warnings)
                        .map_err(|error| error.to_string())?,
                    columns,
                });
            }
        }
        Err(
            "not a weights file: expected JSON, a Mzinga config or profile, \
             or CSV with the columns feature, start and end"
                .into(),
        )
    }
}

impl Columns {
    /// A row's start and end.
    pub fn numbers<'a>(&self, row: &'a Row) -> [&'a str; 2] {
        [row.cell(self.start), row.cell(self.end)]
    }

    fn of(header: &Row) -> Result<Columns, Problem> {
        let required = |name| column(header, name)?.ok_or(format!("no column is named {name}"));
        let (start, end) = match column(header, "start")? {
            Some(start) => (start, required("end")?),
            None => (required("weight")?, required("weight")?),
        };
        Ok(Columns {
            feature: required("feature")?,
            start,
            end,
            set: column(header, "set")?,
            game_type: column(header, "gametype")?,
            count: header.width(),
        })
    }
}

fn is_header(row: &Row) -> bool {
    let has = |name| row.cells().any(|cell| table::column_name(cell) == name);
    has("feature") && has("start") == has("end") && (has("start") || has("weight"))
}

/// The one column that has this name, if any has.
fn column(header: &Row, name: &str) -> Result<Option<usize>, Problem> {
    let is_named = |&index: &usize| table::column_name(header.cell(index)) == name;
    let mut named = (0..header.width()).filter(is_named);
    match (named.next(), named.next()) {
        (Some(first), Some(second)) => {
            let [first, second] = [first, second]
                .map(|index| format!("{} (\"{}\")", index + 1, excerpt(header.cell(index))));
            Err(format!(
                "the columns {first} and {second} are ambiguous: either could be {name}; \
                 delete one, or put a word such as \"old\" in its name"
            ))
        }
        (only, _) => Ok(only),
    }
}

/// Leaves out comments and repeats of the header. A `#` alone does not make a row a comment,
/// since a rank such as `#1` and a spreadsheet's `#N/A` start with one too.
fn data_rows(
    rows: impl Iterator<Item = Result<Row, RowError>>,
    columns: &Columns,
    warnings: &mut Vec<String>,
) -> Result<Vec<Row>, RowError> {
    let mut data = Vec::new();
    let mut first_disabled = None;
    for row in rows {
        let row = row?;
        let name = row.cell(columns.feature);
        let unmarked = name.trim_start_matches(['#', ' ']);
        if unmarked.eq_ignore_ascii_case("feature") {
            continue;
        }
        if !starts_with_hash(&row) || is_feature(name) {
            data.push(row);
        } else if is_feature(unmarked) {
            first_disabled.get_or_insert_with(|| {
                let problem = format!("{unmarked} is left out, as is any feature with # before it");
                at(&row, problem)
            });
        } else if has_values(&row, columns) {
            data.push(row);
        }
        if data.len() > MAX_ROWS {
            break;
        }
    }
    warnings.extend(first_disabled);
    Ok(data)
}

/// Whether a cell after the first one holds a weight, or a spreadsheet's error in place of one.
fn has_values(row: &Row, columns: &Columns) -> bool {
    let is_value = |text: &str| {
        let is_number = text.contains(|c: char| c.is_ascii_digit())
            && !text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'e' | 'E'));
        is_number || text.starts_with('#')
    };
    [columns.feature, columns.start, columns.end]
        .into_iter()
        .any(|column| Some(column) != first_filled(row) && is_value(row.cell(column)))
}

fn is_feature(name: &str) -> bool {
    FeatureSet::ALL.iter().any(|set| set.find(name).is_some())
}

fn first_filled(row: &Row) -> Option<usize> {
    row.cells().position(|cell| !cell.is_empty())
}

fn starts_with_hash(row: &Row) -> bool {
    first_filled(row).is_some_and(|column| row.cell(column).starts_with('#'))
}

pub(super) fn at(row: &Row, problem: Problem) -> Problem {
    format!("line {}: {problem}", row.line)
}
