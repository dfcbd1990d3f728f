//! Owns the supervisors: each run or match whose row says that it has games to play has one.
//!
//! A command that changes a job halts it first, since it could be finishing by itself, then
//! writes, and then starts whatever the store says is active.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tokio_util::sync::CancellationToken;

use super::ServiceError;
use crate::{
    run::{
        ConfigError, EventKind, Live, RunConfig,
        context::Context,
        session::NEEDS_LOCAL_WORKERS,
        subject::{self, Subject},
        supervisor::{Supervisor, Task},
    },
    store::{JobId, JobRow, Reader, RunId, RunState, Store, StoreError, query::RunRow},
};

const BETWEEN_STEPS_OF_A_PURGE: Duration = Duration::from_millis(20);
const RETRY_A_PURGE_AFTER: Duration = Duration::from_secs(60);

pub struct Control {
    pub context: Context,
    supervisors: BTreeMap<JobId, Supervisor>,
    closing: CancellationToken,
    /// Until then only what a command is about is started.
    has_recovered: bool,
}

impl RunRow {
    pub fn settings(&self) -> Result<RunConfig, StoreError> {
        serde_json::from_str(&self.config).map_err(|_| StoreError::Unreadable("a run's settings"))
    }

    pub fn subject(&self) -> Result<Arc<dyn Subject>, StoreError> {
        self.settings()?.stored_subject()
    }

    /// A full disk pauses a run, and also keeps that from being written down.
    pub fn shown_state(&self, live: &Live) -> RunState {
        match self.state {
            RunState::Running if live.stalled.is_some() => RunState::Paused,
            state => state,
        }
    }
}

impl RunConfig {
    /// For the settings of a stored run, which were checked when it began.
    pub fn stored_subject(&self) -> Result<Arc<dyn Subject>, StoreError> {
        subject::of(self).map_err(|_| StoreError::Unreadable("a run's settings"))
    }
}

impl Control {
    pub fn new(context: Context, closing: CancellationToken) -> Self {
        Self {
            context,
            supervisors: BTreeMap::new(),
            closing,
            has_recovered: false,
        }
    }

    pub fn reader(&self) -> &Reader {
        self.context.store.reader()
    }

    pub async fn run(&self, id: RunId) -> Result<RunRow, ServiceError> {
        let run = self.reader().run_row(id).await?;
        run.ok_or_else(|| ServiceError::NotFound(format!("there is no run {id}")))
    }

    pub async fn job(&self, id: JobId) -> Result<JobRow, ServiceError> {
        let job = self.reader().job(id).await?;
        job.ok_or_else(|| ServiceError::NotFound(format!("there is no {id}")))
    }

    pub async fn recover(&mut self) -> Result<(), ServiceError> {
        self.purge();
        self.has_recovered = true;
        self.start_active(|_| true).await
    }

    /// Ends a command about `job`. What a failed command has halted is started again too.
    pub async fn conclude<T>(
        &mut self,
        job: &JobRow,
        event: EventKind,
        outcome: Result<T, ServiceError>,
    ) -> Result<T, ServiceError> {
        let has_recovered = self.has_recovered;
        self.start_active(|id| has_recovered || id == job.id)
            .await?;
        outcome.inspect(|_| self.context.news.announce_job(job, event))
    }

    /// Starts those of the `wanted` jobs that should be playing and are not.
    async fn start_active(&mut self, wanted: impl Fn(JobId) -> bool) -> Result<(), ServiceError> {
        self.supervisors
            .retain(|_, supervisor| !supervisor.has_ended());
        for job in self.reader().active_jobs().await? {
            if wanted(job.id) && !self.supervisors.contains_key(&job.id) {
                let (context, interrupt) = (self.context.clone(), self.closing.child_token());
                let supervisor = Supervisor::start(Task::of(&job), job.share, context, interrupt);
                self.supervisors.insert(job.id, supervisor);
            }
        }
        Ok(())
    }

    /// For games that remote workers cannot play.
    pub fn check_local_workers(&self) -> Result<(), ConfigError> {
        if self.context.pool.stats().threads == 0 {
            return Err(ConfigError::new("", NEEDS_LOCAL_WORKERS));
        }
        Ok(())
    }

    pub async fn halt_job(&mut self, job: JobId) {
        if let Some(supervisor) = self.supervisors.remove(&job) {
            supervisor.halt().await;
        }
    }

    pub async fn halt_all(&mut self) {
        let supervisors = std::mem::take(&mut self.supervisors).into_values();
        futures_util::future::join_all(supervisors.map(Supervisor::halt)).await;
    }

    /// Removes the rows of deleted runs and matches in the background, and gives their room back.
    pub fn purge(&self) {
        let (store, closing) = (self.context.store.clone(), self.closing.clone());
        tokio::spawn(async move { closing.run_until_cancelled(purge(&store)).await });
    }
}

async fn purge(store: &Store) {
    let mut has_purged = false;
    loop {
        match store.purge_some().await {
            Ok(false) => break,
            Ok(true) => {
                has_purged = true;
                tokio::time::sleep(BETWEEN_STEPS_OF_A_PURGE).await;
            }
            Err(error) => {
                tracing::warn!("cannot remove a deleted run's rows yet: {error}");
                tokio::time::sleep(RETRY_A_PURGE_AFTER).await;
            }
        }
    }
    if has_purged && let Err(error) = store.give_room_back().await {
        tracing::warn!("the database keeps the freed room for later games: {error}");
    }
}
