//! The tables `engine_setups` and `engine_builds`, and an engine in the column `player`.

use std::sync::Arc;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Reader, RunId, StoreError, Write};
use crate::arena::{Brain, Build, EngineSpec, Setup};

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

    pub async fn engine_build(&self, owner: RunId, key: &str) -> Result<Option<Build>, StoreError> {
        // A database that no server of this version has opened yet lacks the table.
        let has_table = "SELECT count(*) FROM sqlite_schema WHERE name = 'engine_builds'";
        if !sqlx::query_scalar::<_, bool>(has_table)
            .fetch_one(&self.pool)
            .await?
        {
            return Ok(None);
        }
        let query = sqlx::query_as(
            "SELECT hash, engine_id FROM engine_builds WHERE run_id = ? AND engine = ?",
        );
        let row = query
            .bind(owner)
            .bind(key)
            .fetch_optional(&self.pool)
            .await?;
        Ok(row.map(|(hash, id)| Build { hash, id }))
    }
}

impl Write {
    pub(super) async fn add_setups_of(
        &mut self,
        owner: RunId,
        brains: Vec<&Brain>,
    ) -> Result<(), StoreError> {
        let engines = brains.into_iter().filter_map(Brain::engine);
        let mut setups = Vec::from_iter(engines.map(|engine| engine.setup.clone()));
        setups.dedup();
        for setup in setups {
            if let Some((id, json)) = id_and_json(&setup) {
                let query = sqlx::query("INSERT OR IGNORE INTO engine_setups VALUES (?, ?, ?)");
                let query = query.bind(owner).bind(id).bind(json);
                query.execute(&mut *self.tx).await?;
            }
        }
        Ok(())
    }

    pub async fn add_engine_build(
        &mut self,
        owner: RunId,
        key: &str,
        build: &Build,
    ) -> Result<(), StoreError> {
        let query = sqlx::query("INSERT INTO engine_builds VALUES (?, ?, ?, ?)");
        let query = query
            .bind(owner)
            .bind(key)
            .bind(&build.hash)
            .bind(&build.id);
        query.execute(&mut *self.tx).await?;
        Ok(())
    }
}
