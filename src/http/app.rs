//! What every handler can reach.

use super::relay::Relay;
use crate::{run::Service, store::Reader};

#[derive(Clone)]
pub struct App {
    pub service: Service,
    pub token_required: bool,
    pub relay: Relay,
}

impl App {
    pub fn reader(&self) -> &Reader {
        self.service.reader()
    }
}
