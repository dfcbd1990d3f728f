//! The `individuals` table.

use std::{collections::BTreeMap, sync::Arc};

use sqlx::{Row, sqlite::SqliteRow};

use super::{IndividualId, Reader, Role, RunId, StoreError, Write, codec};
use crate::{
    arena::Player,
    eval::{Model, ModelRef},
    formats::{OptionValues, Values},
    hive::GameType,
};

#[derive(Clone)]
pub struct NewIndividual {
    pub role: Role,
    pub origin: Option<&'static str>,
    pub name: String,
    pub parents: Vec<IndividualId>,
    pub player: Player,
}

#[derive(Clone)]
pub struct Individual {
    pub id: IndividualId,
    pub run: RunId,
    pub generation: u32,
    pub role: Role,
    pub name: String,
    pub player: Player,
}

impl Individual {
    /// Its model, or its options if it is an engine that the run tunes.
    pub fn values(&self) -> Option<Values> {
        match &self.player {
            Player::Model(model) => Some(Values::Model(Model::clone(model))),
            Player::Engine(spec) if self.role != Role::Yardstick => {
                Some(Values::Options(OptionValues {
                    player: format!("uhp:{spec}"),
                    values: spec.options.clone(),
                }))
            }
            Player::Engine(_) | Player::Random => None,
        }
    }
}

impl Reader {
    async fn read_individual(&self, row: &SqliteRow) -> Result<Individual, StoreError> {
        let player = match row.try_get::<Option<&[u8]>, _>("weights")? {
            Some(bytes) => {
                // A database that no server of this version has opened yet lacks the column.
                let network = match row.try_get::<Option<&str>, _>("network") {
                    Err(sqlx::Error::ColumnNotFound(_)) => None,
                    found => found?,
                };
                let network = network.map(str::parse).transpose();
                let model = ModelRef {
                    weights: codec::decode_weights(bytes)?,
                    network: network.map_err(|_| StoreError::Unreadable("a network's id"))?,
                };
                self.load_model(model).await?.into()
            }
            None => match serde_json::from_str::<Player<ModelRef>>(row.try_get("player")?) {
                Ok(Player::Random) => Player::Random,
                Ok(Player::Engine(spec)) => Player::Engine(spec),
                Ok(Player::Model(_)) | Err(_) => return Err(StoreError::Unreadable("a player")),
            },
        };
        Ok(Individual {
            id: row.try_get("id")?,
            run: row.try_get("run_id")?,
            generation: row.try_get("generation")?,
            role: row.try_get("role")?,
            name: row.try_get("name")?,
            player,
        })
    }

    async fn read_individuals(&self, rows: &[SqliteRow]) -> Result<Vec<Individual>, StoreError> {
        let mut individuals = Vec::new();
        for row in rows {
            individuals.push(self.read_individual(row).await?);
        }
        Ok(individuals)
    }

    /// `None` also for a player that has no model.
    pub async fn model(&self, id: IndividualId) -> Result<Option<Arc<Model>>, StoreError> {
        let found = self.load_individual(id).await?;
        Ok(found.and_then(|(individual, _)| individual.player.model().cloned()))
    }

    /// An individual, with the game type of its run.
    pub async fn load_individual(
        &self,
        id: IndividualId,
    ) -> Result<Option<(Individual, GameType)>, StoreError> {
        let query = sqlx::query(
            "SELECT individuals.*, runs.game_type FROM individuals
             JOIN runs ON runs.id = run_id WHERE individuals.id = ?",
        );
        let Some(row) = query.bind(id).fetch_optional(&self.pool).await? else {
            return Ok(None);
        };
        let game_type = row.try_get::<&str, _>("game_type")?.parse();
        let game_type = game_type.map_err(|_| StoreError::Unreadable("a game type"))?;
        Ok(Some((self.read_individual(&row).await?, game_type)))
    }

    /// In the order in which they were added.
    pub async fn load_generation(
        &self,
        run: RunId,
        generation: u32,
    ) -> Result<Vec<Individual>, StoreError> {
        let rows = sqlx::query(
            "SELECT * FROM individuals WHERE run_id = ? AND generation = ? ORDER BY id",
        )
        .bind(run)
        .bind(generation)
        .fetch_all(&self.pool)
        .await?;
        self.read_individuals(&rows).await
    }

    /// The members of a rated generation, best first.
    pub async fn ranked_members(
        &self,
        run: RunId,
        generation: u32,
    ) -> Result<Vec<Individual>, StoreError> {
        let rows = sqlx::query(
            "SELECT individuals.* FROM ratings JOIN individuals ON id = individual_id
             WHERE ratings.run_id = ? AND ratings.generation = ? AND rank NOTNULL ORDER BY rank",
        )
        .bind(run)
        .bind(generation)
        .fetch_all(&self.pool)
        .await?;
        self.read_individuals(&rows).await
    }
}

impl Write {
    pub async fn add_individuals(
        &mut self,
        run: RunId,
        generation: u32,
        individuals: Vec<NewIndividual>,
    ) -> Result<Vec<Individual>, StoreError> {
        let models = individuals.iter().filter_map(|it| it.player.model());
        let networks = models.filter_map(|model| model.network.as_deref());
        for network in BTreeMap::from_iter(networks.map(|it| (it.id(), it))).into_values() {
            self.add_network(run, network).await?;
        }
        let table = "individuals (run_id, generation, role, origin, name, parents, player, weights, network)";
        let last_id = self.insert(table, "", &individuals, |mut row, individual| {
            let (player, weights, network) = match individual.player.to_ref() {
                Player::Model(model) => (
                    None,
                    Some(codec::encode_weights(&model.weights)),
                    model.network,
                ),
                other => (Some(serde_json::json!(other).to_string()), None, None),
            };
            row.push_bind(run)
                .push_bind(generation)
                .push_bind(individual.role)
                .push_bind(individual.origin)
                .push_bind(&individual.name)
                .push_bind(serde_json::json!(individual.parents).to_string())
                .push_bind(player)
                .push_bind(weights)
                .push_bind(network.map(String::from));
        });
        // There is one writer, so the new ids follow each other.
        let first_id = last_id.await? + 1 - individuals.len() as i64;
        let added = individuals.into_iter().zip(first_id..);
        Ok(added
            .map(|(individual, id)| Individual {
                id: IndividualId(id),
                run,
                generation,
                role: individual.role,
                name: individual.name,
                player: individual.player,
            })
            .collect())
    }
}
