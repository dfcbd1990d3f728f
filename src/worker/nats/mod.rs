//! Workers on other machines, through NATS JetStream.
//!
//! The [`server`] publishes parcels of pairs to a work queue, and each [`remote`] worker
//! pulls one for every free thread. A worker that lists engines asks the server for each parcel
//! instead. Both only connect outwards. The broker holds nothing that the server cannot publish again.

mod broker;
mod options;
mod protocol;
mod remote;
mod server;

pub use broker::Broker;
pub use options::Options;
pub use remote::work;
pub use server::serve;
