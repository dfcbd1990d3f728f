//! A run's champions, and an individual as it is exported.

use std::path::Path;

use super::{ContestRow, Individual, IndividualId, Reader, RunId, StoreError, Write};
use crate::{
    formats::{Format, Provenance, Tuned, Values},
    hive::GameType,
};

impl Reader {
    /// An individual's largest finished proof against each yardstick, with that yardstick's
    /// name. `hand` comes first.
    pub async fn published_proofs(
        &self,
        individual: IndividualId,
    ) -> Result<Vec<(String, ContestRow)>, StoreError> {
        let mut proofs: Vec<ContestRow> = sqlx::query_as(
            "SELECT * FROM contests INDEXED BY contests_by_a
             WHERE a_id = ? AND kind IN ('proof', 'final') AND state = 'finished'
             ORDER BY b_id, games DESC, id DESC",
        )
        .bind(individual)
        .fetch_all(&self.pool)
        .await?;
        proofs.dedup_by_key(|proof| proof.b_id);
        let mut named = Vec::new();
        for proof in proofs {
            let name = sqlx::query_scalar("SELECT name FROM individuals WHERE id = ?");
            named.push((name.bind(proof.b_id).fetch_one(&self.pool).await?, proof));
        }
        Ok(named)
    }

    pub async fn champion(&self, run: RunId) -> Result<Option<Tuned>, StoreError> {
        match self.run_row(run).await? {
            Some(run) => self.exportable(run.champion_id).await,
            None => Ok(None),
        }
    }

    /// The individual of this data folder that the file at `path` holds for `game_type`, with no
    /// change. Such a file can be made again.
    pub async fn exported_to(
        &self,
        path: &Path,
        format: &Format,
        game_type: GameType,
    ) -> Result<Option<Tuned>, StoreError> {
        let Some(id) = format.individual_in(path, game_type) else {
            return Ok(None);
        };
        let tuned = self.exportable(IndividualId(id)).await?;
        Ok(tuned.filter(|tuned| tuned.is_in(format, path)))
    }

    /// `None` if there is no such individual, or nothing of it was tuned. The provenance has an
    /// Elo only if the individual has been proved: tournament ratings are inflated by luck.
    pub async fn exportable(&self, id: IndividualId) -> Result<Option<Tuned>, StoreError> {
        let Some((individual, game_type)) = self.load_individual(id).await? else {
            return Ok(None);
        };
        let (Some(run), Some(mut values)) =
            (self.run_row(individual.run).await?, individual.values())
        else {
            return Ok(None);
        };
        if let Some(engine) = individual.agent.engine() {
            let build = self.engine_build(run.id, &engine.key()).await?;
            values = Values::Options(engine.export(individual.own_search, build));
        }
        let config: serde_json::Value = serde_json::from_str(&run.config)
            .map_err(|_| StoreError::Unreadable("a run's settings"))?;
        let name = format!("{} {}", run.name, individual.name);
        let mut provenance = Provenance {
            run: Some(run.name),
            run_id: Some(run.id.0),
            seed: config["seed"].as_u64(),
            generation: Some(individual.generation),
            individual: Some(id.0),
            ladder: self.ladder(run.id).await?.place(id),
            ..Provenance::default()
        };
        if let Some((opponent, proof)) = self.published_proofs(id).await?.into_iter().next() {
            let estimate = proof.pairs().elo();
            provenance.opponent = Some(opponent);
            provenance.games = Some(proof.games);
            provenance.search = Some(proof.search);
            provenance.elo = Some(estimate.elo);
            provenance.elo_low = Some(estimate.low);
            provenance.elo_high = Some(estimate.high);
        }
        Ok(Some(Tuned {
            name,
            values,
            game_type,
            provenance,
        }))
    }
}

impl Write {
    /// Makes an individual its run's champion, from its own generation on. It takes the place
    /// of one that was crowned in the same generation.
    pub async fn crown(&mut self, champion: &Individual) -> Result<(), StoreError> {
        sqlx::query(
            "REPLACE INTO champions (run_id, generation, individual_id) VALUES (?1, ?2, ?3);
             UPDATE runs SET champion_id = ?3 WHERE id = ?1;
             UPDATE generations SET champion_id = ?3 WHERE run_id = ?1 AND generation >= ?2",
        )
        .bind(champion.run)
        .bind(champion.generation)
        .bind(champion.id)
        .execute(&mut *self.tx)
        .await?;
        Ok(())
    }
}
