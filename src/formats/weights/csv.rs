//! Weights as a table, a row for each feature, as we write it and as a spreadsheet saves it.

use std::fmt::Display;
use std::str::FromStr;

use super::Problem;
use super::csv_layout::{MAX_ROWS, Table, at};
use super::export::{Export, ExportError};
use super::names::{self, Collector};
use super::single::Single;
use crate::formats::table::{self, DecimalMark, Row};

const HEADER: [&str; 6] = ["feature", "start", "end", "set", "game_type", "meaning"];

pub(super) fn write(export: &Export) -> Result<String, ExportError> {
    let mut text = table::header(&HEADER);
    let set = export.values.set();
    for (index, (feature, weight)) in export.entries().enumerate() {
        // A feature file's definition is long, so only the first row has it.
        let set = (index == 0 || set.file().is_none()).then(|| String::from(set.clone()));
        text += &table::row([
            feature.name.as_str().into(),
            weight.start.into(),
            weight.end.into(),
            set.into(),
            export.game_type.to_string().into(),
            feature.meaning.as_str().into(),
        ]);
    }
    Ok(text)
}

pub(super) fn read(text: &str, warnings: &mut Vec<String>) -> Result<Single, Problem> {
    let Table {
        separator,
        columns,
        rows,
    } = Table::find(text, warnings)?;
    match rows.len() {
        0 => return Err("there are no rows below the header".into()),
        1..=MAX_ROWS => {}
        _ => return Err(format!("more than {MAX_ROWS} rows")),
    }
    if let Some(row) = rows.iter().find(|row| row.is_wider_than(columns.count)) {
        let problem = "more cells than the header has; quote a decimal comma";
        return Err(at(row, problem.into()));
    }
    let features = rows.iter().map(|row| row.cell(columns.feature));
    let set = same_in_all(&rows, columns.set, "set")?;
    let mut collector = Collector::new(set.unwrap_or_else(|| names::infer_set(features)));
    let numbers = rows.iter().flat_map(|row| columns.numbers(row));
    let mark = DecimalMark::of(numbers, separator);
    for row in &rows {
        let mut add = || {
            let name = row.cell(columns.feature);
            let [start, end] = columns.numbers(row).map(|number| {
                mark.parse(number)
                    .map_err(|cause| format!("{name}: {cause}"))
            });
            names::find(&collector.weights.set(), name).map_err(|error| error.to_string())?;
            collector
                .add(name, start?, end?)
                .map_err(|error| error.to_string())
        };
        add().map_err(|problem| at(row, problem))?;
    }
    Ok(Single {
        origin: None,
        model: collector.weights.into(),
        game_type: same_in_all(&rows, columns.game_type, "game_type")?,
    })
}

/// The value of a column that describes the whole file. It may be left blank in any row.
fn same_in_all<T>(rows: &[Row], column: Option<usize>, name: &str) -> Result<Option<T>, Problem>
where
    T: FromStr<Err: Display> + PartialEq + Display,
{
    let mut found: Option<T> = None;
    for row in rows {
        let Some(text) = column
            .map(|column| row.cell(column))
            .filter(|text| !text.is_empty())
        else {
            continue;
        };
        let value = text
            .parse()
            .map_err(|error| at(row, format!("{name}: {error}")))?;
        if let Some(above) = found.filter(|above| *above != value) {
            return Err(at(row, format!("{name} is {value}, but {above} above")));
        }
        found = Some(value);
    }
    Ok(found)
}
