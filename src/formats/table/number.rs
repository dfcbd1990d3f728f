//! Numbers as spreadsheets of any country save them.

use crate::formats::text::excerpt;

/// How spreadsheets, pandas and R write that there is no value.
const MISSING: [&str; 8] = ["", "na", "n/a", "nan", "#n/a", "<na>", "null", "none"];

#[derive(Debug, thiserror::Error)]
pub enum NumberError {
    #[error("a cell is empty; write 0, or leave out the row")]
    Empty,
    #[error("\"{0}\" could have decimals or thousands; add a fourth decimal or drop the mark")]
    Doubtful(String),
    #[error("\"{0}\" is not a number with \"{1}\" for decimals")]
    OtherMark(String, char),
    #[error("\"{0}\" is not a number")]
    NotANumber(String),
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// What a table puts before decimals, if anything in it tells. The other mark groups thousands.
#[derive(Clone, Copy)]
pub struct DecimalMark {
    mark: char,
    is_certain: bool,
    separator: u8,
}

impl DecimalMark {
    pub fn of<'a>(mut numbers: impl Iterator<Item = &'a str>, separator: u8) -> Self {
        let mark = numbers.find_map(|number| evident_mark(&plain(number)));
        Self {
            mark: mark.unwrap_or('.'),
            is_certain: mark.is_some(),
            separator,
        }
    }

    pub fn character(self) -> char {
        self.mark
    }

    /// Whether it is a number under either mark.
    pub fn may_be_number(text: &str) -> bool {
        let with = |mark| Self {
            mark,
            is_certain: true,
            separator: b',',
        };
        text.parse::<f64>().is_ok()
            || ['.', ',']
                .iter()
                .any(|&mark| with(mark).parse(text).is_ok())
    }

    /// For a table that is streamed: the first number with a mark settles it for the rest.
    pub fn parse_next(&mut self, text: &str) -> Result<f64, NumberError> {
        if !self.is_certain && text.contains(['.', ',']) {
            *self = Self::of([text].into_iter(), self.separator);
            let number = self.parse(text)?;
            self.is_certain = true;
            return Ok(number);
        }
        // Nearly every cell is plain, and this is many times faster.
        match text.parse() {
            Ok(number) if self.mark == '.' || !text.contains('.') => Ok(number),
            _ => self.parse(text),
        }
    }

    pub fn parse(self, text: &str) -> Result<f64, NumberError> {
        let number = plain(text);
        if number.is_empty() {
            return Err(NumberError::Empty);
        }
        // Semicolons separate cells where a point groups thousands.
        let is_doubtful = number.contains(',') || (number.contains('.') && self.separator == b';');
        if !self.is_certain && is_doubtful {
            return Err(NumberError::Doubtful(excerpt(text)));
        }
        let (whole, decimals) = number.split_once(self.mark).unwrap_or((&number, ""));
        let group_mark = if self.mark == '.' { ',' } else { '.' };
        let ungrouped = match whole.split_once(group_mark) {
            None => whole.to_owned(),
            Some((first, rest)) if is_grouped(first, rest.split(group_mark)) => {
                whole.replace(group_mark, "")
            }
            Some(_) => return Err(NumberError::OtherMark(excerpt(text), self.mark)),
        };
        let point = if decimals.is_empty() { "" } else { "." };
        let standard = format!("{ungrouped}{point}{decimals}");
        standard
            .parse()
            .map_err(|_| NumberError::NotANumber(excerpt(text)))
    }
}

/// Without spaces and apostrophes, and with an ASCII minus in front for any spelling of one.
fn plain(text: &str) -> String {
    let text = text.replace(|c: char| c.is_whitespace() || matches!(c, '\'' | '’'), "");
    let text = text.replace(['−', '–'], "-");
    let in_brackets = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    match in_brackets.or(text.strip_suffix('-')) {
        Some(magnitude) => format!("-{magnitude}"),
        None => text,
    }
}

/// The decimal mark, unless `number` has none or reads either way, as `1,234` does.
fn evident_mark(number: &str) -> Option<char> {
    let last = number.rfind(['.', ','])?;
    let (mark, other) = match &number[last..=last] {
        "." => ('.', ','),
        _ => (',', '.'),
    };
    let (before, after) = (&number[..last], &number[last + 1..]);
    if before.contains(mark) {
        Some(other)
    } else {
        (before.contains(other) || !is_grouped(before, [after].into_iter())).then_some(mark)
    }
}

fn is_grouped<'a>(first: &str, mut groups: impl Iterator<Item = &'a str>) -> bool {
    let first = first.trim_start_matches(['-', '+']);
    let is_group = |group: &str| group.len() == 3 && group.bytes().all(|c| c.is_ascii_digit());
    (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(is_group)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(numbers: &[&str], separator: u8) -> Result<Vec<f64>, NumberError> {
        let mark = DecimalMark::of(numbers.iter().copied(), separator);
        numbers.iter().map(|number| mark.parse(number)).collect()
    }

    #[test]
    fn one_clear_number_settles_the_mark_for_the_table() {
        let german = parse(&["1.234", "-0,5", "1.234,5", "1,5E-03"], b';');
        assert_eq!(german.unwrap(), [1234.0, -0.5, 1234.5, 0.0015]);
        let english = parse(&["1,234", "(2.5)", "−1 000.25", "1e3"], b',');
        assert_eq!(english.unwrap(), [1234.0, -2.5, -1000.25, 1000.0]);
        assert_eq!(parse(&["1.234"], b',').unwrap(), [1.234]);
    }

    #[test]
    fn doubtful_and_mixed_marks_are_refused() {
        assert!(
            parse(&["1.234", "7"], b';')
                .unwrap_err()
                .to_string()
                .contains("1.234")
        );
        assert!(parse(&["1,234"], b',').is_err());
        assert!(
            parse(&["0.5", "1,5"], b';')
                .unwrap_err()
                .to_string()
                .contains("1,5")
        );
    }
}
