//! What every handler can reach.

use super::{book_sizes::BookSizes, relay::Relay, searches::Searches};
use crate::{run::Service, store::Reader};

#[derive(Clone)]
pub struct App {
    pub service: Service,
    pub token_required: bool,
    pub relay: Relay,
    pub searches: Searches,
    pub book_sizes: BookSizes,
}

impl App {
    pub fn reader(&self) -> &Reader {
        self.service.reader()
    }
}
