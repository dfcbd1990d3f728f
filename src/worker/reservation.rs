//! Lends the pool's seats to other work, such as a fit, so that it never crowds the games.

use std::{thread, time::Duration};

use tokio::{
    sync::OwnedMutexGuard,
    time::{Instant, sleep},
};

use super::{Pool, Priority};

/// How long more seats are waited for, once there is one. A seat comes free between two moves.
const PATIENCE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(2);

/// Seats on which no game is played until this is dropped.
pub struct Reservation {
    pool: Pool,
    threads: usize,
    _turn: OwnedMutexGuard<()>,
}

impl Pool {
    /// Waits for as many seats as one of the present runs and matches is due, and at least one.
    /// A pool with no seats plays no game here, so then all cores are free.
    pub async fn reserve(&self) -> Reservation {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut reservation = Reservation {
            _turn: self.reservation_turn().lock_owned().await,
            pool: self.clone(),
            threads: cores,
        };
        let wanted = {
            let mut state = self.state();
            let seats = state.local.seats.div_ceil(state.queue.clients().max(1));
            state.local.reserved = seats.min(cores);
            state.local.reserved
        };
        if wanted == 0 {
            return reservation;
        }
        let began = Instant::now();
        loop {
            {
                let mut state = self.state();
                let free = state.local.free_seats();
                if free >= wanted || (free > 0 && began.elapsed() > PATIENCE) {
                    reservation.threads = free.min(wanted);
                    state.local.reserved = reservation.threads;
                    return reservation;
                }
            }
            sleep(POLL).await;
        }
    }
}

impl Reservation {
    /// How many threads may be kept busy.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// For each of those threads to call first, with its number. It gives it the games' priority.
    pub fn thread_setup(&self) -> impl Fn(usize) + Send + Sync + use<> {
        let priority: Priority = self.pool.priority();
        move |_| priority.thread_setup()()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.pool.state().local.reserved = 0;
        self.pool.wake_workers();
    }
}
