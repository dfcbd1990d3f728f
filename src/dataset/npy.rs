//! One array in NumPy's `.npy` format, version 1.0: a line that describes it, and then its items.

use std::io::{self, BufReader, Read, Write};

use crate::formats::lines::MAX_LINE_BYTES;

const MAGIC: &[u8; 8] = b"\x93NUMPY\x01\x00";

/// The header's length has to be a multiple of 64. `kind` is a type such as `<f4`.
pub fn write_header(out: &mut impl Write, kind: &str, shape: &[usize]) -> io::Result<()> {
    let shape = String::from_iter(shape.iter().map(|size| format!("{size}, ")));
    let fields = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let length = (before + fields.len() + 1).next_multiple_of(64) - before;
    out.write_all(MAGIC)?;
    out.write_all(&(length as u16).to_le_bytes())?;
    writeln!(out, "{fields:0$}", length - 1)
}

/// As NumPy keeps a string: four bytes a character, with zeros up to the array's width.
pub fn unicode(text: &str, width: usize) -> impl Iterator<Item = u8> {
    let padded = text.chars().chain(std::iter::repeat('\0')).take(width);
    padded.flat_map(|character| u32::from(character).to_le_bytes())
}

/// The items of an array, one at a time.
pub struct Items<R> {
    input: BufReader<R>,
    item: Vec<u8>,
}

impl<R: Read> Items<R> {
    /// The array's type has to be `kind`. A `kind` without a size, such as `|S`, takes any size.
    pub fn open(input: R, kind: &str) -> io::Result<Self> {
        let mut input = BufReader::new(input);
        let (mut magic, mut length) = ([0; MAGIC.len()], [0; 2]);
        input.read_exact(&mut magic)?;
        input.read_exact(&mut length)?;
        let mut fields = vec![0; u16::from_le_bytes(length).into()];
        input.read_exact(&mut fields)?;

        let fields = String::from_utf8_lossy(&fields);
        let found = fields
            .strip_prefix("{'descr': '")
            .and_then(|rest| rest.split('\'').next());
        let found = found.filter(|&it| it == kind || it.get(..2) == Some(kind));
        match found.and_then(|it| it[2..].parse().ok()) {
            Some(size @ 1..=MAX_LINE_BYTES) if magic == *MAGIC => Ok(Self {
                input,
                item: vec![0; size as usize],
            }),
            _ => Err(io::Error::other(format!("it is not of the type {kind}"))),
        }
    }

    pub fn next(&mut self) -> io::Result<Option<&[u8]>> {
        if io::BufRead::fill_buf(&mut self.input)?.is_empty() {
            return Ok(None);
        }
        self.input.read_exact(&mut self.item)?;
        Ok(Some(&self.item))
    }
}
