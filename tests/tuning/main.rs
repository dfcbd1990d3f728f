//! `tune`, `serve` and `backup`, through the real binary and a real database.

#![cfg(unix)]

mod data;
mod evolution;
mod faults;
mod players;
mod rig;
#[path = "../support/mod.rs"]
mod support;
mod tune;
