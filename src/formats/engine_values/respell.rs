//! For the migration of stored runs. Up to schema 8, every number in a text was a value, and its
//! name was the one word before it. A run must keep the parameters that it began with.

use super::free_form::{TYPES, first_word, read_number, starts_with_number};
use super::{Value, read, read_by_template, without_comment};

/// A text that now reads as `text` did, unless `text` itself still does.
pub fn respell(text: &str, template: Option<&str>) -> Option<String> {
    let text = text.replace('−', "-");
    if template.is_some_and(|template| read_by_template(&text, template).is_some()) {
        return None;
    }
    let values: Vec<Value> = text
        .lines()
        .map(without_comment)
        .flat_map(numbers)
        .collect();
    if read(&text, template).is_ok_and(|now| now == values) {
        return None;
    }
    let line = |value: &Value| {
        let name = value.name.as_ref().map(|name| format!("{name}="));
        let point = if !value.is_whole && value.number.fract() == 0.0 {
            ".0"
        } else {
            ""
        };
        format!("{}{}{point}\n", name.unwrap_or_default(), value.number)
    };
    Some(values.iter().map(line).collect())
}

fn numbers(mut line: &str) -> Vec<Value> {
    let (mut values, mut name) = (Vec::new(), None);
    while let Some(first) = line.chars().next() {
        if starts_with_number(line) {
            let Some((value, rest)) = read_number(line) else {
                break;
            };
            let name = name.take().map(str::to_owned);
            values.push(Value { name, ..value });
            line = rest;
        } else if first.is_alphabetic() || first == '_' {
            let word = first_word(line);
            name = Some(word).filter(|word| !TYPES.contains(word)).or(name);
            line = &line[word.len()..];
        } else {
            name = name.filter(|_| first.is_whitespace() || ":=,;\"'>|".contains(first));
            line = &line[first.len_utf8()..];
        }
    }
    values
}
