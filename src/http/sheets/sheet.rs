//! What every sheet is made of.

use futures_util::stream::BoxStream;

use crate::formats::table::{self, Field};

pub(super) const ROWS_A_PAGE: u32 = 250;

pub struct Sheet {
    pub extension: &'static str,
    pub chunks: BoxStream<'static, anyhow::Result<String>>,
}

/// A CSV column's name, and its cell in a row.
pub(super) type Column<T> = (&'static str, fn(&T) -> Field);

pub(super) fn header<T>(columns: &[Column<T>]) -> String {
    table::header(&columns.iter().map(|(name, _)| *name).collect::<Vec<_>>())
}

pub(super) fn line<T>(columns: &[Column<T>], row: &T) -> String {
    table::row(columns.iter().map(|(_, cell)| cell(row)))
}
