//! Text as editors, shells and spreadsheets save it.
//!
//! Text is UTF-8, or UTF-16 if it starts with that byte order mark. Any other byte becomes
//! [`UNREADABLE`]. The formats are all written in ASCII, so a file in a Windows code page loses
//! only the accents of its names and comments.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;

pub const MEGABYTE: u64 = 1 << 20;
pub const BYTE_ORDER_MARK: char = '\u{feff}';
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// Text with zero bytes in it.
#[derive(Debug, thiserror::Error)]
#[error(
    "it has zero bytes, so it is not text, or is UTF-16 without a byte order mark; save it as UTF-8"
)]
pub struct NotText;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: the file is larger than the limit of {}", path.display(), size(*max_bytes))]
    TooLarge { path: PathBuf, max_bytes: u64 },
    #[error("cannot read {name}: {cause}")]
    NotText { name: String, cause: NotText },
}

/// Reads a whole file, as [`decode_named`] does its bytes.
pub fn read(path: &Path, max_bytes: u64) -> Result<String, ReadError> {
    decode_named(&path.to_string_lossy(), &read_bytes(path, max_bytes)?)
}

/// As [`decode`], with a warning that names the source if a character cannot be read.
pub fn decode_named(name: &str, bytes: &[u8]) -> Result<String, ReadError> {
    let text = decode(bytes);
    if let Err(cause) = ensure_text(&text) {
        let name = name.to_owned();
        return Err(ReadError::NotText { name, cause });
    }
    if let Some(warning) = unreadable_warning(&text, 1) {
        tracing::warn!("{name}: {warning}");
    }
    Ok(text)
}

pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, ReadError> {
    let path = path.to_owned();
    match read_at_most(&path, max_bytes) {
        Ok(Some(bytes)) => Ok(bytes),
        Ok(None) => Err(ReadError::TooLarge { path, max_bytes }),
        Err(cause) => Err(ReadError::Io { path, cause }),
    }
}

fn read_at_most(path: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    if file.metadata()?.len() > max_bytes {
        return Ok(None);
    }
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    let length = file.take(max_bytes + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= max_bytes).then_some(bytes))
}

/// The text without a byte order mark, and with `\n` for every line ending.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = UTF_8.decode(bytes);
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn ensure_text(text: &str) -> Result<(), NotText> {
    if text.contains('\0') {
        Err(NotText)
    } else {
        Ok(())
    }
}

/// What to tell the user if `text`, which starts at line `first_line` of its file, has a
/// character that could not be decoded.
pub fn unreadable_warning(text: &str, first_line: usize) -> Option<String> {
    let (before, _) = text.split_once(UNREADABLE)?;
    let line = first_line + before.matches('\n').count();
    Some(format!(
        "line {line} has a character that is not UTF-8; each such character is read as {UNREADABLE}, \
         unless the file is saved as UTF-8"
    ))
}

/// Leaves out the middle of a text that has more than `most_chars`. A parser's message may quote
/// all of its input and has its cause at one end, and long commands differ most at their ends.
pub fn abridged(text: &str, most_chars: usize) -> String {
    let length = text.chars().count();
    if length <= most_chars {
        return text.to_owned();
    }
    let (head, tail) = (most_chars / 3, most_chars - most_chars / 3 - 1);
    let kept = text.chars().take(head).chain(['…']);
    kept.chain(text.chars().skip(length - tail)).collect()
}

/// The start of a user's text, fit to be quoted in a one-line message.
pub fn excerpt(text: &str) -> String {
    const LENGTH: usize = 60;
    let mut excerpt = String::new();
    for (index, character) in text.chars().enumerate() {
        if index == LENGTH {
            excerpt.push('…');
            break;
        } else if character.is_control() {
            excerpt.extend(character.escape_default());
        } else {
            excerpt.push(character);
        }
    }
    excerpt
}

pub(super) fn size(bytes: u64) -> String {
    if bytes.is_multiple_of(MEGABYTE) {
        format!("{} MB", bytes / MEGABYTE)
    } else {
        format!("{bytes} bytes")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_saving_decodes_alike() {
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(bytes).collect()
        };
        for bytes in [
            "\u{feff}gagnée\r\nb\r".into(),
            wide("\u{feff}gagnée\r\nb\r\n", u16::to_le_bytes),
            wide("\u{feff}gagnée\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), "gagnée\nb\n");
        }
    }

    #[test]
    fn a_code_page_loses_only_its_accents_and_that_is_said() {
        let text = decode(b"a\r\ngagn\xe9e\xe9\n\xbd-\xbd");
        assert_eq!(text, "a\ngagn\u{fffd}e\u{fffd}\n\u{fffd}-\u{fffd}");
        let warning = unreadable_warning(&text, 1).unwrap();
        assert!(warning.starts_with("line 2 has a character"), "{warning}");
        assert_eq!(unreadable_warning("gagnée", 1), None);
    }

    #[test]
    fn utf16_without_its_mark_is_refused_by_name() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, b"a\0=\x001\0").unwrap();
        let error = read(file.path(), MEGABYTE).unwrap_err().to_string();
        assert!(
            error.contains("UTF-16 without a byte order mark"),
            "{error}"
        );
    }

    #[test]
    fn a_file_is_read_up_to_the_limit_and_no_further() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "12345").unwrap();
        assert_eq!(read(file.path(), 5).unwrap(), "12345");
        let error = read(file.path(), 4).unwrap_err().to_string();
        assert!(error.ends_with("the limit of 4 bytes"), "{error}");
    }

    #[test]
    fn an_excerpt_is_one_short_line() {
        assert_eq!(excerpt("a\nb\\"), "a\\nb\\");
        assert_eq!(excerpt(&"é".repeat(500)).chars().count(), 61);
    }
}
