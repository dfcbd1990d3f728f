//! One array of an `.npz` file, item by item, whatever type NumPy saved it in.

use std::io::{self, BufReader, Cursor, Read};

use npyz::{DType, Deserialize, Endianness, NpyFile, TypeChar, TypeStr};

use crate::formats::lines::MAX_LINE_BYTES;

/// NumPy's header of a flat array has 128.
const MOST_HEADER_BYTES: u64 = 1024;
/// A game string, at four bytes a character.
const MOST_ITEM_BYTES: usize = 4 * MAX_LINE_BYTES as usize;

#[derive(Debug, thiserror::Error)]
pub enum ArrayError {
    #[error("it has the shape {0:?}, but must have one item for each row")]
    Shape(Vec<u64>),
    #[error("it holds Python objects; convert it with astype(float) or astype(str)")]
    Objects,
    #[error("it has the type {0}, but must hold {1}")]
    Type(String, &'static str),
    #[error("it is damaged, or is no flat array of numbers or text")]
    Header,
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Items<'a, T> = Box<dyn Iterator<Item = io::Result<T>> + 'a>;
type File<'a> = NpyFile<BufReader<Box<dyn Read + 'a>>>;

pub struct Array<'a, T> {
    pub length: u64,
    pub items: Items<'a, T>,
}

/// Booleans, integers and floats of any size and byte order.
pub fn numbers<'a>(input: impl Read + 'a) -> Result<Array<'a, f64>, ArrayError> {
    let (file, kind) = open(Box::new(input))?;
    let length = file.len();
    let items = match (kind.type_char(), kind.size_field()) {
        (TypeChar::Bool, 1) => converted(file, |item: bool| item.into()),
        (TypeChar::Int, 1) => converted(file, |item: i8| item.into()),
        (TypeChar::Int, 2) => converted(file, |item: i16| item.into()),
        (TypeChar::Int, 4) => converted(file, |item: i32| item.into()),
        (TypeChar::Int, 8) => converted(file, |item: i64| item as f64),
        (TypeChar::Uint, 1) => converted(file, |item: u8| item.into()),
        (TypeChar::Uint, 2) => converted(file, |item: u16| item.into()),
        (TypeChar::Uint, 4) => converted(file, |item: u32| item.into()),
        (TypeChar::Uint, 8) => converted(file, |item: u64| item as f64),
        (TypeChar::Float, 2) => Some(half_floats(file, kind.endianness())),
        (TypeChar::Float, 4) => converted(file, |item: f32| item.into()),
        (TypeChar::Float, 8) => converted(file, |item: f64| item),
        _ => None,
    };
    let items = items.ok_or_else(|| ArrayError::Type(kind.to_string(), "numbers"))?;
    Ok(Array { length, items })
}

/// Strings of bytes or of characters.
pub fn texts<'a>(input: impl Read + 'a) -> Result<Array<'a, String>, ArrayError> {
    let (file, kind) = open(Box::new(input))?;
    let length = file.len();
    let items = converted(file, |item: String| item);
    let items = items.ok_or_else(|| ArrayError::Type(kind.to_string(), "text"))?;
    Ok(Array { length, items })
}

fn open<'a>(mut input: Box<dyn Read + 'a>) -> Result<(File<'a>, TypeStr), ArrayError> {
    let mut start = Vec::new();
    (&mut input)
        .take(MOST_HEADER_BYTES)
        .read_to_end(&mut start)?;
    if !has_modest_header(&start) {
        return Err(ArrayError::Header);
    }
    let whole: Box<dyn Read> = Box::new(Cursor::new(start).chain(input));
    let file = NpyFile::new(BufReader::new(whole)).map_err(|_| ArrayError::Header)?;
    let DType::Plain(kind) = file.dtype() else {
        return Err(ArrayError::Header);
    };
    if kind.uses_pickled_array() {
        return Err(ArrayError::Objects);
    }
    if !matches!(kind.num_bytes(), Some(1..=MOST_ITEM_BYTES)) {
        return Err(ArrayError::Header);
    }
    if !matches!(file.shape(), [_] | [_, 1]) {
        return Err(ArrayError::Shape(file.shape().to_vec()));
    }
    Ok((file, kind))
}

/// npyz trusts a header's length, its depth of brackets and the product of its shape.
fn has_modest_header(start: &[u8]) -> bool {
    const MOST_BRACKETS: usize = 4;
    /// The product of numbers with no more digits in all fits in 64 bits.
    const MOST_DIGITS: usize = 19;
    let (length, rest) = match start {
        [_, _, _, _, _, _, 1, _, low, high, rest @ ..]
        | [_, _, _, _, _, _, _, _, low, high, 0, 0, rest @ ..] => {
            (u16::from_le_bytes([*low, *high]), rest)
        }
        _ => return false,
    };
    rest.get(..length.into()).is_some_and(|header| {
        let count = |wanted: &[u8]| header.iter().filter(|byte| wanted.contains(byte)).count();
        count(b"([{") <= MOST_BRACKETS && count(b"0123456789") <= MOST_DIGITS && count(b"xX") == 0
    })
}

fn converted<'a, T: Deserialize + 'a, U: 'a>(
    file: File<'a>,
    convert: fn(T) -> U,
) -> Option<Items<'a, U>> {
    let items = file.data::<T>().ok()?;
    Some(Box::new(items.map(move |item| item.map(convert))))
}

/// Rust has no stable type for `float16`.
fn half_floats(file: File<'_>, order: Endianness) -> Items<'_, f64> {
    let (length, mut input) = (file.len(), file.into_inner());
    Box::new((0..length).map(move |_| {
        let mut bytes = [0; 2];
        input.read_exact(&mut bytes)?;
        let bits = match order {
            Endianness::Big => u16::from_be_bytes(bytes),
            _ => u16::from_le_bytes(bytes),
        };
        let size = match (i32::from(bits >> 10 & 0x1f), f64::from(bits & 0x3ff)) {
            (0, fraction) => libm::ldexp(fraction, -24),
            (0x1f, 0.0) => f64::INFINITY,
            (0x1f, _) => f64::NAN,
            (exponent, fraction) => libm::ldexp(1024.0 + fraction, exponent - 25),
        };
        Ok(if bits >> 15 == 1 { -size } else { size })
    }))
}
