//! Whole lists as files, for downloads and for `hivetune export`.
//!
//! A sheet is read a page at a time, so that memory does not grow with a run and no read
//! transaction stays open behind a slow client.

mod games;
mod tables;

use futures_util::stream::BoxStream;

pub use games::{GamesFormat, games};
pub use tables::{Span, generations, openings, standings};

use crate::formats::table::{self, Cell};

const ROWS_A_PAGE: u32 = 250;

pub struct Sheet {
    pub extension: &'static str,
    pub chunks: BoxStream<'static, anyhow::Result<String>>,
}

/// A CSV column's name, and its cell in a row.
type Column<T> = (&'static str, fn(&T) -> Cell);

fn header<T>(columns: &[Column<T>]) -> String {
    table::header(&columns.iter().map(|(name, _)| *name).collect::<Vec<_>>())
}

fn line<T>(columns: &[Column<T>], row: &T) -> String {
    table::row(columns.iter().map(|(_, cell)| cell(row)))
}
