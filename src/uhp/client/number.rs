//! Numbers as engines print them. .NET follows the system's language.

/// It takes a decimal comma, a typographic minus, grouped digits and `∞`. A lone comma or point is
/// the decimal mark.
pub(super) fn parse(text: &str) -> Option<f64> {
    let marks = ['.', ',', '\u{66b}'];
    let last_mark = text.rmatch_indices(marks).next();
    let decimal_mark = last_mark.filter(|(_, mark)| text.matches(mark).count() == 1);
    let mut plain = String::new();
    for (at, character) in text.char_indices() {
        match character {
            '\u{2212}' | '\u{2013}' => plain.push('-'),
            '∞' => plain.push_str("inf"),
            _ if decimal_mark.is_some_and(|(place, _)| place == at) => plain.push('.'),
            // What groups digits, and the marks of the direction of writing.
            '.' | ',' | '\u{66c}' | '\'' | '’' | '\u{a0}' | '\u{202f}' => {}
            '\u{200e}' | '\u{200f}' | '\u{61c}' => {}
            _ => plain.push(character),
        }
    }
    plain
        .trim()
        .parse()
        .ok()
        .filter(|number: &f64| !number.is_nan())
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_number_is_read_in_the_form_of_any_language() {
        for text in [
            "-1234.5",
            " -1234,50",
            "−1234,5",
            "-1.234,5",
            "-1,234.5",
            "−1\u{a0}234,5",
            "\u{200e}-1234\u{66b}5",
            "-1,2345E+03",
        ] {
            assert_eq!(parse(text), Some(-1234.5), "{text}");
        }
        assert_eq!(parse("1,234,567"), Some(1_234_567.0));
        for text in ["−∞", "-Infinity"] {
            assert_eq!(parse(text), Some(f64::NEG_INFINITY));
        }
        for text in ["", "NaN", "wQ -bQ", "1 2"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
