//! The tables `engine_setups` and `engine_builds`, and an engine in the column `player`.

use std::sync::Arc;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{JobId, Reader, StoreError, Write};
use crate::arena::{Agent, Build, EngineSpec, Setup};

/// A setup may hold thousands of names and a template, so it is stored once, under this id.
fn id_and_json(setup: &Setup) -> Option<(String, String)> {
    let json = (*setup != Setup::default()).then(|| json!(setup).to_string())?;
    Some((hex::encode(Sha256::digest(&json)), json))
}

pub(super) fn encode_engine(engine: &EngineSpec) -> String {
    let mut json = json!(EngineSpec {
        setup: Arc::default(),
        ..engine.clone()
    });
    if let Some((id, _)) = id_and_json(&engine.setup) {
        json["setup_id"] = id.into();
    }
    json!({"engine": json}).to_string()
}

impl Reader {
    /// Gives an engine that was read from `player` the setup which that column names.
    pub(super) async fn with_setup(
        &self,
        mut engine: Arc<EngineSpec>,
        player: &str,
    ) -> Result<Arc<EngineSpec>, StoreError> {
        let player: Value = serde_json::from_str(player).unwrap_or_default();
        if let Some(id) = player["engine"]["setup_id"].as_str() {
            let query = sqlx::query_scalar("SELECT setup FROM engine_setups WHERE id = ? LIMIT 1");
            let json: Option<String> = query.bind(id).fetch_optional(&self.pool).await?;
            let setup = json.and_then(|json| serde_json::from_str(&json).ok());
            let setup = setup.ok_or(StoreError::Unreadable("an engine's setup"))?;
            Arc::make_mut(&mut engine).setup = setup;
        }
        Ok(engine)
    }

    pub async fn engine_build(
        &self,
        job: impl Into<JobId>,
        key: &str,
    ) -> Result<Option<Build>, StoreError> {
        let job = job.into();
        let query = sqlx::query_scalar(
            "SELECT build FROM engine_builds WHERE job_kind = ? AND job_id = ? AND engine = ?",
        );
        let query = query.bind(job.kind()).bind(job.number()).bind(key);
        let json: Option<String> = query.fetch_optional(&self.pool).await?;
        let build = json.as_deref().map(serde_json::from_str).transpose();
        build.map_err(|_| StoreError::Unreadable("an engine's build"))
    }
}

impl Write {
    pub(super) async fn add_setups_of(
        &mut self,
        job: JobId,
        agents: &[&Agent],
    ) -> Result<(), StoreError> {
        let engines = agents.iter().filter_map(|agent| agent.engine());
        let mut setups: Vec<_> = engines.map(|engine| engine.setup.clone()).collect();
        setups.dedup();
        for setup in setups {
            if let Some((id, json)) = id_and_json(&setup) {
                let query = sqlx::query("INSERT OR IGNORE INTO engine_setups VALUES (?, ?, ?, ?)");
                let query = query.bind(job.kind()).bind(job.number());
                query.bind(id).bind(json).execute(&mut *self.tx).await?;
            }
        }
        Ok(())
    }

    /// It takes the place of any build that the job had for this key.
    pub async fn add_engine_build(
        &mut self,
        job: JobId,
        key: &str,
        build: &Build,
    ) -> Result<(), StoreError> {
        sqlx::query("REPLACE INTO engine_builds VALUES (?, ?, ?, ?)")
            .bind(job.kind())
            .bind(job.number())
            .bind(key)
            .bind(json!(build).to_string())
            .execute(&mut *self.tx)
            .await?;
        Ok(())
    }
}
