//! The commands that change an existing run.
//!
//! A command that changes a run's state halts the run first, since the run could be
//! finishing by itself, then writes, and then starts whatever the store says is running.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{Control, ServiceError};
use crate::{
    run::{EventKind, RunConfig, StopConfig, config::Plan, supervisor::Task},
    store::{
        LogKind, RunId,
        RunState::{self, Failed, Finished, Paused, Running, Stopped},
    },
};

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
    /// Lifts `keep_moves`, so that no more moves are dropped.
    pub keep_all_moves: bool,
}

impl Control {
    pub async fn pause(&mut self, run: RunId) -> Result<(), ServiceError> {
        self.change_state(run, &[Running], Paused, "paused").await
    }

    pub async fn stop(&mut self, run: RunId) -> Result<(), ServiceError> {
        self.change_state(run, &[Running, Paused, Failed], Stopped, "stopped")
            .await
    }

    pub async fn resume(&mut self, run: RunId) -> Result<(), ServiceError> {
        if matches!(self.run(run).await?.state, Stopped | Failed) {
            self.check_room_for_a_run().await?;
        }
        self.change_state(run, &[Paused, Stopped, Failed], Running, "resumed")
            .await
    }

    pub async fn measure(&mut self, run: RunId) -> Result<(), ServiceError> {
        let row = self.run(run).await?;
        let why_not = match row.state {
            Paused | Stopped => {
                self.halt(|task| task == Task::Measure(run)).await;
                self.start(Task::Measure(run), row.settings()?.share);
                return Ok(());
            }
            Running => "pause or stop it first",
            Finished => "its champion has had the final proof",
            Failed => "resume or stop it first",
        };
        Err(ServiceError::WrongState(format!(
            "run {run} is {}; {why_not}",
            row.state
        )))
    }

    async fn change_state(
        &mut self,
        run: RunId,
        from: &[RunState],
        to: RunState,
        verb: &str,
    ) -> Result<(), ServiceError> {
        if self.run(run).await?.state == to {
            return Ok(());
        }
        self.halt(|task| task.client() == Task::Run(run).client())
            .await;
        let changed = async {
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
        let changed = changed.await;
        self.conclude(run, EventKind::State, changed).await
    }

    pub async fn change(&mut self, run: RunId, change: Change) -> Result<(), ServiceError> {
        let old = self.run(run).await?.settings()?;
        let new = Plan::new(RunConfig {
            name: change.name.unwrap_or_else(|| old.name.clone()),
            share: change.share.unwrap_or(old.share),
            generations: change
                .generations
                .or(old.generations.filter(|_| !change.without_generations)),
            stop: change.stop.unwrap_or(old.stop),
            keep_moves: change
                .keep_moves
                .or(old.keep_moves.filter(|_| !change.keep_all_moves)),
            ..old.clone()
        })?;
        if *new == old {
            return Ok(());
        }
        let ends_otherwise = (new.generations, new.stop) != (old.generations, old.stop);
        if ends_otherwise || new.keep_moves != old.keep_moves {
            self.halt(|task| task.client() == Task::Run(run).client())
                .await;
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
        self.halt(|task| task.client() == Task::Run(run).client())
            .await;
        let deleted = async {
            let mut write = self.context.store.write().await?;
            write.delete_run(run).await?;
            write.commit().await?;
            // It is not there if it could not be written.
            let _ = std::fs::remove_file(self.context.champion_file(run));
            self.reader().forget_ladder(run);
            self.purge();
            tracing::info!(%run, "deleted");
            Ok(())
        };
        let deleted = deleted.await;
        self.conclude(run, EventKind::Deleted, deleted).await
    }

    /// What a failed command has halted is started again too.
    pub async fn conclude<T>(
        &mut self,
        run: RunId,
        event: EventKind,
        outcome: Result<T, ServiceError>,
    ) -> Result<T, ServiceError> {
        self.start_after_command(Task::Run(run)).await?;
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
