//! Values as names followed by numbers, in whatever notation, or as bare numbers.

use super::{Value, ValuesError};
use crate::formats::table::is_missing;
use crate::formats::template::{is_in_a_name, is_plain_name};
use crate::formats::text::excerpt;

/// Words that stand between a name and its value in source code.
pub const TYPES: [&str; 14] = [
    "int", "float", "double", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "usize", "f32",
    "f64",
];

/// Words that begin a declaration or a command, and so are no part of a name.
const KEYWORDS: [&str; 24] = [
    "const",
    "constexpr",
    "static",
    "extern",
    "inline",
    "final",
    "readonly",
    "public",
    "private",
    "pub",
    "let",
    "mut",
    "var",
    "val",
    "auto",
    "long",
    "unsigned",
    "local",
    "declare",
    "export",
    "set",
    "setenv",
    "env",
    "options",
];

pub fn read(lines: &[&str]) -> Result<Vec<Value>, ValuesError> {
    let mut values = Vec::new();
    for (line, number) in lines.iter().zip(1..) {
        // pandas writes this above a series that has no name.
        if values.is_empty() && line.trim() == ",0" {
            continue;
        }
        let found = read_line(line, number)?;
        if found.is_empty()
            && let Some(name) = name_of_entry(line, values.is_empty())
        {
            return Err(ValuesError::NoValue(number, excerpt(name)));
        }
        values.extend(found.into_iter().map(|value| (number, value)));
    }
    let unnamed = values.iter().find(|(_, value)| value.name.is_none());
    let has_names = values.iter().any(|(_, value)| value.name.is_some());
    match unnamed {
        None if values.is_empty() => return Err(ValuesError::Empty),
        Some((line, value)) if has_names => return Err(ValuesError::Unnamed(*line, value.number)),
        Some(_) => {
            check_commas(lines)?;
            take_names_from_above(lines, &mut values);
        }
        None => {}
    }
    Ok(values.into_iter().map(|(_, value)| value).collect())
}

/// One line of bare numbers takes the names in the line above, if that has as many words.
fn take_names_from_above(lines: &[&str], values: &mut [(usize, Value)]) {
    let [(first, _), .., (last, _)] = *values else {
        return;
    };
    let above = lines[..first - 1]
        .iter()
        .rfind(|line| !line.trim().is_empty());
    let names: Vec<&str> = above.map_or(Vec::new(), |line| line.split_whitespace().collect());
    if first == last && names.len() == values.len() && names.iter().all(|name| is_plain_name(name))
    {
        for ((_, value), name) in values.iter_mut().zip(names) {
            value.name = Some(name.to_owned());
        }
    }
}

/// The name on a line such as `queen,?`, which should have a number. A line that opens a
/// section has none, and nor has a header.
fn name_of_entry(line: &str, may_be_header: bool) -> Option<&str> {
    let line = line.trim().trim_start_matches('"');
    let name = line
        .split([',', ';', '=', ':', '\t', '"'])
        .next()?
        .trim_end();
    let rest = line[name.len()..].trim_start_matches(['"', ' ']);
    let value = rest.strip_prefix([',', ';', '=', ':', '\t'])?;
    let opens_a_section = rest == ":" || rest.starts_with("::") || rest.ends_with(['{', '[']);
    let is_in_a_header = |c: char| c.is_alphabetic() || " \t,;\"_()".contains(c);
    let is_header =
        may_be_header && value.contains(char::is_alphabetic) && value.chars().all(is_in_a_header);
    let is_a_title = may_be_header && (rest.len() > 1 && value.trim_matches([',', ';']).is_empty());
    let is_phrase = !may_be_header && rest != ";" && name.split(' ').all(is_plain_name);
    let is_entry = is_plain_name(name) || (is_phrase && !is_keyword(first_word(name)));
    (is_entry && !opens_a_section && !is_header && !is_a_title).then_some(name)
}

fn is_keyword(word: &str) -> bool {
    TYPES.contains(&word) || KEYWORDS.contains(&word.to_ascii_lowercase().as_str())
}

/// A word that may prove to be the name of a number.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    word: &'a str,
    /// Where the words begin that only spaces part from it, unless they are code or a command.
    phrase: Option<usize>,
    /// Where it ends in its line.
    end: usize,
}

/// A number's name is the word before it, if only separators stand between the two.
fn read_line(line: &str, line_number: usize) -> Result<Vec<Value>, ValuesError> {
    let is_statement = line.contains('=') && line.trim_end().ends_with(';');
    let not_a_name = |name: &str| ValuesError::NotAName(line_number, excerpt(name));
    let no_value = |name: Candidate| ValuesError::NoValue(line_number, excerpt(name.word));
    let (mut values, mut rest) = (Vec::new(), line);
    // The first name that a colon or an equals sign follows, and then no number.
    let (mut name, mut unanswered) = (None::<Candidate>, None);
    let mut gap = Gap::default();
    while let Some(first) = rest.chars().next() {
        let place = line.len() - rest.len();
        if starts_with_number(rest) {
            let not_a_number = || ValuesError::NotANumber(line_number, excerpt(first_word(rest)));
            let (mut value, after) = read_number(rest).ok_or_else(not_a_number)?;
            if let Some(name) = name.take() {
                let whole = name
                    .phrase
                    .map_or(name.word, |start| &line[start..name.end]);
                if !is_plain_name(whole) {
                    return Err(not_a_name(whole));
                }
                if gap.is_spaces && is_inside_a_name(after) {
                    let end = after.find([',', ';', ':', '=', '"', '\t']).unwrap_or(0);
                    return Err(not_a_name(
                        &line[name.end - whole.len()..line.len() - after.len() + end],
                    ));
                }
                value.name = Some(whole.to_owned());
            }
            values.push(value);
            rest = after;
        } else if first.is_alphabetic() || first == '_' {
            let word = first_word(rest);
            if let Some(name) = name.filter(|_| !gap.is_spaces || is_not_available(rest))
                && (is_missing(word) || is_not_available(rest))
            {
                return Err(no_value(name));
            }
            rest = &rest[word.len()..];
            let is_no_value = ["nan", "inf", "infinity", "null", "true", "false"]
                .contains(&word.to_ascii_lowercase().as_str());
            if TYPES.contains(&word) {
                continue;
            }
            if is_no_value || (name.is_some() && (gap.has_equals || gap.last == ':')) {
                return Err(ValuesError::NotANumber(line_number, excerpt(word)));
            }
            if name.is_some() && gap.has_colon && is_statement && rest.trim_start().starts_with('=')
            {
                // The name of a type, as in `const QUEEN: Score = 800;`.
                continue;
            }
            if let Some(name) = name.filter(|_| gap.has_colon && gap.has_quote_after_colon) {
                return Err(no_value(name));
            }
            // A label may stand before a name, as in `best: queen 800`.
            if gap.has_colon && !starts_with_number(rest.trim_start_matches([' ', ':', '='])) {
                unanswered = unanswered.or(name);
            }
            let is_in_code = line[..place].ends_with(['-', '/', '\\', '$', '<']);
            let phrase = match name {
                _ if is_statement || is_in_code || is_keyword(word) => None,
                Some(before) if gap.is_spaces => before.phrase,
                _ => Some(place),
            };
            let end = place + word.len();
            (name, gap) = (Some(Candidate { word, phrase, end }), Gap::default());
        } else {
            let is_separator = first.is_whitespace() || ":=,;\"'>|".contains(first);
            let is_assigned = (gap.has_colon || gap.has_equals) && !gap.is_path;
            let ends_entry = ",;".contains(first) || !(is_separator || "{[(".contains(first));
            let is_empty_element =
                |name: &Candidate| rest.strip_prefix("</").map(first_word) == Some(name.word);
            if let Some(name) = name.filter(is_empty_element) {
                return Err(no_value(name));
            }
            if is_assigned && ends_entry {
                unanswered = unanswered.or(name.take());
            }
            name = name.filter(|_| is_separator);
            gap.add(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    if gap.has_equals {
        unanswered = unanswered.or(name);
    }
    match unanswered {
        Some(name) if !values.is_empty() => Err(no_value(name)),
        _ => Ok(values),
    }
}

/// What stands between a word and the place that has been reached.
struct Gap {
    is_spaces: bool,
    has_colon: bool,
    has_equals: bool,
    has_quote_after_colon: bool,
    /// As in `Self::`.
    is_path: bool,
    last: char,
}

impl Default for Gap {
    fn default() -> Self {
        Self {
            is_spaces: true,
            has_colon: false,
            has_equals: false,
            has_quote_after_colon: false,
            is_path: false,
            last: ' ',
        }
    }
}

impl Gap {
    fn add(&mut self, character: char) {
        self.is_spaces &= character == ' ';
        self.is_path |= character == ':' && self.last == ':';
        self.has_quote_after_colon |= character == '"' && self.has_colon;
        self.has_colon |= character == ':';
        self.has_equals |= character == '=';
        self.last = character;
    }
}

fn is_not_available(text: &str) -> bool {
    text.get(..3)
        .is_some_and(|start| start.eq_ignore_ascii_case("n/a"))
}

/// Whether the text after a number shows that it is part of a name, as in `ring 1 weight,5`.
fn is_inside_a_name(after: &str) -> bool {
    let Some(next) = after.strip_prefix(' ') else {
        return false;
    };
    let word = first_word(next);
    is_plain_name(word)
        && next[word.len()..]
            .trim_start_matches(' ')
            .starts_with([',', ';', ':', '=', '"', '\t'])
}

pub fn first_word(text: &str) -> &str {
    &text[..text.find(ends_a_word).unwrap_or(text.len())]
}

fn ends_a_word(character: char) -> bool {
    !character.is_alphanumeric() && !is_in_a_name(character) && character != '+'
}

pub fn starts_with_number(text: &str) -> bool {
    let text = text.strip_prefix(['-', '+']).unwrap_or(text);
    let text = text.strip_prefix('.').unwrap_or(text);
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// The number that `text` begins with, and the rest. It may have a suffix, as in `1.5f32`.
pub fn read_number(text: &str) -> Option<(Value, &str)> {
    let end = text.find(|c| ends_a_word(c) || c == '[' || c == ']');
    let word = &text[..end.unwrap_or(text.len())];
    let mut suffixes = TYPES.into_iter().chain(["f", "F", "d", "L", ""]);
    let digits = suffixes.find_map(|suffix| word.strip_suffix(suffix))?;
    let number: f64 = digits.trim_end_matches('_').parse().ok()?;
    let value = Value {
        name: None,
        number,
        is_whole: !word.contains(['.', 'e', 'E', 'f', 'F', 'd']),
        low: None,
        high: None,
    };
    number.is_finite().then_some((value, &text[word.len()..]))
}

/// Refuses bare numbers that may be written with decimal commas.
fn check_commas(lines: &[&str]) -> Result<(), ValuesError> {
    let words = lines.iter().flat_map(|line| line.split([' ', '\t', ';']));
    let words = words.map(|word| word.trim_matches([',', '"']));
    let words: Vec<&str> = words.filter(|word| starts_with_number(word)).collect();
    let may_be_one_number = |word: &&str| !word.contains('.') && word.matches(',').count() <= 1;
    match words.iter().find(|word| word.contains(',')) {
        Some(word) if words.len() > 1 && words.iter().all(may_be_one_number) => {
            Err(ValuesError::Comma(excerpt(word)))
        }
        _ => Ok(()),
    }
}
