//! Numbers as spreadsheets of any country save them.

use super::Problem;
use crate::formats::text::{UNREADABLE, excerpt};

/// What a table puts before decimals, if anything in it tells. The other mark groups thousands.
#[derive(Clone, Copy)]
pub(crate) struct DecimalMark {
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

    /// For a table that is streamed: the first number with a mark settles it for the rest.
    pub fn parse_next(&mut self, text: &str) -> Result<f64, Problem> {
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

    pub fn parse(self, text: &str) -> Result<f64, Problem> {
        let (number, shown) = (plain(text), excerpt(text));
        if number.is_empty() {
            return Err("a cell is empty; write 0, or leave out the row".into());
        }
        // Semicolons separate cells where a point groups thousands.
        let is_doubtful = number.contains(',') || (number.contains('.') && self.separator == b';');
        if !self.is_certain && is_doubtful {
            return Err(format!(
                "\"{shown}\" could have decimals or thousands; add a fourth decimal or drop the mark"
            ));
        }
        let (whole, decimals) = number.split_once(self.mark).unwrap_or((&number, ""));
        let group_mark = if self.mark == '.' { ',' } else { '.' };
        let ungrouped = match whole.split_once(group_mark) {
            None => whole.to_owned(),
            Some((first, rest)) if is_grouped(first, rest.split(group_mark)) => {
                whole.replace(group_mark, "")
            }
            Some(_) => {
                let mark = self.mark;
                return Err(format!(
                    "\"{shown}\" is not a number with \"{mark}\" for decimals"
                ));
            }
        };
        let point = if decimals.is_empty() { "" } else { "." };
        (format!("{ungrouped}{point}{decimals}").parse())
            .map_err(|_| format!("\"{shown}\" is not a number"))
    }
}

/// Without spaces and apostrophes, and with an ASCII minus in front for any spelling of one.
fn plain(text: &str) -> String {
    let text = text.replace(|c: char| c.is_whitespace() || matches!(c, '\'' | '’'), "");
    let text = without_unreadable_marks(&text.replace(['−', '–'], "-"));
    let in_brackets = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    match in_brackets.or(text.strip_suffix('-')) {
        Some(magnitude) => format!("-{magnitude}"),
        None => text,
    }
}

/// A code page's no-break space or apostrophe cannot be decoded, but between groups of three
/// digits it can only mark thousands. Anywhere else it stays, since it might be a minus.
fn without_unreadable_marks(number: &str) -> String {
    let (whole, rest) = number.split_at(number.find(['.', ',', ')']).unwrap_or(number.len()));
    let mut groups = whole
        .trim_start_matches('(')
        .trim_end_matches('-')
        .split(UNREADABLE);
    if is_grouped(groups.next().unwrap_or_default(), groups) {
        whole.replace(UNREADABLE, "") + rest
    } else {
        number.to_owned()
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

    fn parse(numbers: &[&str], separator: u8) -> Result<Vec<f64>, Problem> {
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
    fn an_unreadable_character_is_passed_over_only_between_thousands() {
        let french = parse(&["1\u{fffd}250,75", "-2\u{fffd}000\u{fffd}000"], b';');
        assert_eq!(french.unwrap(), [1250.75, -2e6]);
        for number in ["\u{fffd}800", "8\u{fffd}", "1\u{fffd}5", "0.1\u{fffd}250"] {
            let error = parse(&[number], b',').unwrap_err();
            assert!(error.contains("is not a number"), "{error}");
        }
    }

    #[test]
    fn doubtful_and_mixed_marks_are_refused() {
        assert!(parse(&["1.234", "7"], b';').unwrap_err().contains("1.234"));
        assert!(parse(&["1,234"], b',').is_err());
        assert!(parse(&["0.5", "1,5"], b';').unwrap_err().contains("1,5"));
    }
}
