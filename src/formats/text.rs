//! Text as editors, shells and spreadsheets save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub const MEGABYTE: u64 = 1 << 20;
pub const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: the file is larger than the limit of {}", path.display(), size(*max_bytes))]
    TooLarge { path: PathBuf, max_bytes: u64 },
}

/// Reads a whole file and [`decode`]s it.
pub fn read(path: &Path, max_bytes: u64) -> Result<String, ReadError> {
    read_bytes(path, max_bytes).map(|bytes| decode(&bytes))
}

pub(super) fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, ReadError> {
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

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte order mark and ends every line with `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = encoding(bytes).decode_without_bom_handling(bytes);
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn encoding(bytes: &[u8]) -> &'static Encoding {
    let is_utf8 = || bytes.starts_with(b"\xef\xbb\xbf") || str::from_utf8(bytes).is_ok();
    utf16(bytes).unwrap_or_else(|| if is_utf8() { UTF_8 } else { WINDOWS_1252 })
}

/// Recognises UTF-16 by its byte order mark, or by the zero bytes of two ASCII characters.
pub(super) fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..] => Some(UTF_16BE),
        _ => None,
    }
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
            b"gagn\xe9e\nb\n".to_vec(),
            wide("\u{feff}gagnée\r\nb\r\n", u16::to_le_bytes),
            wide("\u{feff}gagnée\nb\n", u16::to_be_bytes),
            wide("gagnée\nb\n", u16::to_le_bytes),
        ] {
            assert_eq!(decode(&bytes), "gagnée\nb\n");
        }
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
