//! The `feature_files` table. Each run and match has its own copy of the files that its players
//! use, as it has of their networks.

use std::collections::BTreeSet;

use super::{Reader, RunId, StoreError, Write, codec};
use crate::{
    arena::Brain,
    eval::{FeatureFile, FeatureSet, Weights},
};

impl Reader {
    /// Decodes stored weights, after their feature file if this process has yet to read it.
    pub(super) async fn load_weights(&self, bytes: &[u8]) -> Result<Weights, StoreError> {
        if let Some(id) = codec::feature_file_of(bytes)
            && FeatureFile::known(id).is_none()
        {
            let query =
                sqlx::query_scalar("SELECT definition FROM feature_files WHERE id = ? LIMIT 1");
            let definition: Option<String> = query.bind(id).fetch_optional(&self.pool).await?;
            let file = definition.and_then(|text| FeatureFile::parse(&text).ok());
            file.ok_or(StoreError::Unreadable("a feature file"))?;
        }
        codec::decode_weights(bytes)
    }
}

impl Write {
    pub(super) async fn add_feature_files_of(
        &mut self,
        owner: RunId,
        brains: &[&Brain],
    ) -> Result<(), StoreError> {
        let models = brains.iter().filter_map(|brain| brain.model());
        for file in BTreeSet::from_iter(models.filter_map(|model| model.weights.set().file())) {
            sqlx::query(
                "INSERT OR IGNORE INTO feature_files (run_id, id, definition) VALUES (?, ?, ?)",
            )
            .bind(owner)
            .bind(file.id())
            .bind(String::from(FeatureSet::File(file)))
            .execute(&mut *self.tx)
            .await?;
        }
        Ok(())
    }
}
