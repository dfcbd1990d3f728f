//! `tune`, `serve` and `backup`, through the real binary and a real database.

#![cfg(unix)]

mod control;
mod data;
mod engines;
mod evolution;
mod faults;
mod feature_files;
mod figures;
mod fit;
mod jobs;
mod margins;
mod matches;
mod networks;
mod outputs;
mod players;
mod progress;
mod released;
mod rig;
mod same_run;
mod selfplay;
#[path = "../support/mod.rs"]
mod support;
mod time_limit;
mod tune;
mod unattended;
