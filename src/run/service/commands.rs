//! The commands that only a run takes.

use serde::Deserialize;
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Control, ServiceError};
use crate::{
    run::{
        EventKind, RunConfig, StopConfig,
        config::{Plan, PlayerSource},
    },
    store::{
        JobKind, LogKind, RunId,
        RunState::{Failed, Finished, Paused, Running, Stopped},
        query::RunRow,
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
    pub async fn measure(&mut self, run: RunId) -> Result<(), ServiceError> {
        let row = self.run(run).await?;
        if let Some(why_not) = self.obstacle_to_measuring(&row).await? {
            let refusal = format!("run {run} is {}; {why_not}", row.state);
            return Err(ServiceError::WrongState(refusal));
        }
        let job = self.job(run.into()).await?;
        self.halt_job(job.id).await;
        let asked = async {
            let mut write = self.context.store.write().await?;
            if write.set_measuring(run, true).await? {
                write
                    .log(run, LogKind::State, "measuring its champion")
                    .await?;
            }
            Ok(write.commit().await?)
        };
        let asked = asked.await;
        self.conclude(&job, EventKind::State, asked).await
    }

    async fn obstacle_to_measuring(
        &self,
        run: &RunRow,
    ) -> Result<Option<&'static str>, ServiceError> {
        let settings = run.settings()?;
        let reign = self.reader().reigns(run.id, 1).await?.pop();
        let is_still_hand = reign.is_some_and(|reign| reign.generation == 0)
            && settings.start.first().is_some_and(PlayerSource::is_hand);
        let has_only_hand = settings.proof.yardsticks.iter().all(PlayerSource::is_hand);
        Ok(match run.state {
            Running => Some("pause or stop it first"),
            Finished => Some("its champion has had the final proof"),
            Failed => Some("resume or stop it first"),
            Paused | Stopped if settings.proof.final_pairs == 0 => Some(
                "its proof.final_pairs is 0, so there is nothing to play; start a match instead",
            ),
            Paused | Stopped if is_still_hand && has_only_hand => Some(
                "its champion is still its only yardstick, so there is nobody to measure it against",
            ),
            Paused | Stopped => None,
        })
    }

    pub async fn mark_tuned(&self, run: RunId) -> Result<(), ServiceError> {
        let mut write = self.context.store.write().await?;
        write.mark_tuned(run).await?;
        Ok(write.commit().await?)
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
        let job = self.job(run.into()).await?;
        let ends_otherwise = (new.generations, new.stop) != (old.generations, old.stop);
        if ends_otherwise || new.keep_moves != old.keep_moves {
            self.halt_job(job.id).await;
        }
        let changed = async {
            // If its new limits are reached already, it finishes again without a game.
            let goes_on = ends_otherwise && self.run(run).await?.state == Finished;
            if goes_on {
                self.check_room(JobKind::Run).await?;
            }
            let mut write = self.context.store.write().await?;
            write.set_run_config(run, &new.name, &new.to_json()).await?;
            write
                .log(run, LogKind::State, &differences(&old, &new))
                .await?;
            if goes_on {
                write.set_state(job.id, Running, None).await?;
            }
            write.commit().await?;
            if new.share != old.share {
                self.context.pool.set_share(job.id.into(), new.share);
            }
            Ok(())
        };
        let changed = changed.await;
        self.conclude(&job, EventKind::State, changed).await
    }
}

/// Such as `changed: share from 1 to 3, stop.minutes from none to 60`.
fn differences(old: &RunConfig, new: &RunConfig) -> String {
    let mut changes = Vec::new();
    add_differences("", &json!(old), &json!(new), &mut changes);
    format!("changed: {}", changes.join(", "))
}

fn add_differences(key: &str, old: &Value, new: &Value, changes: &mut Vec<String>) {
    let in_words = |value: &Value| match value {
        Value::Null => "none".to_owned(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        other => other.to_string(),
    };
    if let Value::Object(table) = new {
        let dot = if key.is_empty() { "" } else { "." };
        for (name, value) in table {
            add_differences(&format!("{key}{dot}{name}"), &old[name], value, changes);
        }
    } else if old != new {
        changes.push(format!("{key} from {} to {}", in_words(old), in_words(new)));
    }
}
