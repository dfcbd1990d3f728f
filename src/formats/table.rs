//! Tables in and out. They are read as spreadsheets and scripts save them, and written as CSV that
//! a spreadsheet opens safely, one row at a time so that it can be streamed.

mod number;
mod reader;

pub use number::{DecimalMark, NumberError, is_missing};
pub use reader::{MOST_TITLE_LINES, Reader, Row, RowError, is_blank, is_filler, lines_of};

use super::text::BYTE_ORDER_MARK;

/// A header's cell as a reader compares it: its letters alone, in lower case.
pub fn column_name(cell: &str) -> String {
    let letters = cell.chars().filter(|character| character.is_alphabetic());
    letters.flat_map(char::to_lowercase).collect()
}

pub enum Field {
    Text(String),
    Number(String),
    Empty,
}

/// The first line. Its byte order mark tells Excel that the file is UTF-8.
pub fn header(names: &[&str]) -> String {
    let names = row(names.iter().map(|&name| name.into()));
    format!("{BYTE_ORDER_MARK}{names}")
}

pub fn row(cells: impl IntoIterator<Item = Field>) -> String {
    let fields: Vec<String> = cells.into_iter().map(Field::into_field).collect();
    fields.join(",") + "\r\n"
}

impl Field {
    fn into_field(self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Number(number) => number,
            Self::Text(mut text) => {
                let is_formula = text.starts_with(['\t', '\r'])
                    || text.trim_start().starts_with(['=', '+', '-', '@']);
                if is_formula {
                    text.insert(0, '\'');
                }
                // Spreadsheets in many countries split on semicolons or tabs as well.
                // The csv crate would quote only for the comma, or else every word.
                if text.contains([',', ';', '\t', '"', '\r', '\n']) {
                    text = format!("\"{}\"", text.replace('"', "\"\""));
                }
                text
            }
        }
    }
}

impl From<String> for Field {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Field {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<f64> for Field {
    fn from(number: f64) -> Self {
        if number.is_finite() {
            Self::Number(number.to_string())
        } else {
            Self::Empty
        }
    }
}

impl<T: Into<Field>> From<Option<T>> for Field {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

macro_rules! written_as_displayed {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Field {
            fn from(value: $kind) -> Self {
                Self::Number(value.to_string())
            }
        }
    )*};
}
written_as_displayed!(i64, u64, u32, usize, bool);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let cells = [
            "=1+1".into(),
            " @x".into(),
            "a;=b \"c\"".into(),
            (-1.5).into(),
            None::<u32>.into(),
        ];
        assert_eq!(row(cells), "'=1+1,' @x,\"a;=b \"\"c\"\"\",-1.5,\r\n");
    }
}
