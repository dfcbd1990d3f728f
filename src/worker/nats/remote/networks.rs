//! The networks that a worker has fetched from the server.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Context, ensure};
use async_nats::Client;
use tokio::sync::Mutex;

use crate::arena::{Pair, Player};
use crate::eval::{ModelRef, Network, NetworkId};
use crate::worker::nats::protocol::{self, NetworkRequest};

/// Enough for the populations and halls of fame of several runs.
const KEPT: usize = 128;

pub struct Networks {
    client: Client,
    subject: String,
    /// The one that was used last comes first. The lock is held during a fetch, so that many
    /// threads that need one network fetch it once.
    known: Mutex<VecDeque<Arc<Network>>>,
}

impl Networks {
    pub fn new(client: Client, subject: String) -> Self {
        Self {
            client,
            subject,
            known: Mutex::default(),
        }
    }

    pub async fn complete(&self, pair: Pair<ModelRef>) -> anyhow::Result<Pair> {
        let [a, b] = &pair.players;
        Ok(pair.with_players([self.player(a).await?, self.player(b).await?]))
    }

    async fn player(&self, player: &Player<ModelRef>) -> anyhow::Result<Player> {
        let network = match player.agent.model().and_then(|model| model.network) {
            Some(id) => Some(self.get(id).await?),
            None => None,
        };
        Ok(player.map(|model| Arc::new(model.with_network(network))))
    }

    async fn get(&self, id: NetworkId) -> anyhow::Result<Arc<Network>> {
        let mut known = self.known.lock().await;
        let place = known.iter().position(|network| network.id() == id);
        let network = match place.and_then(|place| known.remove(place)) {
            Some(network) => network,
            None => Arc::new(
                self.fetch(id)
                    .await
                    .with_context(|| format!("network {id}"))?,
            ),
        };
        known.push_front(network.clone());
        known.truncate(KEPT);
        Ok(network)
    }

    async fn fetch(&self, id: NetworkId) -> anyhow::Result<Network> {
        let mut bytes = Vec::new();
        while bytes.len() <= Network::MOST_BYTES {
            let offset = bytes.len();
            let request = protocol::encode(&NetworkRequest { id, offset });
            let piece = self
                .client
                .request(self.subject.clone(), request.into())
                .await?;
            if piece.payload.is_empty() {
                break;
            }
            bytes.extend(piece.payload);
        }
        ensure!(
            NetworkId::of(&bytes) == id,
            "the server did not send it whole"
        );
        tracing::debug!("fetched network {id}");
        Ok(Network::from_bytes(&bytes)?)
    }
}
