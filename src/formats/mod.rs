//! Files in and out: weights, game records, books and tables.
//!
//! The public part reads weights in any of the formats: see [`load`].

pub(crate) mod atomic;
pub(crate) mod book;
pub(crate) mod lines;
pub(crate) mod table;
pub(crate) mod text;
