//! The `feature_files` table. Each run and match has its own copy of the files that its players
//! use, as it has of their networks.

use std::collections::BTreeSet;

use super::{JobId, Reader, StoreError, Write, codec};
use crate::{
    arena::Agent,
    eval::{FeatureFile, FeatureSet, Weights},
};

/// So many compiled files are kept, which spares a list of individuals a compilation for each.
const FILES_KEPT: usize = 16;

impl Reader {
    pub(super) async fn load_weights(&self, bytes: &[u8]) -> Result<Weights, StoreError> {
        let file = match codec::feature_file_of(bytes) {
            Some(id) => Some(self.load_feature_file(id).await?),
            None => None,
        };
        codec::decode_weights(bytes, file)
    }

    async fn load_feature_file(&self, id: &str) -> Result<FeatureFile, StoreError> {
        if let Some(file) = self.feature_files.lock().get(id) {
            return Ok(file.clone());
        }
        let query = sqlx::query_scalar("SELECT definition FROM feature_files WHERE id = ? LIMIT 1");
        let definition: Option<String> = query.bind(id).fetch_optional(&self.pool).await?;
        let file = definition.and_then(|text| FeatureFile::parse(&text).ok());
        let file = file.filter(|file| file.id() == id);
        let file = file.ok_or(StoreError::Unreadable("a feature file"))?;
        let mut kept = self.feature_files.lock();
        if kept.len() == FILES_KEPT {
            kept.clear();
        }
        kept.insert(id.to_owned(), file.clone());
        Ok(file)
    }
}

impl Write {
    pub(super) async fn add_feature_files_of(
        &mut self,
        job: JobId,
        agents: &[&Agent],
    ) -> Result<(), StoreError> {
        let models = agents.iter().filter_map(|agent| agent.model());
        let files = models.filter_map(|model| model.weights.set().file().cloned());
        for file in files.collect::<BTreeSet<_>>() {
            sqlx::query("INSERT OR IGNORE INTO feature_files VALUES (?, ?, ?, ?)")
                .bind(job.kind())
                .bind(job.number())
                .bind(file.id())
                .bind(String::from(FeatureSet::File(file.clone())))
                .execute(&mut *self.tx)
                .await?;
        }
        Ok(())
    }
}
