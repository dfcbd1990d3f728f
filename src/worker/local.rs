//! A worker thread of this machine.

use std::{
    sync::{PoisonError, atomic::Ordering},
    time::Duration,
};

use super::{Pool, play, queue::Ticket};
use crate::arena::Arena;

/// How often an idle thread looks for a remote worker's job to play too.
const IDLE_CHECK: Duration = Duration::from_millis(100);

/// Plays jobs until the pool is closed.
pub fn work(pool: &Pool, thread: usize) {
    give_way();
    let mut arena = Arena::new();
    while let Some(ticket) = next_job(pool, thread) {
        let pair = (ticket.pair)(ticket.key.index);
        let outcome = play(&mut arena, &pair, &|| {
            ticket.withdrawn.load(Ordering::Relaxed)
        });
        let played = matches!(outcome, Ok(Some(_)));
        pool.state().registry.rest(thread, played, outcome.is_err());
        match outcome {
            Ok(Some(result)) => _ = pool.complete(ticket.key, result),
            Ok(None) => {}
            Err(cause) => pool.fail(ticket.key, cause),
        }
    }
}

/// Lets requests and changes of generation go ahead of this thread's games.
fn give_way() {
    // Elsewhere the priority is the whole process's.
    #[cfg(target_os = "linux")]
    // SAFETY: `nice` touches no memory. If it fails, the priority merely stays as it is.
    unsafe {
        libc::nice(10);
    }
}

fn next_job(pool: &Pool, thread: usize) -> Option<Ticket> {
    let mut state = pool.state();
    let patience = state.queue.scheduler.patience();
    if !patience.is_zero() {
        let woken = pool.0.work_for_threads.wait_timeout(state, patience);
        state = woken.unwrap_or_else(PoisonError::into_inner).0;
    }
    while !state.closed {
        let queue = &mut state.queue;
        if let Some(ticket) = queue.take(false).or_else(|| queue.take_copy()) {
            state.registry.begin(thread);
            return Some(ticket);
        }
        let woken = pool.0.work_for_threads.wait_timeout(state, IDLE_CHECK);
        state = woken.unwrap_or_else(PoisonError::into_inner).0;
    }
    None
}
