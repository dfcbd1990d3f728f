//! The `network` object of a weights file. `docs/networks.md` has the format.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use super::Problem;
use crate::eval::{Network, NetworkId};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Encoded {
    sha256: NetworkId,
    data: String,
}

impl Encoded {
    pub fn of(network: &Network) -> Self {
        Self {
            sha256: network.id(),
            data: BASE64_STANDARD.encode(network.to_bytes()),
        }
    }

    pub fn decode(&self) -> Result<Network, Problem> {
        let bytes = BASE64_STANDARD.decode(&self.data);
        let bytes = bytes.map_err(|error| format!("network.data is not base 64: {error}"))?;
        if NetworkId::of(&bytes) != self.sha256 {
            return Err("network.data is damaged: its SHA-256 is not network.sha256".to_owned());
        }
        Network::from_bytes(&bytes).map_err(|error| format!("network.data: {error}"))
    }
}
