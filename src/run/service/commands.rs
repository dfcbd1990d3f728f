//! What each command does.
//!
//! A command that changes a run's state halts the run first, since the run could be
//! finishing by itself, then writes, and then starts whatever the store says is running.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Control, ServiceError};
use crate::{
    arena::Limit,
    run::{
        ConfigError, EventKind, MatchConfig, RunConfig, StopConfig,
        cast::Cast,
        config::{Plan, PlayerSource},
        session::NEEDS_LOCAL_WORKERS,
        supervisor::Task,
    },
    search,
    store::{
        ContestId, ContestKind, LogKind, NewContest, NewRun, Role, RunId,
        RunState::{self, Failed, Finished, Paused, Running, Stopped},
    },
};

const MAX_OPEN_RUNS: usize = 100;
const MAX_RUNNING_MATCHES: usize = 20;

/// The settings that can be changed after a run has begun. What is left out stays.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Change {
    pub name: Option<String>,
    #[schema(minimum = 1, maximum = 1000)]
    pub share: Option<u32>,
    /// The new total. A finished run goes on if that is more than it has had.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub generations: Option<u32>,
    /// Lifts the limit on generations.
    pub without_generations: bool,
    /// Replaces the whole table.
    pub stop: Option<StopConfig>,
    /// Older moves are dropped a few generations at a time, as the run goes on.
    pub keep_moves: Option<u32>,
}

/// How a clone differs from the run that it copies.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Duplicate {
    pub name: Option<String>,
    /// With the same seed, a clone plays the same games.
    pub seed: Option<u64>,
}

impl Control {
    pub async fn check_room_for_a_run(&self) -> Result<(), ServiceError> {
        let open = self.reader().runs_in_state(Running).await?.len()
            + self.reader().runs_in_state(Paused).await?.len();
        if open < MAX_OPEN_RUNS {
            return Ok(());
        }
        Err(ServiceError::TooMany(format!(
            "{MAX_OPEN_RUNS} runs are running or paused, which is the limit; stop or delete one"
        )))
    }

    pub async fn create(
        &mut self,
        plan: Plan,
        cast: Cast,
        from_tune: bool,
    ) -> Result<RunId, ServiceError> {
        self.check_room_for_a_run().await?;
        let searches = [
            plan.selection_search,
            plan.challenge_search,
            plan.proof_search,
        ];
        let is_local = searches.iter().any(|it| matches!(it.limit, Limit::Time(_)))
            || cast.individuals.iter().any(|it| it.player.is_engine());
        if is_local && self.context.pool.stats().threads == 0 {
            return Err(ConfigError::new("", NEEDS_LOCAL_WORKERS).into());
        }

        let mut write = self.context.store.write().await?;
        let run = NewRun {
            name: &plan.name,
            config: plan.to_json(),
            game_type: plan.game_type,
            features: plan.features,
            from_tune,
            signature: search::signature(),
            book: cast.book.as_ref(),
        };
        let run = write.add_run(run).await?;
        let individuals = write.add_individuals(run, 0, cast.individuals).await?;
        if let Some(first) = individuals.iter().find(|it| it.role == Role::Start) {
            write.crown(first).await?;
        }
        // The settings go out with every listing, so they should not carry whole files.
        // `tune` has to find them again as they were given.
        if !from_tune {
            let mut config = RunConfig::clone(&plan);
            let sources = config.start.iter_mut().chain(&mut config.proof.yardsticks);
            let uploads = sources.filter(|it| matches!(it, PlayerSource::Upload { .. }));
            for (source, index) in uploads.zip(cast.uploads) {
                *source = PlayerSource::Name(format!("individual:{}", individuals[index].id));
            }
            write
                .set_run_config(run, &plan.name, &config.to_json())
                .await?;
        }
        write.log(run, LogKind::State, "started").await?;
        for warning in &cast.warnings {
            tracing::warn!(%run, "{warning}");
            write.log(run, LogKind::Warning, warning).await?;
        }
        write.commit().await?;
        tracing::info!(%run, name = plan.name, "started");
        self.conclude(run, EventKind::State, Ok(run)).await
    }

    pub async fn duplicate(&mut self, run: RunId, with: Duplicate) -> Result<RunId, ServiceError> {
        let mut config = self.run(run).await?.settings()?;
        config.name = with.name.unwrap_or(config.name);
        config.seed = with.seed.unwrap_or(config.seed);
        let cast = Cast::copy(run, self.reader()).await?;
        self.create(Plan::new(config)?, cast, false).await
    }

    pub async fn pause(&mut self, run: RunId) -> Result<(), ServiceError> {
        self.shift(run, &[Running], Paused, "paused").await
    }

    pub async fn stop(&mut self, run: RunId) -> Result<(), ServiceError> {
        self.shift(run, &[Running, Paused, Failed], Stopped, "stopped")
            .await
    }

    pub async fn resume(&mut self, run: RunId) -> Result<(), ServiceError> {
        if matches!(self.run(run).await?.state, Stopped | Failed) {
            self.check_room_for_a_run().await?;
        }
        self.shift(run, &[Paused, Stopped, Failed], Running, "resumed")
            .await
    }

    async fn shift(
        &mut self,
        run: RunId,
        from: &[RunState],
        to: RunState,
        verb: &str,
    ) -> Result<(), ServiceError> {
        if self.run(run).await?.state == to {
            return Ok(());
        }
        self.halt(|task| task == Task::Run(run)).await;
        let shifted = async {
            let state = self.run(run).await?.state;
            if !from.contains(&state) {
                let hint = if state == Finished {
                    "; extend it to go on"
                } else {
                    ""
                };
                let refusal = format!("run {run} is {state}, so it cannot be {verb}{hint}");
                return Err(ServiceError::WrongState(refusal));
            }
            let mut write = self.context.store.write().await?;
            write.set_run_state(run, to, None).await?;
            write.commit().await?;
            tracing::info!(%run, "{verb}");
            Ok(())
        };
        let shifted = shifted.await;
        self.conclude(run, EventKind::State, shifted).await
    }

    pub async fn change(&mut self, run: RunId, change: Change) -> Result<(), ServiceError> {
        let old = self.run(run).await?.settings()?;
        let new = Plan::new(RunConfig {
            name: change.name.unwrap_or_else(|| old.name.clone()),
            share: change.share.unwrap_or(old.share),
            generations: (change.generations)
                .or(old.generations.filter(|_| !change.without_generations)),
            stop: change.stop.unwrap_or(old.stop),
            keep_moves: change.keep_moves.or(old.keep_moves),
            ..old.clone()
        })?;
        if *new == old {
            return Ok(());
        }
        let ends_otherwise = (new.generations, new.stop) != (old.generations, old.stop);
        if ends_otherwise || new.keep_moves != old.keep_moves {
            self.halt(|task| task == Task::Run(run)).await;
        }
        let changed = async {
            // If its new limits are reached already, it finishes again without a game.
            let goes_on = ends_otherwise && self.run(run).await?.state == Finished;
            if goes_on {
                self.check_room_for_a_run().await?;
            }
            let mut write = self.context.store.write().await?;
            write.set_run_config(run, &new.name, &new.to_json()).await?;
            write
                .log(run, LogKind::State, &differences(&old, &new))
                .await?;
            if goes_on {
                write.set_run_state(run, Running, None).await?;
            }
            write.commit().await?;
            if new.share != old.share {
                self.context
                    .pool
                    .set_share(Task::Run(run).client(), new.share);
            }
            Ok(())
        };
        let changed = changed.await;
        self.conclude(run, EventKind::State, changed).await
    }

    pub async fn delete(&mut self, run: RunId) -> Result<(), ServiceError> {
        self.run(run).await?;
        self.halt(|task| task.run() == run).await;
        let deleted = async {
            let mut write = self.context.store.write().await?;
            write.delete_run(run).await?;
            write.commit().await?;
            // It is not there if it could not be written.
            let _ = std::fs::remove_file(self.context.champion_file(run));
            self.purge();
            tracing::info!(%run, "deleted");
            Ok(())
        };
        let deleted = deleted.await;
        self.conclude(run, EventKind::Deleted, deleted).await
    }

    pub async fn start_match(&mut self, config: MatchConfig) -> Result<ContestId, ServiceError> {
        let checked = config.check(self.reader()).await?;
        if self.reader().running_matches().await?.len() >= MAX_RUNNING_MATCHES {
            return Err(ServiceError::TooMany(format!(
                "{MAX_RUNNING_MATCHES} matches are being played, which is the limit; stop one"
            )));
        }
        let [a, b] = checked.sides;
        let mut write = self.context.store.write().await?;
        let contest = NewContest {
            run: a.run,
            generation: a.generation,
            kind: ContestKind::Match,
            sides: Some([a.id, b.id]),
            search: checked.search,
            config: Some(serde_json::json!(config).to_string()),
            planned_pairs: config.pairs,
        };
        let contest = write.add_contest(contest).await?;
        write.commit().await?;
        self.conclude(a.run, EventKind::Match, Ok(contest.id)).await
    }

    /// A match that has ended stays as it is.
    pub async fn stop_match(&mut self, id: ContestId) -> Result<(), ServiceError> {
        let contest = self.reader().contest_row(id).await?;
        let run = (contest.filter(|it| it.kind == ContestKind::Match))
            .ok_or_else(|| ServiceError::NotFound(format!("there is no match {id}")))?
            .run_id;
        self.halt(|task| task == Task::Match(run, id)).await;
        let stopped = async {
            let mut write = self.context.store.write().await?;
            write.end_contest(id, Stopped, None).await?;
            Ok(write.commit().await?)
        };
        let stopped = stopped.await;
        self.conclude(run, EventKind::Match, stopped).await
    }

    /// What a failed command has halted is started again too.
    async fn conclude<T>(
        &mut self,
        run: RunId,
        event: EventKind,
        outcome: Result<T, ServiceError>,
    ) -> Result<T, ServiceError> {
        self.start_all().await?;
        outcome.inspect(|_| self.context.news.announce(run, event))
    }
}

/// Such as `changed: share from 1 to 3`.
fn differences(old: &RunConfig, new: &RunConfig) -> String {
    let (old, new) = (serde_json::json!(old), serde_json::json!(new));
    let keys = new.as_object().into_iter().flatten();
    let changes: Vec<_> = (keys.filter(|&(key, value)| old[key] != *value))
        .map(|(key, value)| format!("{key} from {} to {value}", old[key]))
        .collect();
    format!("changed: {}", changes.join(", "))
}
