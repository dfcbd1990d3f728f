//! A command as one line of text, by the rules of this platform. No shell ever runs it.

/// There are no words if a quote is not closed.
pub fn split(text: &str) -> Option<Vec<String>> {
    if cfg!(windows) {
        split_as_windows(text)
    } else {
        shlex::split(text)
    }
}

/// The text that [`split`] reads as this one word.
pub fn quote(word: &str) -> String {
    if cfg!(windows) {
        quote_as_windows(word)
    } else {
        shlex::try_quote(word).unwrap_or_default().into_owned()
    }
}

/// As Microsoft's C runtime does: only double quotes group, and a backslash is special only in a
/// run of them that ends at a double quote.
fn split_as_windows(text: &str) -> Option<Vec<String>> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut is_quoted, mut backslashes) = (false, 0);
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        if character.is_ascii_whitespace() && !is_quoted {
            words.extend(word.take());
        } else if character == '"' {
            let word = word.get_or_insert_default();
            word.truncate(word.len() - usize::div_ceil(backslashes, 2));
            let is_escaped = backslashes % 2 == 1;
            if is_escaped || (is_quoted && characters.next_if_eq(&'"').is_some()) {
                word.push('"');
            } else {
                is_quoted = !is_quoted;
            }
        } else {
            word.get_or_insert_default().push(character);
        }
        backslashes = if character == '\\' {
            backslashes + 1
        } else {
            0
        };
    }
    words.extend(word);
    (!is_quoted).then_some(words)
}

fn quote_as_windows(word: &str) -> String {
    if !word.is_empty() && !word.contains(|c: char| c.is_whitespace() || "\"&|<>^".contains(c)) {
        return word.to_owned();
    }
    let with_last_backslashes_doubled = |part: &str| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("{part}{backslashes}")
    };
    let parts: Vec<_> = word.split('"').map(with_last_backslashes_doubled).collect();
    format!("\"{}\"", parts.join("\\\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        for (text, expected) in [
            (
                r"MzingaEngine cfg\c.xml",
                &["MzingaEngine", r"cfg\c.xml"][..],
            ),
            (
                r#""C:\My Games\e.exe"  \\host\o'neil"#,
                &[r"C:\My Games\e.exe", r"\\host\o'neil"],
            ),
            (r#"a\\\"b "c\\" """#, &[r#"a\"b"#, r"c\", ""]),
            (r#"a\\\\"b c" "d""e""#, &[r"a\\b c", r#"d"e"#]),
        ] {
            assert_eq!(split_as_windows(text).unwrap(), expected);
            let again: Vec<_> = expected.iter().map(|word| quote_as_windows(word)).collect();
            assert_eq!(split_as_windows(&again.join(" ")).unwrap(), expected);
        }
        assert_eq!(split_as_windows("a \"b"), None);
    }
}
