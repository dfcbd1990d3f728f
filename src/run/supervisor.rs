//! Keeps one run or match going on a thread of its own, and deals with how it ends.
//!
//! The thread is there for the rating fit and the strategy, which would hold up the
//! runtime's own threads and with them HTTP.

use std::{panic::AssertUnwindSafe, time::Duration};

use futures_util::FutureExt;
use tokio::{runtime::Handle, task::JoinHandle};
use tokio_util::sync::CancellationToken;

use super::{
    EventKind,
    context::Context,
    evolution, matches,
    session::{Halt, Session},
};
use crate::{
    store::{
        ContestId, JobId, JobRow, RunId,
        RunState::{self, Failed, Paused},
        StoreError,
    },
    worker::{Lane, panic_message, scheduler::Client},
};

const RETRY_EVERY: Duration = Duration::from_secs(2);

/// Going on with less room than this would only stall again.
const ROOM_TO_GO_ON: u64 = 8 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Task {
    Run(RunId),
    /// The final proof of a run that is paused or stopped.
    Measure(RunId),
    Match(ContestId),
}

impl Task {
    /// What an active job has to do.
    pub fn of(job: &JobRow) -> Self {
        match job.id {
            JobId::Run(run) if job.is_measuring => Self::Measure(run),
            JobId::Run(run) => Self::Run(run),
            JobId::Match(id) => Self::Match(id),
        }
    }

    pub fn job(self) -> JobId {
        match self {
            Self::Run(run) | Self::Measure(run) => JobId::Run(run),
            Self::Match(id) => JobId::Match(id),
        }
    }
}

impl From<JobId> for Client {
    fn from(job: JobId) -> Self {
        match job {
            JobId::Run(run) => Self::Run(run.0),
            JobId::Match(id) => Self::Match(id.0),
        }
    }
}

pub struct Supervisor {
    interrupt: CancellationToken,
    thread: JoinHandle<()>,
}

impl Supervisor {
    pub fn start(task: Task, share: u32, context: Context, interrupt: CancellationToken) -> Self {
        let lane = context.pool.lane(task.job().into(), share);
        let theirs = interrupt.clone();
        let thread = tokio::task::spawn_blocking(move || {
            Handle::current().block_on(supervise(task, &context, &lane, &theirs));
            context.news.forget(task.job());
            if let Task::Measure(run) = task {
                context.news.announce(run, EventKind::State);
            }
        });
        Self { interrupt, thread }
    }

    pub fn has_ended(&self) -> bool {
        self.thread.is_finished()
    }

    /// Abandons the games in progress, and returns when the finished ones are stored.
    pub async fn halt(self) {
        self.interrupt.cancel();
        // Panics are caught on the thread.
        let _ = self.thread.await;
    }
}

async fn supervise(task: Task, context: &Context, lane: &Lane, interrupt: &CancellationToken) {
    let job = task.job();
    loop {
        let failure = match attempt(task, context, lane, interrupt).await {
            Ok(()) | Err(Halt::Interrupted) => return,
            Err(Halt::Shortage(cause)) => Err(cause),
            Err(Halt::Store(error)) if error.may_pass() => Err(explain(error)),
            Err(Halt::Store(error)) => end(job, context, Failed, &error.to_string())
                .await
                .map_err(explain),
            Err(Halt::Paused(cause)) => end(job, context, Paused, &cause).await.map_err(explain),
            Err(Halt::Failed(cause)) => end(job, context, Failed, &cause).await.map_err(explain),
        };
        // Either the task or the record of its failure has to wait.
        let Err(cause) = failure else { return };
        stall(job, context, cause);
        let waiting = interrupt.run_until_cancelled(wait_for_room(context));
        if waiting.await.is_none() {
            return;
        }
    }
}

/// Goes on from whatever the store holds.
async fn attempt(
    task: Task,
    context: &Context,
    lane: &Lane,
    interrupt: &CancellationToken,
) -> Result<(), Halt> {
    let (run, match_id) = match task {
        Task::Run(run) | Task::Measure(run) => (run, None),
        Task::Match(id) => (RunId::NONE, Some(id)),
    };
    let mut session = Session::new(run, match_id, context, lane, interrupt);
    let play = async {
        // Where the games are played elsewhere, only a fit counts the start.
        if context.pool.stats().threads > 0 {
            session.count_start().await?;
        }
        match task {
            Task::Run(_) => evolution::evolve(&mut session).await,
            Task::Measure(run) => {
                evolution::measure(&mut session).await?;
                session
                    .save_with(async |write| write.set_measuring(run, false).await)
                    .await?;
                Ok(())
            }
            Task::Match(id) => matches::play(&mut session, id).await,
        }
    };
    let outcome = AssertUnwindSafe(play).catch_unwind().await;
    session.withdraw();
    let outcome = outcome.unwrap_or_else(|panic| {
        session.discard_unsaved();
        Err(Halt::Failed(format!("panic: {}", panic_message(&*panic))))
    });
    if matches!(outcome, Err(Halt::Store(_))) {
        session.discard_unsaved();
    }
    let ended = session.end().await;
    let outcome = match outcome {
        // A game fails if its engine has been replaced.
        Err(Halt::Failed(cause)) => match session.builds.change(&|| interrupt.is_cancelled()) {
            Some(change) => Err(Halt::Paused(change)),
            None => Err(Halt::Failed(cause)),
        },
        other => other,
    };
    match outcome {
        Err(Halt::Store(error)) => Err(error.into()),
        outcome => ended.map_err(Halt::from).and(outcome),
    }
}

async fn end(
    job: JobId,
    context: &Context,
    state: RunState,
    cause: &str,
) -> Result<(), StoreError> {
    let mut write = context.store.write().await?;
    write.set_state(job, state, Some(cause)).await?;
    write.commit().await?;
    if let Some(row) = context.store.reader().job(job).await? {
        context.news.announce_job(&row, EventKind::State);
    }
    match state {
        Paused => tracing::warn!("{job} is paused: {cause}"),
        _ => tracing::error!("{job} failed: {cause}"),
    }
    Ok(())
}

fn explain(error: StoreError) -> String {
    if error.is_out_of_room() {
        format!("the disk of the data folder is full or cannot be written ({error})")
    } else {
        error.to_string()
    }
}

/// The pause cannot be written down, so it is only shown.
fn stall(job: JobId, context: &Context, cause: String) {
    let earlier = context.news.update(job, |state| {
        state.activity = None;
        state.stalled.replace(cause.clone())
    });
    match job {
        JobId::Run(run) => context.news.announce(run, EventKind::State),
        JobId::Match(id) => context.news.announce_match(id, RunId::NONE),
    }
    if earlier.is_none() {
        tracing::warn!("{job} is paused: {cause}; it goes on by itself when it can");
    }
}

async fn wait_for_room(context: &Context) {
    loop {
        tokio::time::sleep(RETRY_EVERY).await;
        let room = fs4::available_space(context.store.folder()).unwrap_or(u64::MAX);
        if room >= ROOM_TO_GO_ON && context.store.check_in_place().is_ok() {
            return;
        }
    }
}
