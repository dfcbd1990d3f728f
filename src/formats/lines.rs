//! A stream of text, line by line and in bounded memory, decoded as [`text::decode`] would.

use std::io::{self, BufRead, Read};

use super::text::{self, BYTE_ORDER_MARK, Decoder, MEGABYTE};

/// Several times the game string of the longest history that a board accepts.
pub const MAX_LINE_BYTES: u64 = MEGABYTE;

#[derive(Debug, thiserror::Error)]
pub enum LineError {
    /// The next call goes on with the line after it.
    #[error("the line is longer than the limit of {}", text::size(MAX_LINE_BYTES))]
    TooLong,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Yields each line, without its ending, as soon as it is complete. Unlike [`BufRead::lines`], it
/// has a limit, and it also ends a line at a lone carriage return.
pub struct Lines<R> {
    input: Decoder<R>,
    after_return: bool,
    skipping: bool,
    number: usize,
    warning: Option<String>,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input: text::decoder(input),
            after_return: false,
            skipping: false,
            number: 0,
            warning: None,
        }
    }

    /// The number of the line last yielded, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// What to tell the user if a line so far had a character that could not be decoded.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Whether the next line can be had without waiting for input.
    pub fn is_ready(&self) -> bool {
        self.input.buffer().iter().skip(1).any(ends_line)
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, LineError> {
        let mut line = Vec::new();
        loop {
            let rest = match self.input.fill_buf() {
                Ok([]) => return Ok((!line.is_empty()).then_some(line)),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                rest => rest?,
            };
            if std::mem::take(&mut self.after_return) && rest[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = rest.iter().position(ends_line);
            if !self.skipping {
                line.extend_from_slice(&rest[..end.unwrap_or(rest.len())]);
            }
            self.after_return = end.is_some_and(|end| rest[end] == b'\r');
            let used = end.map_or(rest.len(), |end| end + 1);
            self.input.consume(used);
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
        Some(line.map(|bytes| {
            let text = String::from_utf8_lossy(&bytes);
            if self.warning.is_none() {
                self.warning = text::unreadable_warning(&text, self.number);
            }
            // Files joined by `cat` have a mark in the middle.
            text.trim_start_matches(BYTE_ORDER_MARK).to_owned()
        }))
    }
}

fn ends_line(byte: &u8) -> bool {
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
        assert_eq!(all(input), ["a", "b", "", "\u{fffd}", "d"]);
    }

    #[test]
    fn a_character_or_a_mark_may_be_split_between_reads() {
        let text = "\u{feff}one\r\nté\r\n\u{feff}three";
        let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [little, big, Vec::from(text)] {
            for split in 1..bytes.len() {
                let (head, tail) = bytes.split_at(split);
                assert_eq!(all(head.chain(tail)), ["one", "té", "three"]);
            }
        }
    }

    #[test]
    fn a_character_that_is_cut_short_is_not_lost() {
        assert_eq!(all(&b"caf\xe9"[..]), ["caf\u{fffd}"]);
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
