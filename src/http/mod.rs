//! The API, its event streams and the dashboard.
//!
//! Handlers read through [`store::Reader`](crate::store::Reader) and write through
//! [`run::Service`](crate::run::Service). They hold no state of their own.

mod app;
mod book_sizes;
mod connections;
mod dashboard;
mod download;
mod error;
mod extract;
mod guard;
mod listing;
mod relay;
mod routes;
mod searches;
mod server;
pub mod sheets;

/// The bodies of the replies that the command line reads.
pub mod replies {
    pub use crate::http::routes::{Champion, Match, Run, Worker};
}

use app::App;
pub use extract::MAX_BODY_BYTES;
pub use guard::token_from_environment;
pub use server::{Options, Server};
