//! Reads an outside engine's values in the engine's own form: `queen:800,gates:2`, lines of
//! `NAME=VALUE`, JSON, tables, source code, bare numbers, or a template that has been filled in.

mod free_form;
mod respell;
mod table;
#[cfg(test)]
mod tests;

use super::table::{NumberError, RowError};
use super::template::next_placeholder;
use super::text;
use free_form::read_number;
pub use respell::respell;

#[derive(Debug, PartialEq)]
pub struct Value {
    /// Either all the values of a text have a name, or none has.
    pub name: Option<String>,
    pub number: f64,
    /// Whether it is written as digits alone, or has the type `int`.
    pub is_whole: bool,
    /// The range that a table gives it.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

#[derive(Debug, thiserror::Error)]
pub enum ValuesError {
    #[error("it has no numbers")]
    Empty,
    #[error("line {0}: `{1}` is not a number")]
    NotANumber(usize, String),
    #[error("line {0}: {1} has no number")]
    NoValue(usize, String),
    #[error("line {0}: `{1}` cannot be a name; use letters, digits and _.-[]")]
    NotAName(usize, String),
    #[error(
        "line {0}: the number {1} has no name, though others have; write decimals with a point, \
         or name every number in a template"
    )]
    Unnamed(usize, f64),
    #[error(
        "`{0}` may be one number or two; write decimals with a point, and a space after a comma"
    )]
    Comma(String),
    #[error("line {0}: {1}: {2}")]
    Cell(usize, String, NumberError),
    #[error("line {0}: the value of {1} is not within its range")]
    OutOfRange(usize, String),
    #[error("line {0}: more cells than the header has; quote a decimal comma")]
    Width(usize),
    #[error("line {0}: a table with a column for each name must have one row of values")]
    SecondRow(usize),
    #[error(
        "line {0}: {1} needs five numbers as the rows above have: start, min, max, c_end and r_end"
    )]
    SpsaRow(usize, String),
    #[error(transparent)]
    Row(#[from] RowError),
}

/// A text that is the `template` with numbers for its placeholders takes its names from there.
pub fn read(text: &str, template: Option<&str>) -> Result<Vec<Value>, ValuesError> {
    let text = text::decode(text.as_bytes()).replace('−', "-");
    let template = template.map(|template| text::decode(template.as_bytes()));
    if let Some(values) = template.and_then(|template| read_by_template(&text, &template)) {
        return Ok(values);
    }
    let lines: Vec<&str> = text.lines().map(without_comment).collect();
    match table::read(&lines.join("\n"))? {
        Some(values) if values.is_empty() => Err(ValuesError::Empty),
        Some(values) => Ok(values),
        None => free_form::read(&lines),
    }
}

fn without_comment(line: &str) -> &str {
    let line = line.trim_start().strip_prefix("#define").unwrap_or(line);
    let starts = ["#", "//", "<?", "<!--"].map(|mark| line.find(mark));
    &line[..starts.into_iter().flatten().min().unwrap_or(line.len())]
}

/// White space and letter case are ignored.
fn read_by_template(mut text: &str, mut template: &str) -> Option<Vec<Value>> {
    let mut values = Vec::new();
    while let Some((before, name, after)) = next_placeholder(template) {
        text = strip_literal(text, before)?.trim_start();
        if let Some(rest) = strip_literal(text, &format!("{{{name}}}")) {
            text = rest;
        } else {
            let end = text.find(|c: char| !c.is_ascii_digit() && !"+-.eE".contains(c));
            let (digits, rest) = text.split_at(end.unwrap_or(text.len()));
            let (value, _) = read_number(digits)?;
            let name = Some(name.to_owned());
            values.push(Value { name, ..value });
            text = rest;
        }
        template = after;
    }
    let is_whole_match = strip_literal(text, template)?.trim().is_empty();
    // A placeholder may stand in the template several times.
    let mut names = std::collections::HashSet::new();
    values.retain(|value| names.insert(value.name.clone()));
    (is_whole_match && !values.is_empty()).then_some(values)
}

fn strip_literal<'a>(mut text: &'a str, literal: &str) -> Option<&'a str> {
    for expected in literal.chars().filter(|c| !c.is_whitespace()) {
        text = text.trim_start();
        text = text.strip_prefix(|c: char| c.eq_ignore_ascii_case(&expected))?;
    }
    Some(text)
}
