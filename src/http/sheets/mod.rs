//! Whole lists as files, for downloads and for `hivetune export`.
//!
//! A sheet is read a page at a time, so that memory does not grow with a run and no read
//! transaction stays open behind a slow client.

mod games;
mod sheet;
mod tables;

pub use games::{GamesFormat, games};
pub use sheet::Sheet;
pub use tables::{Span, generations, openings, standings};
