//! The commands that make a run.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Control, ServiceError};
use crate::{
    openings::BookSource,
    run::{
        ConfigError, EventKind, RunConfig,
        config::{Plan, PlayerSource},
        lineup::Lineup,
    },
    search,
    store::{JobKind, LogKind, NewIndividual, NewRun, Role, RunId},
};

/// How a clone differs from the run that it copies.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Duplicate {
    pub name: Option<String>,
    /// With the same seed, a clone plays the same games.
    pub seed: Option<u64>,
}

impl Control {
    pub async fn create(
        &mut self,
        plan: Plan,
        lineup: Lineup,
        from_tune: bool,
    ) -> Result<RunId, ServiceError> {
        self.check_room(JobKind::Run).await?;
        let is_timed_model = |individual: &NewIndividual| {
            individual.agent.model().is_some() && !individual.player(plan.proof_search).is_pure()
        };
        let is_timed = plan.searches().iter().any(|search| search.limit.is_timed())
            || lineup.individuals.iter().any(is_timed_model);
        if is_timed && plan.subject.engines().is_empty() {
            self.check_local_workers()?;
        }

        let mut write = self.context.store.write().await?;
        let run = NewRun {
            name: &plan.name,
            config: plan.to_json(),
            game_type: plan.game_type,
            features: plan.features.clone(),
            from_tune,
            signature: search::signature(),
            book: lineup.book.as_ref(),
            is_unprepared: lineup.is_unprepared,
        };
        let run = write.add_run(run).await?;
        let individuals = write.add_individuals(run, 0, lineup.individuals).await?;
        if let Some(first) = individuals
            .iter()
            .find(|individual| individual.role == Role::Start)
        {
            write.crown(first).await?;
        }
        // The settings go out with every listing, so they should not carry whole files.
        // `tune` has to find them again as they were given.
        if !from_tune {
            let mut config = RunConfig::clone(&plan);
            let sources = config.start.iter_mut().chain(&mut config.proof.yardsticks);
            let uploads = sources.filter(|source| matches!(source, PlayerSource::Upload { .. }));
            for (source, index) in uploads.zip(lineup.uploads) {
                let (id, settings) = (individuals[index].id, source.spec().ok());
                let settings = settings.as_ref().map_or("", |spec| spec.settings());
                *source = PlayerSource::Name(format!("individual:{id}{settings}"));
            }
            if let Some(book) = &mut config.openings.book {
                *book = BookSource::Path(book.name().to_owned());
            }
            write
                .set_run_config(run, &plan.name, &config.to_json())
                .await?;
        }
        write.log(run, LogKind::State, "started").await?;
        for warning in &lineup.warnings {
            tracing::warn!(%run, "{warning}");
            write.log(run, LogKind::Warning, warning).await?;
        }
        write.commit().await?;
        tracing::info!(%run, name = plan.name, "started");
        let job = self.job(run.into()).await?;
        self.conclude(&job, EventKind::State, Ok(run)).await
    }

    pub async fn duplicate(&mut self, run: RunId, with: Duplicate) -> Result<RunId, ServiceError> {
        let run = self.run(run).await?;
        let mut config = run.settings()?;
        config.name = with.name.unwrap_or(config.name);
        config.seed = with.seed.unwrap_or(config.seed);
        let lineup = Lineup::copy(&run, self.reader()).await?;
        // The clone is a client's, whoever began the original.
        for engine in lineup
            .individuals
            .iter()
            .filter_map(|individual| individual.agent.engine())
        {
            let allowed = self.context.access.engines().check(engine);
            allowed.map_err(|why| ConfigError::new("", why))?;
        }
        self.create(Plan::new(config)?, lineup, false).await
    }
}
