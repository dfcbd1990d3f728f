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
        ContestId, RunId,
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
    pub fn client(self) -> Client {
        match self {
            Self::Run(run) | Self::Measure(run) => Client::Run(run.0),
            Self::Match(id) => Client::Match(id.0),
        }
    }
}

pub struct Supervisor {
    interrupt: CancellationToken,
    thread: JoinHandle<()>,
}

impl Supervisor {
    pub fn start(task: Task, share: u32, context: Context, interrupt: CancellationToken) -> Self {
        let lane = context.pool.lane(task.client(), share);
        let theirs = interrupt.clone();
        let thread = tokio::task::spawn_blocking(move || {
            Handle::current().block_on(supervise(task, &context, &lane, &theirs));
            if let Task::Run(run) | Task::Measure(run) = task {
                context.news.forget(run);
            }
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
    let mut has_warned = false;
    loop {
        let failure = match attempt(task, context, lane, interrupt).await {
            Ok(()) | Err(Halt::Interrupted) => return,
            Err(Halt::Shortage(cause)) => Err(cause),
            Err(Halt::Store(error)) if error.may_pass() => Err(explain(error)),
            Err(Halt::Store(error)) => end(task, context, Failed, &error.to_string())
                .await
                .map_err(explain),
            Err(Halt::Paused(cause)) => end(task, context, Paused, &cause).await.map_err(explain),
            Err(Halt::Failed(cause)) => end(task, context, Failed, &cause).await.map_err(explain),
        };
        // Either the task or the record of its failure has to wait.
        let Err(cause) = failure else { return };
        stall(task, context, cause, &mut has_warned);
        if (interrupt.run_until_cancelled(wait_for_room(context)).await).is_none() {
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
            Task::Measure(_) => evolution::measure(&mut session).await,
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
    task: Task,
    context: &Context,
    state: RunState,
    cause: &str,
) -> Result<(), StoreError> {
    let mut write = context.store.write().await?;
    let message = Some(cause);
    match task {
        Task::Run(run) | Task::Measure(run) => {
            write.set_run_state(run, state, message).await?;
            write.commit().await?;
            context.news.announce(run, EventKind::State);
        }
        Task::Match(id) => {
            write.set_match_state(id, state, message).await?;
            write.commit().await?;
            let row = context.store.reader().match_row(id).await?;
            context
                .news
                .announce_match(id, row.map_or(RunId::NONE, |row| row.run_id));
        }
    }
    match state {
        Paused => tracing::warn!("{} is paused: {cause}", task.client()),
        _ => tracing::error!("{} failed: {cause}", task.client()),
    }
    Ok(())
}

fn explain(error: StoreError) -> String {
    match error.is_out_of_room() {
        true => format!("the disk of the data folder is full or cannot be written ({error})"),
        false => error.to_string(),
    }
}

/// The pause cannot be written down, so it is only shown.
fn stall(task: Task, context: &Context, cause: String, has_warned: &mut bool) {
    let mut is_news = !std::mem::replace(has_warned, true);
    if let Task::Run(run) = task {
        let earlier = context.news.update(run, |state| {
            state.activity = None;
            state.stalled.replace(cause.clone())
        });
        is_news = earlier.is_none();
        context.news.announce(run, EventKind::State);
    }
    if is_news {
        tracing::warn!(
            "{} is paused: {cause}; it goes on by itself when it can",
            task.client()
        );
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
