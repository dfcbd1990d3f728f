//! Who plays a pair.

pub mod nats;
