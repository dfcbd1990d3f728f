//! The `individuals` table.

use std::sync::Arc;

use sqlx::{Row, sqlite::SqliteRow};

use super::{IndividualId, Reader, Role, RunId, StoreError, Write, agents::AgentColumns};
use crate::{
    arena::{Agent, OwnSearch, Player, Search},
    eval::Model,
    formats::Values,
    hive::GameType,
};

#[derive(Clone)]
pub struct NewIndividual {
    pub role: Role,
    pub origin: Option<&'static str>,
    pub name: String,
    pub parents: Vec<IndividualId>,
    pub agent: Agent,
    pub own_search: OwnSearch,
}

#[derive(Clone)]
pub struct Individual {
    pub id: IndividualId,
    pub run: RunId,
    pub generation: u32,
    pub role: Role,
    pub name: String,
    pub agent: Agent,
    pub own_search: OwnSearch,
}

impl NewIndividual {
    /// As it plays in a contest whose search is `shared`.
    pub fn player(&self, shared: Search) -> Player {
        Player {
            name: self.name.as_str().into(),
            agent: self.agent.clone(),
            search: self.own_search.or(shared),
        }
    }
}

impl Individual {
    /// As it plays in a contest whose search is `shared`.
    pub fn player(&self, shared: Search) -> Player {
        Player {
            name: self.name.as_str().into(),
            agent: self.agent.clone(),
            search: self.own_search.or(shared),
        }
    }

    /// Its model, or its options if it is an engine that the run tunes.
    pub fn values(&self) -> Option<Values> {
        match &self.agent {
            Agent::Model(model) => Some(Values::Model(Model::clone(model))),
            Agent::Engine(spec) if self.role != Role::Yardstick => {
                Some(Values::Options(spec.export(self.own_search, None)))
            }
            Agent::Engine(_) | Agent::Random => None,
        }
    }
}

fn read_own_search(row: &SqliteRow) -> Result<OwnSearch, StoreError> {
    let Some(json) = row.try_get("search")? else {
        return Ok(OwnSearch::default());
    };
    serde_json::from_str(json).map_err(|_| StoreError::Unreadable("a player's search"))
}

impl Reader {
    async fn read_individual(&self, row: &SqliteRow) -> Result<Individual, StoreError> {
        Ok(Individual {
            id: row.try_get("id")?,
            run: row.try_get("run_id")?,
            generation: row.try_get("generation")?,
            role: row.try_get("role")?,
            name: row.try_get("name")?,
            agent: self.read_agent(row).await?,
            own_search: read_own_search(row)?,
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
        Ok(found.and_then(|(individual, _)| individual.agent.model().cloned()))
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
        let agents = individuals.iter().map(|individual| &individual.agent);
        self.add_shared_parts_of(run.into(), agents.collect())
            .await?;
        let table = "individuals (run_id, generation, role, origin, name, parents, player, \
                     weights, network, search)";
        let last_id = self.insert(table, "", &individuals, |mut row, individual| {
            let agent = AgentColumns::from(&individual.agent);
            let own_search =
                Some(individual.own_search).filter(|search| *search != OwnSearch::default());
            row.push_bind(run)
                .push_bind(generation)
                .push_bind(individual.role)
                .push_bind(individual.origin)
                .push_bind(&individual.name)
                .push_bind(serde_json::json!(individual.parents).to_string())
                .push_bind(agent.player)
                .push_bind(agent.weights)
                .push_bind(agent.network)
                .push_bind(own_search.map(|search| serde_json::json!(search).to_string()));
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
                agent: individual.agent,
                own_search: individual.own_search,
            })
            .collect())
    }
}
