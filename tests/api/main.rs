//! The HTTP API, and the commands that stand on it, against the real binary.

mod commands;
mod events;
mod exports;
mod games;
mod guard;
mod matches;
mod results;
mod runs;
mod server;
#[path = "../support/mod.rs"]
mod support;
mod worth;
