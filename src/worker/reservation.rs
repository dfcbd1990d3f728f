//! Lends the pool's seats to other work, such as a fit, so that it never crowds the games.

use std::{
    thread,
    time::{Duration, Instant},
};

use tokio::{sync::OwnedMutexGuard, time::sleep};

use super::{
    Pool, Priority,
    slowdown::{slow_down, slowed},
};

/// How long more seats are waited for, once there is one. A seat comes free between two moves.
const PATIENCE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(2);

/// Work beside the games has one in so many of the workers. It is then done in time if it takes
/// half as much CPU time as the games that are played meanwhile.
const WORKERS_FOR_A_SEAT: usize = 3;

/// How many of the local seats that one run is due it asks for.
#[derive(Clone, Copy)]
pub enum Seats {
    /// As many as leave most of its workers playing. The remote ones count too.
    BesideGames,
    /// It has no games to play meanwhile.
    All,
}

/// Seats on which no game is played until this is dropped.
pub struct Reservation {
    pool: Pool,
    seats: usize,
    began: Instant,
    _turn: OwnedMutexGuard<()>,
}

impl Pool {
    /// Waits for the seats, of which it gets at least one. A pool with no seats plays no game
    /// here, so then all cores are free.
    pub async fn reserve(&self, seats: Seats) -> Reservation {
        let mut reservation = Reservation {
            _turn: self.reservation_turn().lock_owned().await,
            pool: self.clone(),
            seats: cores(),
            began: Instant::now(),
        };
        let wanted = {
            let mut state = self.state();
            let of_the_pool = match seats {
                Seats::BesideGames => state.registry.all_threads().div_ceil(WORKERS_FOR_A_SEAT),
                Seats::All => state.local.seats,
            };
            let runs = state.queue.clients().max(1);
            state.local.reserved = of_the_pool.min(state.local.seats).div_ceil(runs);
            state.local.reserved
        };
        if wanted == 0 {
            return reservation;
        }
        loop {
            {
                let mut state = self.state();
                let free = state.local.free_seats();
                if free >= wanted || (free > 0 && reservation.began.elapsed() > slowed(PATIENCE)) {
                    reservation.seats = free.min(wanted);
                    reservation.began = Instant::now();
                    state.local.reserved = reservation.seats;
                    return reservation;
                }
            }
            sleep(POLL).await;
        }
    }
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

impl Reservation {
    /// How many threads may be kept busy.
    pub fn threads(&self) -> usize {
        self.seats.min(cores())
    }

    /// Gives the seats back, after work that has taken `cpu` on all threads together.
    pub fn end(self, cpu: Duration, is_unwanted: impl Fn() -> bool) {
        slow_down(self.began, cpu / self.seats as u32, is_unwanted);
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
