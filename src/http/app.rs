//! What every handler can reach.

use super::{relay::Relay, searches::Searches};
use crate::{run::Service, store::Reader};

#[derive(Clone)]
pub struct App {
    pub service: Service,
    pub token_required: bool,
    pub relay: Relay,
    pub searches: Searches,
}

impl App {
    pub fn reader(&self) -> &Reader {
        self.service.reader()
    }
}
