//! The handle through which runs submit pairs and workers take them.
//!
//! Workers take jobs under a lock instead of asking an actor: a pair can take as little as
//! a millisecond, and a round trip to another thread would cost several percent of that.

use std::{
    hash::{BuildHasher, RandomState},
    io,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use tokio::sync::{Mutex as AsyncMutex, Notify};

use super::{
    Job, JobKey, PoolStats, WorkerStatus,
    local::{self, LocalThreads},
    queue::Queue,
    scheduler::Client,
    status::Registry,
};
use crate::arena::{EngineCard, PairResult};

#[derive(Clone)]
pub struct Pool(Arc<Shared>);

/// How the system treats the threads that play.
#[derive(Clone, Copy)]
pub enum Priority {
    Normal,
    /// Below a server's other threads.
    Low,
}

impl Priority {
    /// What a new thread calls to get it.
    pub fn thread_setup(self) -> fn() {
        match self {
            Self::Normal => || {},
            Self::Low => local::give_way,
        }
    }
}

struct Shared {
    priority: Priority,
    /// Held with a reservation, of which there is one at a time.
    reservation_turn: Arc<AsyncMutex<()>>,
    state: Mutex<State>,
    work_for_threads: Condvar,
    work_for_tasks: Notify,
}

pub(super) struct State {
    pub queue: Queue,
    pub registry: Registry,
    pub local: LocalThreads,
    pub closed: bool,
}

impl Pool {
    /// Starts `threads` local workers, which may be none.
    pub fn start(threads: u32, priority: Priority) -> io::Result<Self> {
        let state = State {
            queue: Queue::new(RandomState::new().hash_one(std::process::id())),
            registry: Registry::new(threads),
            local: LocalThreads::default(),
            closed: false,
        };
        let pool = Self(Arc::new(Shared {
            priority,
            reservation_turn: Arc::default(),
            state: Mutex::new(state),
            work_for_threads: Condvar::new(),
            work_for_tasks: Notify::new(),
        }));
        let prepare = priority.thread_setup();
        for seat in 0..threads as usize {
            pool.state().local.add_seat(&pool, seat, prepare)?;
        }
        Ok(pool)
    }

    /// Waits for the local threads to end, and their engines with them.
    /// Every lane must have been dropped, so that their games are abandoned.
    pub fn close(&self) {
        self.state().closed = true;
        self.wake_workers();
        let threads = self.state().local.take_threads();
        for thread in threads {
            // A thread that panicked has said so already.
            let _ = thread.join();
        }
    }

    pub fn priority(&self) -> Priority {
        self.0.priority
    }

    pub(super) fn reservation_turn(&self) -> Arc<AsyncMutex<()>> {
        self.0.reservation_turn.clone()
    }

    /// Games are played outside the lock, so their panics cannot leave the state half changed.
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lets go of the lock until the workers are woken, or for `most`.
    pub(super) fn wait<'a>(
        &self,
        state: MutexGuard<'a, State>,
        most: Duration,
    ) -> MutexGuard<'a, State> {
        let woken = self.0.work_for_threads.wait_timeout(state, most);
        woken.unwrap_or_else(PoisonError::into_inner).0
    }

    pub(super) fn wake_workers(&self) {
        self.0.work_for_threads.notify_all();
        self.0.work_for_tasks.notify_waiters();
    }

    /// Takes between one and `most` jobs for remote workers, waiting if there is none.
    /// No job is lost if the future is dropped.
    pub async fn take(&self, most: usize) -> Vec<Job> {
        loop {
            // Made first, so that work submitted while we look still wakes us.
            let work = self.new_work();
            let jobs = self.take_now(most, &[]);
            if !jobs.is_empty() {
                return jobs;
            }
            work.await;
        }
    }

    /// Takes up to `most` jobs for a remote worker that has the engines of these `cards`.
    pub fn take_now(&self, most: usize, cards: &[EngineCard]) -> Vec<Job> {
        let tickets: Vec<_> = {
            let queue = &mut self.state().queue;
            std::iter::from_fn(|| queue.take_for_remote(cards))
                .take(most)
                .collect()
        };
        let jobs = tickets.into_iter().map(|ticket| Job {
            key: ticket.key,
            pair: ticket.contest.pair(ticket.key.index),
            needs_engines: ticket.contest.engines().next().is_some(),
        });
        jobs.collect()
    }

    /// Ends when there may be work that there was not at the time of this call.
    pub fn new_work(&self) -> impl Future<Output = ()> {
        self.0.work_for_tasks.notified()
    }

    /// The outside engines of each contest that has any.
    pub fn engines_needed(&self) -> Vec<(Client, Vec<EngineCard>)> {
        self.state().queue.engines_needed()
    }

    /// False once a job has a result, or its run has been paused or has moved on.
    pub fn is_wanted(&self, key: JobKey) -> bool {
        self.state().queue.is_wanted(key)
    }

    /// Hands in a result and returns whether it was still wanted.
    pub fn complete(&self, key: JobKey, result: PairResult) -> bool {
        let mut state = self.state();
        let wanted = state.queue.complete(key, result).is_some();
        state.registry.games += 2 * u64::from(wanted);
        wanted
    }

    /// Puts a job that was taken at the front of its queue again, under the same key.
    pub fn give_back(&self, key: JobKey) {
        if self.state().queue.give_back(key).is_some() {
            self.wake_workers();
        }
    }

    /// Leaves a job that cannot be sent, and the rest of its order, to the local threads.
    /// If there are none, it fails with `cause`.
    pub fn keep_local(&self, key: JobKey, cause: String) {
        if self.stats().threads == 0 {
            return self.fail(key, cause);
        }
        self.state().queue.stop_sending(key);
        self.give_back(key);
    }

    /// Fails the job's run or match with `cause`.
    pub fn fail(&self, key: JobKey, cause: String) {
        self.state().queue.fail(key, cause);
    }

    /// Adds a remote worker to the list, or replaces the one of that name.
    pub fn report_worker(&self, status: WorkerStatus) {
        self.state().registry.report(status);
    }

    pub fn set_broker(&self, status: String) {
        self.state().registry.broker = Some(status);
    }

    pub fn workers(&self) -> Vec<WorkerStatus> {
        self.state().registry.workers()
    }

    pub fn stats(&self) -> PoolStats {
        let state = self.state();
        state.registry.stats(&state.queue)
    }

    /// The scheduler's latest turns.
    pub fn trace_csv(&self) -> String {
        let trace = self.state().queue.scheduler.trace().clone();
        super::scheduler::trace_csv(&trace)
    }
}

#[cfg(test)]
mod tests;
