//! The columns `player`, `weights` and `network`, which hold what chooses a player's moves.

use serde::Deserialize;
use sqlx::{Row, sqlite::SqliteRow};

use super::{Reader, StoreError, codec, engines::encode_engine};
use crate::{
    arena::Agent,
    eval::{Margins, ModelRef},
};

/// A model has weights, and its margins in `player` unless they are the default. Any other
/// agent is JSON in `player`.
pub(super) struct AgentColumns {
    pub player: Option<String>,
    pub weights: Option<Vec<u8>>,
    pub network: Option<String>,
}

/// A run stores thousands, so they are listed in the order of [`Margins::TABLE`]. Version 0.3.0
/// named them.
#[derive(Deserialize)]
#[serde(untagged)]
enum StoredMargins {
    Listed(Vec<i32>),
    Named(Margins),
}

fn decode_margins(json: &str) -> Option<Margins> {
    match serde_json::from_str(json).ok()? {
        StoredMargins::Named(margins) => Some(margins),
        StoredMargins::Listed(values) => Margins::from_values(&values),
    }
}

impl From<&Agent> for AgentColumns {
    fn from(agent: &Agent) -> Self {
        match agent.to_ref() {
            Agent::Model(model) => Self {
                player: (!model.margins.is_default())
                    .then(|| serde_json::json!(model.margins.values()).to_string()),
                weights: Some(codec::encode_weights(&model.weights)),
                network: model.network.map(String::from),
            },
            Agent::Engine(engine) => Self {
                player: Some(encode_engine(&engine)),
                weights: None,
                network: None,
            },
            other => Self {
                player: Some(serde_json::json!(other).to_string()),
                weights: None,
                network: None,
            },
        }
    }
}

impl Reader {
    pub(super) async fn read_agent(&self, row: &SqliteRow) -> Result<Agent, StoreError> {
        let Some(weights) = row.try_get("weights")? else {
            let json: Option<&str> = row.try_get("player")?;
            let json = json.unwrap_or_default();
            return match serde_json::from_str::<Agent<ModelRef>>(json) {
                Ok(Agent::Random) => Ok(Agent::Random),
                Ok(Agent::Engine(spec)) => Ok(Agent::Engine(self.with_setup(spec, json).await?)),
                Ok(Agent::Model(_)) | Err(_) => Err(StoreError::Unreadable("a player")),
            };
        };
        let network: Option<&str> = row.try_get("network")?;
        let network = network.map(str::parse).transpose();
        let margins: Option<&str> = row.try_get("player")?;
        let margins = margins.map_or(Some(Margins::DEFAULT), decode_margins);
        let model = ModelRef {
            margins: margins.ok_or(StoreError::Unreadable("a player's margins"))?,
            weights: self.load_weights(weights).await?,
            network: network.map_err(|_| StoreError::Unreadable("a network's id"))?,
        };
        Ok(self.load_model(model).await?.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margins_are_read_by_name_and_from_a_list_that_lacks_the_later_ones() {
        let mut margins = Margins::DEFAULT;
        margins.change(Margins::TABLE[0].name, -1).unwrap();
        assert!(!margins.is_default());
        let values = margins.values();
        for stored in [
            serde_json::json!(margins),
            serde_json::json!(values),
            serde_json::json!(values[..1]),
        ] {
            assert_eq!(decode_margins(&stored.to_string()), Some(margins));
        }
        assert_eq!(decode_margins("[-1000000]"), None);
    }
}
