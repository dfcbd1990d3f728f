//! Owns the supervisors: each run or match whose row says `running` has one.

use std::{collections::BTreeMap, time::Duration};

use tokio_util::sync::CancellationToken;

use super::ServiceError;
use crate::{
    run::{
        ConfigError, Live, RunConfig,
        context::Context,
        session::NEEDS_LOCAL_WORKERS,
        supervisor::{Supervisor, Task},
    },
    store::{Reader, RunId, RunState, StoreError, query::RunRow},
};

pub struct Control {
    pub context: Context,
    supervisors: BTreeMap<Task, Supervisor>,
    closing: CancellationToken,
    /// Until then only what a command is about is started.
    has_recovered: bool,
}

impl RunRow {
    pub fn settings(&self) -> Result<RunConfig, StoreError> {
        let config =
            serde_json::from_str(&self.config).map(RunConfig::with_searches_of_its_version);
        config.map_err(|_| StoreError::Unreadable("a run's settings"))
    }

    /// A full disk pauses a run, and also keeps that from being written down.
    pub fn shown_state(&self, live: &Live) -> RunState {
        match self.state {
            RunState::Running if live.stalled.is_some() => RunState::Paused,
            state => state,
        }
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

    pub async fn recover(&mut self) -> Result<(), ServiceError> {
        self.purge();
        self.has_recovered = true;
        self.start_running(|_| true).await
    }

    pub async fn start_after_command(&mut self, subject: Task) -> Result<(), ServiceError> {
        let has_recovered = self.has_recovered;
        self.start_running(|task| has_recovered || task == subject)
            .await
    }

    /// Starts those of the `wanted` tasks that should be running and are not.
    async fn start_running(&mut self, wanted: impl Fn(Task) -> bool) -> Result<(), ServiceError> {
        self.supervisors.retain(|_, it| !it.has_ended());
        for id in self.reader().runs_in_state(RunState::Running).await? {
            if wanted(Task::Run(id)) && !self.supervisors.contains_key(&Task::Run(id)) {
                // Settings that cannot be read fail the run as soon as it starts.
                let share = self.run(id).await?.settings().map_or(1, |it| it.share);
                self.start(Task::Run(id), share);
            }
        }
        for (id, share) in self.reader().running_matches().await? {
            if wanted(Task::Match(id)) {
                self.start(Task::Match(id), share);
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

    pub fn start(&mut self, task: Task, share: u32) {
        let (context, interrupt) = (self.context.clone(), self.closing.child_token());
        let supervisor = self.supervisors.entry(task);
        supervisor.or_insert_with(|| Supervisor::start(task, share, context, interrupt));
    }

    pub async fn halt(&mut self, which: impl Fn(Task) -> bool) {
        let halted = self.supervisors.extract_if(.., |&task, _| which(task));
        let halted: Vec<_> = halted.map(|(_, supervisor)| supervisor.halt()).collect();
        futures_util::future::join_all(halted).await;
    }

    /// Removes the rows of deleted runs and matches in the background.
    pub fn purge(&self) {
        let (store, closing) = (self.context.store.clone(), self.closing.clone());
        tokio::spawn(async move {
            while !closing.is_cancelled() {
                let pause = match store.purge_some().await {
                    Ok(false) => break,
                    Ok(true) => Duration::from_millis(20),
                    Err(error) => {
                        tracing::warn!("cannot remove a deleted run's rows yet: {error}");
                        Duration::from_secs(60)
                    }
                };
                tokio::time::sleep(pause).await;
            }
        });
    }
}
