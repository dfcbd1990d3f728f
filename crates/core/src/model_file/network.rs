//! The `network` object of a weights file. `docs/networks.md` has the format.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use super::ModelFileError;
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

    pub fn decode(&self) -> Result<Network, ModelFileError> {
        let bytes = BASE64_STANDARD.decode(&self.data);
        let bytes = bytes.map_err(|error| ModelFileError::Base64(error.to_string()))?;
        if NetworkId::of(&bytes) != self.sha256 {
            return Err(ModelFileError::Damaged);
        }
        Network::from_bytes(&bytes).map_err(ModelFileError::Network)
    }
}
