//! The `networks` table. Each run and match has its own copy of a network, so that deleting
//! one takes nothing from another.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use super::{JobId, Reader, StoreError, Write};
use crate::{
    arena::Agent,
    eval::{Model, ModelRef, Network, NetworkId},
};

impl Reader {
    pub async fn load_model(&self, model: ModelRef) -> Result<Model, StoreError> {
        let network = match model.network {
            Some(id) => Some(self.load_network(id).await?),
            None => None,
        };
        Ok(model.with_network(network))
    }

    async fn load_network(&self, id: NetworkId) -> Result<Arc<Network>, StoreError> {
        if let Some(network) = self.networks.lock().get(&id).and_then(Weak::upgrade) {
            return Ok(network);
        }
        let query = sqlx::query_scalar("SELECT network FROM networks WHERE id = ? LIMIT 1");
        let bytes: Option<Vec<u8>> = query
            .bind(id.to_string())
            .fetch_optional(&self.pool)
            .await?;
        let network = bytes.and_then(|bytes| Network::from_bytes(&bytes).ok());
        let network = network.filter(|network| network.id() == id);
        let network = Arc::new(network.ok_or(StoreError::Unreadable("a network"))?);
        let mut loaded = self.networks.lock();
        loaded.retain(|_, network| network.strong_count() > 0);
        loaded.insert(id, Arc::downgrade(&network));
        Ok(network)
    }
}

impl Write {
    /// Stores what players share: their networks, feature files and engines' setups.
    pub(super) async fn add_shared_parts_of(
        &mut self,
        job: JobId,
        agents: Vec<&Agent>,
    ) -> Result<(), StoreError> {
        self.add_feature_files_of(job, &agents).await?;
        self.add_setups_of(job, &agents).await?;
        let mut networks = BTreeMap::new();
        for model in agents.into_iter().filter_map(Agent::model) {
            networks.extend(
                model
                    .network
                    .as_deref()
                    .map(|network| (network.id(), network)),
            );
        }
        for network in networks.into_values() {
            self.add_network(job, network).await?;
        }
        Ok(())
    }

    /// Does nothing if the job has the network already.
    pub async fn add_network(
        &mut self,
        job: impl Into<JobId>,
        network: &Network,
    ) -> Result<(), StoreError> {
        let (job, id) = (job.into(), network.id().to_string());
        let query = sqlx::query_scalar(
            "SELECT count(*) FROM networks WHERE job_kind = ? AND job_id = ? AND id = ?",
        );
        let query = query.bind(job.kind()).bind(job.number()).bind(&id);
        let is_stored: bool = query.fetch_one(&mut *self.tx).await?;
        if !is_stored {
            sqlx::query("INSERT INTO networks VALUES (?, ?, ?, ?)")
                .bind(job.kind())
                .bind(job.number())
                .bind(id)
                .bind(network.to_bytes())
                .execute(&mut *self.tx)
                .await?;
        }
        Ok(())
    }
}
