//! A stream of text, line by line and in bounded memory, decoded as [`text::decode`] would.

use std::io::{self, Read};

use encoding_rs::Decoder;

use super::text::{self, BYTE_ORDER_MARK, MEGABYTE};

/// Several times the game string of the longest history that a board accepts.
pub const MAX_LINE_BYTES: u64 = MEGABYTE;
const CHUNK_BYTES: usize = 64 * 1024;

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    /// The next call goes on with the line after it.
    #[error("the line is longer than the limit of {}", text::size(MAX_LINE_BYTES))]
    TooLong,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Yields each line, without its ending, as soon as it is complete.
pub struct Lines<R> {
    input: R,
    chunk: Vec<u8>,
    position: usize,
    started: bool,
    utf16: Option<Decoder>,
    after_return: bool,
    skipping: bool,
    number: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            chunk: Vec::new(),
            position: 0,
            started: false,
            utf16: None,
            after_return: false,
            skipping: false,
            number: 0,
        }
    }

    /// The number of the line last yielded, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether the next line can be had without waiting for input.
    pub fn is_ready(&self) -> bool {
        let rest = &self.chunk[self.position..];
        rest.iter().skip(1).copied().any(ends_line)
    }

    /// Returns false at the end of the input.
    fn refill(&mut self) -> io::Result<bool> {
        self.chunk.resize(CHUNK_BYTES, 0);
        self.position = 0;
        let read = loop {
            match self.input.read(&mut self.chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => break read,
            }
        };
        self.chunk.truncate(*read.as_ref().unwrap_or(&0));
        let length = read?;
        if !std::mem::replace(&mut self.started, true) {
            self.utf16 = text::utf16(&self.chunk).map(|encoding| encoding.new_decoder());
        }
        if let Some(decoder) = &mut self.utf16 {
            // UTF-8 takes at most three bytes for two, so the whole chunk fits.
            let mut decoded = String::with_capacity(2 * CHUNK_BYTES);
            let _ = decoder.decode_to_string(&self.chunk, &mut decoded, false);
            self.chunk = decoded.into_bytes();
        }
        Ok(length > 0)
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, LineError> {
        let mut line = Vec::new();
        loop {
            let rest = &self.chunk[self.position..];
            let Some(&first) = rest.first() else {
                if self.refill()? {
                    continue;
                }
                return Ok((!line.is_empty()).then_some(line));
            };
            if std::mem::take(&mut self.after_return) && first == b'\n' {
                self.position += 1;
                continue;
            }
            let end = rest.iter().copied().position(ends_line);
            if !self.skipping {
                line.extend_from_slice(&rest[..end.unwrap_or(rest.len())]);
            }
            self.position += end.map_or(rest.len(), |end| end + 1);
            self.after_return = end.is_some_and(|end| rest[end] == b'\r');
            if line.len() as u64 > MAX_LINE_BYTES {
                self.skipping = end.is_none();
                return Err(LineError::TooLong);
            }
            if end.is_some() && !std::mem::take(&mut self.skipping) {
                return Ok(Some(line));
            }
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.read_line().transpose()?;
        self.number += 1;
        Some(line.map(|bytes| match String::from_utf8(bytes) {
            // Files joined by `cat` have a mark in the middle.
            Ok(line) if line.starts_with(BYTE_ORDER_MARK) => text::decode(line.as_bytes()),
            Ok(line) => line,
            Err(error) => text::decode(error.as_bytes()),
        }))
    }
}

fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(input: impl Read) -> Vec<String> {
        let lines = Lines::new(input);
        lines
            .map(|line| line.unwrap_or_else(|error| error.to_string()))
            .collect()
    }

    #[test]
    fn any_ending_ends_a_line_even_across_reads() {
        let input = b"\xef\xbb\xbfa\r".chain(&b"\nb\r\r\n\xe9\nd"[..]);
        assert_eq!(all(input), ["a", "b", "", "é", "d"]);
    }

    #[test]
    fn utf16_is_decoded_across_reads() {
        let text = "\u{feff}one\r\nté\r\n".encode_utf16();
        let bytes: Vec<u8> = text.flat_map(u16::to_le_bytes).collect();
        assert_eq!(all(bytes[..5].chain(&bytes[5..])), ["one", "té"]);
    }

    #[test]
    fn an_overlong_line_is_one_error_and_the_next_is_read() {
        let input = io::repeat(b'x').take(3 * MEGABYTE).chain(&b"\r\nnext"[..]);
        assert_eq!(all(input), [&LineError::TooLong.to_string(), "next"]);
    }

    #[test]
    fn an_endless_line_is_refused() {
        let first = Lines::new(io::repeat(b'x')).next();
        assert!(matches!(first, Some(Err(LineError::TooLong))));
    }
}
