//! The state machine of runs and matches, and the commands that drive it.

use super::{Control, ServiceError};
use crate::{
    run::EventKind,
    store::{
        JobId, JobKind,
        RunState::{self, Failed, Finished, Paused, Running, Stopped},
    },
};

const MOST_OPEN_RUNS: u32 = 100;
const MOST_RUNNING_MATCHES: u32 = 20;

#[derive(Clone, Copy, Debug)]
pub enum Command {
    Pause,
    /// Also gives a stopped or failed job another go.
    Resume,
    Stop,
}

impl Command {
    /// The state that it takes a job to, unless it is refused.
    fn applied_to(self, state: RunState) -> Option<RunState> {
        match (self, state) {
            (Self::Pause, Running | Paused) => Some(Paused),
            (Self::Pause, Stopped | Failed) | (Self::Pause | Self::Resume, Finished) => None,
            (Self::Resume, _) => Some(Running),
            // Whoever stops a job cannot know that it has just finished.
            (Self::Stop, Finished) => Some(Finished),
            (Self::Stop, _) => Some(Stopped),
        }
    }

    fn participle(self) -> &'static str {
        match self {
            Self::Pause => "paused",
            Self::Resume => "resumed",
            Self::Stop => "stopped",
        }
    }
}

/// The states in which a job counts towards the limit of its kind.
fn open_states(kind: JobKind) -> &'static [RunState] {
    match kind {
        JobKind::Run => &[Running, Paused],
        JobKind::Match => &[Running],
    }
}

impl Control {
    pub async fn steer(&mut self, job: JobId, command: Command) -> Result<(), ServiceError> {
        let row = self.job(job).await?;
        if self.next_state(job, command).await?.is_none() {
            return Ok(());
        }
        self.halt_job(job).await;
        let steered = async {
            // It may have finished or failed by itself before it was halted.
            let Some(state) = self.next_state(job, command).await? else {
                return Ok(());
            };
            let mut write = self.context.store.write().await?;
            write.set_state(job, state, None).await?;
            write.commit().await?;
            tracing::info!("{} {job}", command.participle());
            Ok(())
        };
        let steered = steered.await;
        self.conclude(&row, EventKind::State, steered).await
    }

    /// There is none if the command would change nothing.
    async fn next_state(
        &self,
        job: JobId,
        command: Command,
    ) -> Result<Option<RunState>, ServiceError> {
        let state = self.job(job).await?.state;
        let Some(next) = command.applied_to(state) else {
            let mut refusal = format!("{job} is {state}, so it cannot be {}", command.participle());
            if state == Finished {
                refusal += "; extend it to go on";
            }
            return Err(ServiceError::WrongState(refusal));
        };
        if next == Running && !open_states(job.kind()).contains(&state) {
            self.check_room(job.kind()).await?;
        }
        Ok((next != state).then_some(next))
    }

    /// Whether one more job of this kind may start.
    pub async fn check_room(&self, kind: JobKind) -> Result<(), ServiceError> {
        let mut open = 0;
        for &state in open_states(kind) {
            open += self.reader().count_jobs(kind, state).await?;
        }
        match kind {
            JobKind::Run if open >= MOST_OPEN_RUNS => Err(ServiceError::TooMany(format!(
                "{MOST_OPEN_RUNS} runs are running or paused, which is the limit; stop or delete one"
            ))),
            JobKind::Match if open >= MOST_RUNNING_MATCHES => Err(ServiceError::TooMany(format!(
                "{MOST_RUNNING_MATCHES} matches are being played, which is the limit; pause or stop one"
            ))),
            _ => Ok(()),
        }
    }

    pub async fn delete(&mut self, job: JobId) -> Result<(), ServiceError> {
        let row = self.job(job).await?;
        self.halt_job(job).await;
        let deleted = async {
            let mut write = self.context.store.write().await?;
            write.delete_job(job).await?;
            write.commit().await?;
            if let JobId::Run(run) = job {
                // It is not there if it could not be written.
                let _ = std::fs::remove_file(self.context.champion_file(run));
                self.reader().forget_ladder(run);
            }
            self.purge();
            tracing::info!("deleted {job}");
            Ok(())
        };
        let deleted = deleted.await;
        self.conclude(&row, EventKind::Deleted, deleted).await
    }
}
