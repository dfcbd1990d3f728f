//! The record, in SQLite.

pub mod query;
