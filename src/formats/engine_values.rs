//! Reads an outside engine's values in the engine's own form: `queen:800,gates:2`, lines of
//! `NAME=VALUE`, JSON, CSV, source code, bare numbers, or a template that has been filled in.

use super::template::{is_in_a_name, is_plain_name, next_placeholder};
use super::text::{BYTE_ORDER_MARK, excerpt};

/// Words that stand between a name and its value in source code.
const TYPES: [&str; 14] = [
    "int", "float", "double", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "usize", "f32",
    "f64",
];

#[derive(Debug, PartialEq)]
pub struct Value {
    /// Either all the values of a text have a name, or none has.
    pub name: Option<String>,
    pub number: f64,
    /// Whether it is written as digits alone.
    pub is_whole: bool,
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
}

/// A text that is the `template` with numbers for its placeholders takes its names from there.
pub fn read(text: &str, template: Option<&str>) -> Result<Vec<Value>, ValuesError> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK).replace('−', "-");
    if let Some(values) = template.and_then(|template| read_by_template(&text, template)) {
        return Ok(values);
    }
    let lines = Vec::from_iter(text.lines().map(without_comment));
    let mut values = Vec::new();
    for (line, number) in lines.iter().zip(1..) {
        let found = read_line(line, number)?;
        if let Some(name) = name_of_entry(line, values.is_empty()).filter(|_| found.is_empty()) {
            return Err(ValuesError::NoValue(number, excerpt(name)));
        }
        values.extend(found.into_iter().map(|it| (number, it)));
    }
    let unnamed = values.iter().find(|(_, value)| value.name.is_none());
    let has_names = values.iter().any(|(_, value)| value.name.is_some());
    match unnamed {
        None if values.is_empty() => return Err(ValuesError::Empty),
        Some((line, value)) if has_names => return Err(ValuesError::Unnamed(*line, value.number)),
        Some(_) => check_commas(&lines)?,
        None => {}
    }
    Ok(values.into_iter().map(|(_, value)| value).collect())
}

fn without_comment(line: &str) -> &str {
    let line = line.trim_start().strip_prefix("#define").unwrap_or(line);
    let starts = ["#", "//", "<?", "<!--"].map(|mark| line.find(mark));
    &line[..starts.into_iter().flatten().min().unwrap_or(line.len())]
}

/// The name on a line such as `queen,n/a`, which should have a number. A line that opens a
/// section has none, and nor has a header.
fn name_of_entry(line: &str, may_be_header: bool) -> Option<&str> {
    let line = line.trim().trim_start_matches('"');
    let name = first_word(line);
    let rest = line[name.len()..].trim_start_matches(['"', ' ']);
    let value = rest.strip_prefix([',', ';', '=', ':', '\t'])?;
    let opens_a_section = rest == ":" || rest.starts_with("::") || rest.ends_with(['{', '[']);
    let is_in_a_header = |c: char| c.is_alphabetic() || " \t,;\"_()".contains(c);
    let is_header =
        may_be_header && value.contains(char::is_alphabetic) && value.chars().all(is_in_a_header);
    let is_a_title = may_be_header && (rest.len() > 1 && value.trim_matches([',', ';']).is_empty());
    (is_plain_name(name) && !opens_a_section && !is_header && !is_a_title).then_some(name)
}

/// A number's name is the word before it, if only separators stand between the two.
fn read_line(line: &str, line_number: usize) -> Result<Vec<Value>, ValuesError> {
    let (mut values, mut rest) = (Vec::new(), line);
    let (mut name, mut gap) = (None::<&str>, String::new());
    while let Some(first) = rest.chars().next() {
        let is_assigned = name.is_some() && (gap.contains('=') || gap.ends_with(':'));
        if starts_with_number(rest) {
            let not_a_number = || ValuesError::NotANumber(line_number, excerpt(first_word(rest)));
            let (value, after) = read_number(rest).ok_or_else(not_a_number)?;
            if let Some(name) = name.filter(|name| !is_plain_name(name)) {
                return Err(ValuesError::NotAName(line_number, excerpt(name)));
            }
            let name = name.take().map(str::to_owned);
            values.push(Value { name, ..value });
            rest = after;
        } else if first.is_alphabetic() || first == '_' {
            let word = first_word(rest);
            rest = &rest[word.len()..];
            let is_no_value = ["nan", "inf", "infinity", "null", "true", "false"]
                .contains(&word.to_ascii_lowercase().as_str());
            if TYPES.contains(&word) {
                continue;
            } else if is_assigned || is_no_value {
                return Err(ValuesError::NotANumber(line_number, excerpt(word)));
            }
            name = Some(word);
            gap.clear();
        } else {
            let is_separator = first.is_whitespace() || ":=,;\"'>|".contains(first);
            name = name.filter(|_| is_separator);
            gap.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    Ok(values)
}

fn first_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && !is_in_a_name(c) && c != '+');
    &text[..end.unwrap_or(text.len())]
}

fn starts_with_number(text: &str) -> bool {
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let text = text.strip_prefix('.').unwrap_or(text);
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// The number that `text` begins with, and the rest. It may have a suffix, as in `1.5f32`.
fn read_number(text: &str) -> Option<(Value, &str)> {
    let word = first_word(text).split(['[', ']']).next()?;
    let mut suffixes = TYPES.into_iter().chain(["f", "F", "d", "L", ""]);
    let digits = suffixes.find_map(|suffix| word.strip_suffix(suffix))?;
    let number: f64 = digits.trim_end_matches('_').parse().ok()?;
    let value = Value {
        name: None,
        number,
        is_whole: !word.contains(['.', 'e', 'E', 'f', 'F', 'd']),
    };
    number.is_finite().then_some((value, &text[word.len()..]))
}

/// Refuses bare numbers that may be written with decimal commas.
fn check_commas(lines: &[&str]) -> Result<(), ValuesError> {
    let words = lines.iter().flat_map(|line| line.split([' ', '\t', ';']));
    let words = words.map(|word| word.trim_matches([',', '"']));
    let words = Vec::from_iter(words.filter(|word| starts_with_number(word)));
    let may_be_one_number = |word: &&str| !word.contains('.') && word.matches(',').count() <= 1;
    match words.iter().find(|word| word.contains(',')) {
        Some(word) if words.len() > 1 && words.iter().all(may_be_one_number) => {
            Err(ValuesError::Comma(excerpt(word)))
        }
        _ => Ok(()),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, template: Option<&str>) -> String {
        let show = |value: Value| {
            let point = if value.is_whole { "" } else { "!" };
            format!("{}={}{point}", value.name.unwrap_or_default(), value.number)
        };
        match read(text, template) {
            Ok(values) => Vec::from_iter(values.into_iter().map(show)).join(" "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn names_and_values_are_found_in_the_forms_that_engines_use() {
        for text in [
            "queen:800,gates:-0.5",
            "./mine uhp --set-eval 'queen:800, gates:-.5'",
            "--queen 800 --gates=-5e-1",
            "\u{feff}# 2 weights\r\nexport queen=800\r\n\r\nexport gates=\"-0.5\"\r\n",
            "{\"weights\": {\"queen\": 800, \"gates\": -0.5}}",
            "My weights\noption;value\nqueen;800\ngates;−0.5",
            "weights:\n  queen: 800\n  gates: -0.5",
            "[eval]\nqueen = 800 # was 700\ngates = -0.5",
            "Self {\n queen: 800,\n // 2\n gates: -0.5f32,\n}",
            "const queen: i32 = 800;\n#define gates -0.5f",
            "<?xml version=\"1.0\"?>\n<W><queen>800</queen><gates>-0.5</gates></W>",
        ] {
            assert_eq!(shown(text, None), "queen=800 gates=-0.5!", "{text}");
        }
        for text in ["800 -0.5", "weights\n800\n-0.5\n", "[800,-0.5]"] {
            assert_eq!(shown(text, None), "=800 =-0.5!", "{text}");
        }
    }

    #[test]
    fn a_template_names_the_numbers_that_stand_in_its_placeholders() {
        let template = Some("v 2 {x}\n{Queen} {Gates}f {Queen}\n");
        let text = "v 2 {x}\r\n800  -0.5f 800";
        assert_eq!(shown(text, template), "Queen=800 Gates=-0.5!");
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        for (text, expected) in [
            ("", "no numbers"),
            ("a=1\nb=2,5", "line 2: the number 5 has no name"),
            ("1,5\n2,25", "`1,5` may be one number or two"),
            ("a:1,b:x", "`x` is not a number"),
            ("a = 1.2.3", "`1.2.3` is not a number"),
            ("a: 1\nb: NaN", "line 2: `NaN` is not a number"),
            ("a = 1e999", "`1e999` is not a number"),
            ("name,value\na,n/a\nb,1", "line 2: a has no number"),
            ("a,1\nb,#DIV/0!", "line 2: b has no number"),
            ("{\n\"a\": \"?\",\n\"b\": 1\n}", "line 2: a has no number"),
            ("größe = 1", "cannot be a name"),
        ] {
            assert!(
                shown(text, None).contains(expected),
                "{}",
                shown(text, None)
            );
        }
    }
}
