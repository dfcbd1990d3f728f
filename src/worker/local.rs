//! The worker threads of this machine.
//!
//! There is a fixed number of seats, and a thread plays only while it has one. A long pair takes
//! breaks. If the scheduler then gives the turn to another client, the pair's thread sleeps with
//! its search as it is, and a spare thread has the seat until the pair's turn comes again.

use std::{
    cell::Cell,
    collections::HashMap,
    io,
    sync::{MutexGuard, atomic::Ordering},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::{
    JobKey, Pool, play,
    pool::State,
    queue::{Ticket, Work},
    slowdown::slow_down,
};
use crate::arena::{Arena, Host};

/// How often an idle thread looks for a remote worker's job to play too.
const IDLE_CHECK: Duration = Duration::from_millis(100);
/// A spare thread that has had no seat for so long ends, and its engines with it.
const LONGEST_WAIT_FOR_A_SEAT: Duration = Duration::from_secs(5);

type Seat = usize;

/// The pool's local threads. There are always at least as many idle ones as free seats.
#[derive(Default)]
pub struct LocalThreads {
    pub seats: usize,
    /// So many of the free seats are kept for other work than games.
    pub reserved: usize,
    free_seats: Vec<Seat>,
    idle_threads: usize,
    /// Seats that have been given to suspended jobs, whose threads have yet to wake.
    granted: HashMap<JobKey, Seat>,
    /// A job that was picked during another's break, with the seat that it is to have.
    handed_over: Vec<(Seat, Ticket)>,
    threads: Vec<JoinHandle<()>>,
}

impl LocalThreads {
    /// `prepare` runs on the new thread first.
    pub fn add_seat(&mut self, pool: &Pool, seat: Seat, prepare: fn()) -> io::Result<()> {
        self.seats += 1;
        self.free_seats.push(seat);
        self.add_thread(pool, prepare)
    }

    pub fn free_seats(&self) -> usize {
        self.free_seats.len()
    }

    fn add_thread(&mut self, pool: &Pool, prepare: fn()) -> io::Result<()> {
        self.threads.retain(|thread| !thread.is_finished());
        let pool = pool.clone();
        let builder = thread::Builder::new().name(format!("worker-{}", self.threads.len()));
        self.threads.push(builder.spawn(move || {
            prepare();
            work(&pool);
        })?);
        self.idle_threads += 1;
        Ok(())
    }

    pub fn take_threads(&mut self) -> Vec<JoinHandle<()>> {
        std::mem::take(&mut self.threads)
    }

    /// Whether a thread is left over to take one more seat.
    fn has_a_spare_thread(&self) -> bool {
        self.idle_threads > self.free_seats.len() + self.handed_over.len()
    }
}

/// Plays jobs until the pool is closed, or this thread is one too many.
fn work(pool: &Pool) {
    let mut arena = Arena::new();
    let mut state = pool.state();
    while let Some((seat, ticket)) = next_job(pool, state) {
        let began = Instant::now();
        let job = RunningJob {
            pool,
            ticket: &ticket,
            seat: Cell::new(Some(seat)),
            is_unwanted: Cell::new(false),
        };
        let outcome = play(&mut arena, &ticket.contest.pair(ticket.key.index), &job);
        if let Ok(Some(result)) = &outcome {
            slow_down(began, result.busy, || job.wants_it_abandoned());
        }
        let (played, failed) = (matches!(outcome, Ok(Some(_))), outcome.is_err());
        match outcome {
            Ok(Some(result)) => _ = pool.complete(ticket.key, result),
            Ok(None) => {}
            Err(cause) => pool.fail(ticket.key, cause),
        }
        state = pool.state();
        state.local.idle_threads += 1;
        if let Some(seat) = job.seat.get() {
            state.registry.rest(seat, played, failed);
            state.local.free_seats.push(seat);
        }
    }
}

/// Lets requests and changes of generation go ahead of this thread's games. The threads that it
/// starts inherit that.
pub fn give_way() {
    // Elsewhere the priority is the whole process's.
    #[cfg(target_os = "linux")]
    // SAFETY: `nice` touches no memory. If it fails, the priority merely stays as it is.
    unsafe {
        libc::nice(10);
    }
}

fn next_job<'a>(pool: &'a Pool, mut state: MutexGuard<'a, State>) -> Option<(Seat, Ticket)> {
    let patience = state.queue.scheduler.patience();
    if !patience.is_zero() && state.local.handed_over.is_empty() {
        state = pool.wait(state, patience);
    }
    let began = Instant::now();
    let job = loop {
        let is_surplus =
            state.local.has_a_spare_thread() && began.elapsed() > LONGEST_WAIT_FOR_A_SEAT;
        if state.closed || is_surplus {
            break None;
        }
        if let Some(job) = state.local.handed_over.pop() {
            break Some(job);
        }
        if let Some(&seat) = state.local.free_seats.last()
            && state.local.free_seats.len() > state.local.reserved
            && let Some(work) = state.queue.take_for_local()
        {
            state.local.free_seats.pop();
            state.registry.begin(seat);
            match work {
                Work::Begin(ticket) => break Some((seat, ticket)),
                Work::Resume(key) => grant(pool, &mut state, key, seat),
            }
        } else {
            state = pool.wait(state, IDLE_CHECK);
        }
    };
    state.local.idle_threads -= 1;
    job
}

fn grant(pool: &Pool, state: &mut State, key: JobKey, seat: Seat) {
    state.local.granted.insert(key, seat);
    pool.wake_workers();
}

/// One job on one thread.
struct RunningJob<'a> {
    pool: &'a Pool,
    ticket: &'a Ticket,
    /// It has none if it was withdrawn during a break.
    seat: Cell<Option<Seat>>,
    is_unwanted: Cell<bool>,
}

impl Host for RunningJob<'_> {
    fn wants_it_abandoned(&self) -> bool {
        self.is_unwanted.get() || self.ticket.withdrawn.load(Ordering::Relaxed)
    }

    fn take_break(&self, busy: Duration) {
        let (pool, key) = (self.pool, self.ticket.key);
        let mut state = pool.state();
        let Some(seat) = self.seat.get().filter(|_| !state.closed) else {
            return;
        };
        if state.queue.suspend(key, busy).is_none() {
            return self.is_unwanted.set(true);
        }
        // The others may be between two generations. Only a job that owes them waits to see.
        let patience = state.queue.scheduler.patience();
        self.seat.set(None);
        if !patience.is_zero() {
            state = pool.wait(state, patience);
        }
        self.pass_on(seat, &mut state);
        while !state.local.granted.contains_key(&key) && !self.wants_it_abandoned() {
            state = pool.wait(state, IDLE_CHECK);
        }
        self.seat.set(state.local.granted.remove(&key));
        self.is_unwanted.set(!state.queue.is_wanted(key));
    }
}

impl RunningJob<'_> {
    /// Gives the seat to the job whose turn it is, which is often this one again.
    fn pass_on(&self, seat: Seat, state: &mut State) {
        let is_reserved = state.local.free_seats.len() < state.local.reserved;
        let work = if is_reserved {
            None
        } else {
            state.queue.take_for_local()
        };
        let needs_a_thread = !matches!(work, Some(Work::Resume(_)));
        if needs_a_thread
            && !state.local.has_a_spare_thread()
            && !state.closed
            && let Err(error) = state.local.add_thread(self.pool, || {})
        {
            // This thread takes up the seat again once it has given up its own pair.
            let cause = format!("cannot start a worker thread: {error}");
            state.queue.fail(self.ticket.key, cause);
        }
        match work {
            Some(Work::Resume(key)) if key == self.ticket.key => {
                state.local.granted.insert(key, seat);
            }
            Some(Work::Resume(key)) => grant(self.pool, state, key, seat),
            Some(Work::Begin(ticket)) => {
                state.local.handed_over.push((seat, ticket));
                self.pool.wake_workers();
            }
            None => {
                state.registry.rest(seat, false, false);
                state.local.free_seats.push(seat);
            }
        }
    }
}
