//! The HTTP API, and the commands that stand on it, against the real binary.

mod analysis;
mod commands;
mod disk;
mod downloads;
mod events;
mod exports;
mod games;
mod guard;
mod large;
mod limits;
mod matches;
mod results;
mod runs;
mod server;
mod stopping;
#[path = "../support/mod.rs"]
mod support;
mod telling;
mod worth;
