//! The handle through which the API and the commands drive runs and matches.

mod commands;
mod control;
mod creation;
mod disk;
mod error;
mod faults;
mod growth;
mod limits;
mod matches;
mod run_file;
mod steering;
mod time_left;

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::{Mutex, broadcast};
use tokio_util::sync::CancellationToken;

pub use commands::Change;
use control::Control;
pub use creation::Duplicate;
pub use error::ServiceError;
pub use faults::Form;
pub use limits::{Extension, Limits};
pub use matches::MatchChange;
use steering::Command;

use super::{
    Access, Event, Live, MatchConfig, PreparedMatch, RunConfig, config::Plan, context::Context,
    lineup::Lineup,
};
use crate::{
    store::{ContestId, JobId, JobKind, Reader, RunId, Store, StoreError},
    worker::{Pool, PoolStats, Priority, WorkerState, WorkerStatus},
};

/// What a request has not prepared by then is left to its run.
const LONGEST_PREPARATION: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Service {
    context: Context,
    /// Commands take turns.
    control: Arc<Mutex<Control>>,
    closing: CancellationToken,
}

impl Service {
    /// Takes over a data folder and starts `workers` threads. Nothing is played yet.
    /// `access` is what clients may name.
    pub async fn open(
        data: &Path,
        workers: u32,
        priority: Priority,
        access: Access,
    ) -> anyhow::Result<Self> {
        let context = Context {
            store: Store::open(data).await?,
            pool: Pool::start(workers, priority)?,
            access: Arc::new(access),
            news: Default::default(),
            learner: Arc::default(),
        };
        let closing = CancellationToken::new();
        let control = Control::new(context.clone(), closing.clone());
        Ok(Self {
            context,
            control: Arc::new(Mutex::new(control)),
            closing,
        })
    }

    /// Goes on with the runs and matches that were running when the last server ended.
    pub async fn recover(&self) -> Result<(), ServiceError> {
        self.command(|mut control| async move { control.recover().await })
            .await
    }

    /// Abandons the games in progress and stores the finished ones. Only reading works after it.
    pub async fn halt(&self) {
        self.closing.cancel();
        self.control.lock().await.halt_all().await;
    }

    pub async fn close(&self) {
        self.halt().await;
        self.context.pool.close();
        self.context.store.close().await;
    }

    pub fn reader(&self) -> &Reader {
        self.context.store.reader()
    }

    /// Whether the database is where it was, and can be read.
    pub async fn check_health(&self) -> Result<(), StoreError> {
        self.context.store.check_in_place()?;
        self.reader().run_row(RunId::NONE).await.map(drop)
    }

    pub fn access(&self) -> &Access {
        &self.context.access
    }

    pub fn pool(&self) -> &Pool {
        &self.context.pool
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.context.news.subscribe()
    }

    pub fn live(&self, job: impl Into<JobId>) -> Live {
        self.context.news.live(job.into())
    }

    pub fn workers(&self) -> Vec<WorkerStatus> {
        self.pool().workers()
    }

    /// What to tell the owner of a running run or match, if nobody is there to play its games.
    pub fn lack_of_workers(&self) -> Option<String> {
        let is_playing = |worker: &WorkerStatus| worker.state == WorkerState::Active;
        let warning = "there are no workers, so no game is being played; start the server with \
                       --workers, or connect a remote worker";
        (!self.workers().iter().any(is_playing)).then(|| warning.to_owned())
    }

    pub fn stats(&self) -> PoolStats {
        self.pool().stats()
    }

    pub fn trace_csv(&self) -> String {
        self.pool().trace_csv()
    }

    /// Checks the settings and everything that they name, then starts the run.
    pub async fn create(&self, config: RunConfig) -> Result<RunId, ServiceError> {
        self.prepare(config, self.access().clone(), false).await
    }

    /// Starts a run that a later `tune` with the same settings will find again.
    pub async fn create_for_tune(&self, config: RunConfig) -> Result<RunId, ServiceError> {
        self.prepare(config, Access::Any, true).await
    }

    async fn prepare(
        &self,
        mut config: RunConfig,
        access: Access,
        from_tune: bool,
    ) -> Result<RunId, ServiceError> {
        config.engine.read_files(&access)?;
        let plan = Plan::new(config)?;
        self.command(|control| async move { control.check_room(JobKind::Run).await })
            .await?;
        let (reader, began) = (self.reader().clone(), Instant::now());
        let gathering = tokio::task::spawn_blocking(move || {
            // The user of `tune` is waiting for this one run, and can interrupt it.
            let stop = || !from_tune && began.elapsed() > LONGEST_PREPARATION;
            let lineup = Lineup::gather(&plan, &access, &reader, &stop);
            let lineup = tokio::runtime::Handle::current().block_on(lineup);
            lineup.map(|lineup| (plan, lineup))
        });
        let (plan, lineup) = joined(gathering.await)?;
        self.command(
            move |mut control| async move { control.create(plan, lineup, from_tune).await },
        )
        .await
    }

    /// Starts a run from the same settings, starts, yardsticks and book. It reads no file.
    pub async fn duplicate(&self, run: RunId, with: Duplicate) -> Result<RunId, ServiceError> {
        self.command(move |mut control| async move { control.duplicate(run, with).await })
            .await
    }

    pub async fn pause(&self, job: impl Into<JobId>) -> Result<(), ServiceError> {
        self.steer(job.into(), Command::Pause).await
    }

    /// Also gives a stopped or failed job another go.
    pub async fn resume(&self, job: impl Into<JobId>) -> Result<(), ServiceError> {
        self.steer(job.into(), Command::Resume).await
    }

    /// A finished job stays as it is.
    pub async fn stop(&self, job: impl Into<JobId>) -> Result<(), ServiceError> {
        self.steer(job.into(), Command::Stop).await
    }

    async fn steer(&self, job: JobId, command: Command) -> Result<(), ServiceError> {
        self.command(move |mut control| async move { control.steer(job, command).await })
            .await
    }

    /// Makes it the run that commands take when none is named.
    pub async fn mark_tuned(&self, run: RunId) -> Result<(), ServiceError> {
        self.command(move |control| async move { control.mark_tuned(run).await })
            .await
    }

    /// Gives the champion of a paused or stopped run the final proof, in the background.
    pub async fn measure(&self, run: RunId) -> Result<(), ServiceError> {
        self.command(move |mut control| async move { control.measure(run).await })
            .await
    }

    pub async fn change(&self, run: RunId, change: Change) -> Result<(), ServiceError> {
        self.command(move |mut control| async move { control.change(run, change).await })
            .await
    }

    pub async fn extend(&self, run: RunId, more: Extension) -> Result<(), ServiceError> {
        self.command(move |mut control| async move { control.extend(run, more).await })
            .await
    }

    pub async fn delete(&self, job: JobId) -> Result<(), ServiceError> {
        self.command(move |mut control| async move { control.delete(job).await })
            .await
    }

    /// Checks a client's settings and everything that they name, then starts the match.
    pub async fn create_match(&self, config: MatchConfig) -> Result<ContestId, ServiceError> {
        self.command(|control| async move { control.check_room(JobKind::Match).await })
            .await?;
        let context = self.context.clone();
        let preparing = tokio::task::spawn_blocking(move || {
            let prepared = config.prepare(&context.access, Some(context.store.reader()));
            tokio::runtime::Handle::current().block_on(prepared)
        });
        let prepared = joined(preparing.await)?;
        let name = prepared.name.clone();
        let id = self.start_match(prepared, None).await?;
        tracing::info!(name, "started match {id}");
        Ok(id)
    }

    /// With a `command`, the match is the operator's own, and the `match` command finds it by that.
    pub async fn start_match(
        &self,
        prepared: PreparedMatch,
        command: Option<String>,
    ) -> Result<ContestId, ServiceError> {
        self.command(move |mut control| async move { control.start_match(prepared, command).await })
            .await
    }

    pub async fn change_match(
        &self,
        id: ContestId,
        change: MatchChange,
    ) -> Result<(), ServiceError> {
        self.command(move |mut control| async move { control.change_match(id, change).await })
            .await
    }

    /// Runs a command in a task of its own, so that a client who hangs up cannot cut it short.
    async fn command<T: Send + 'static, F>(
        &self,
        command: impl FnOnce(tokio::sync::OwnedMutexGuard<Control>) -> F,
    ) -> Result<T, ServiceError>
    where
        F: Future<Output = Result<T, ServiceError>> + Send + 'static,
    {
        let control = self.control.clone().lock_owned().await;
        if self.closing.is_cancelled() {
            return Err(ServiceError::ShuttingDown);
        }
        joined(tokio::spawn(command(control)).await)
    }
}

fn joined<T>(
    task: Result<Result<T, ServiceError>, tokio::task::JoinError>,
) -> Result<T, ServiceError> {
    task.unwrap_or_else(|error| match error.try_into_panic() {
        Ok(panic) => std::panic::resume_unwind(panic),
        Err(_) => Err(ServiceError::ShuttingDown),
    })
}
