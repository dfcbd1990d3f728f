//! `serve --nats` and `worker`, as real processes around a real `nats-server` on loopback.

#![cfg(unix)]

mod access;
mod brokers;
mod engines;
mod rig;
mod runs;
mod selfplay;
mod spy;
#[path = "../support/mod.rs"]
mod support;
mod trust;
