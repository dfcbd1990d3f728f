//! The networks of the pairs that have been sent out, which workers ask for piece by piece.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use crate::arena::Pair;
use crate::eval::{Network, NetworkId};
use crate::worker::nats::protocol::NetworkRequest;

#[derive(Default)]
pub struct Networks(HashMap<NetworkId, Weak<Network>>);

impl Networks {
    /// Offers the pair's networks for as long as anything on the server uses them.
    pub fn offer(&mut self, pair: &Pair) {
        let models = pair
            .players
            .iter()
            .filter_map(|player| player.agent.model());
        for network in models.filter_map(|model| model.network.as_ref()) {
            if self
                .0
                .insert(network.id(), Arc::downgrade(network))
                .is_none()
            {
                self.0.retain(|_, network| network.strong_count() > 0);
            }
        }
    }

    /// At most `most` of the bytes asked for. There are none past the end, or if the network
    /// is used no more.
    pub fn piece(&self, request: &NetworkRequest, most: usize) -> Vec<u8> {
        let network = self.0.get(&request.id).and_then(Weak::upgrade);
        let bytes = network
            .map(|network| network.to_bytes())
            .unwrap_or_default();
        let rest = bytes.get(request.offset..).unwrap_or_default();
        rest[..rest.len().min(most)].to_vec()
    }
}
