//! Text as editors, shells and spreadsheets save it.
//!
//! Text is UTF-8, or UTF-16 if it starts with that byte order mark. Any other byte becomes
//! U+FFFD. The formats are all written in ASCII, so a file in a Windows code page loses
//! only the accents of its names and comments.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub use crate::hive::excerpt;

pub const MEGABYTE: u64 = 1 << 20;
pub const BYTE_ORDER_MARK: char = '\u{feff}';
const CHUNK_BYTES: usize = 64 * 1024;

pub(super) type Decoder<R> = BufReader<DecodeReaderBytes<R, Vec<u8>>>;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("cannot read {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: the file is larger than the limit of {}", path.display(), size(*max_bytes))]
    TooLarge { path: PathBuf, max_bytes: u64 },
    #[error("{}: a template is copied byte for byte, so its encoding must be UTF-8; save it as that", path.display())]
    TemplateEncoding { path: PathBuf },
}

/// Reads a whole file, as [`decode_and_warn`] does its bytes.
pub fn read(path: &Path, max_bytes: u64) -> Result<String, ReadError> {
    Ok(decode_and_warn(
        &path.to_string_lossy(),
        &read_bytes(path, max_bytes)?,
    ))
}

/// As [`decode`], with a warning that names the source if a character cannot be read.
pub fn decode_and_warn(name: &str, bytes: &[u8]) -> String {
    let text = decode(bytes);
    if let Some(warning) = unreadable_warning(&text, 1) {
        tracing::warn!("{name}: {warning}");
    }
    text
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

/// The one place where bytes become text. It yields UTF-8, without a byte order mark.
pub(super) fn decoder<R: Read>(input: R) -> Decoder<R> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(UTF_8))
        .bom_override(true)
        .build(input);
    BufReader::with_capacity(CHUNK_BYTES, decoded)
}

/// The text without a byte order mark, and with `\n` for every line ending.
pub fn decode(bytes: &[u8]) -> String {
    let utf8: Vec<u8> = decoder(bytes).bytes().map_while(Result::ok).collect();
    let text = String::from_utf8_lossy(&utf8);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// What to tell the user if `text`, which starts at line `first_line` of its file, has a
/// character that could not be decoded.
pub fn unreadable_warning(text: &str, first_line: usize) -> Option<String> {
    let (before, _) = text.split_once(char::REPLACEMENT_CHARACTER)?;
    let line = first_line + before.matches('\n').count();
    Some(format!(
        "line {line} has a character that is not UTF-8; each such character is read as �, \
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
