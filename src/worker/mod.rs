//! Who plays a pair: this machine's threads, or workers reached through NATS.
//!
//! Each run or match has a [`Lane`] in the one [`Pool`], and places an [`Order`] there for each
//! of its contests. Local threads and remote workers take the pairs in the turns that the
//! [`scheduler`] gives. It lives here rather than in `run` because a worker asks it for every job.

mod job;
mod lane;
mod local;
pub mod nats;
mod pool;
mod queue;
mod reservation;
pub mod scheduler;
mod signature;
mod slowdown;
mod status;

pub use job::{Job, JobKey, panic_message, play};
pub use lane::{Lane, Order};
pub use pool::{Pool, Priority};
pub use queue::Urgency;
pub use reservation::{Reservation, Seats};
pub use signature::signature;
pub use status::{PoolStats, Speed, WorkerState, WorkerStatus};
