//! How a pair that is being played hears from whoever ordered it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::cpu;

/// Most pairs are over before their first break. A longer one offers its thread often.
const FIRST_BREAK: Duration = Duration::from_millis(250);
const BREAK_EVERY: Duration = Duration::from_millis(20);

/// Whoever has a pair played. A closure is one that only says when to abandon it.
pub trait Host {
    /// It is asked many times a second.
    fn wants_it_abandoned(&self) -> bool;

    /// Called now and then while no clock runs, with the time that the pair has kept its worker
    /// busy. It may let other games go first.
    fn take_break(&self, _busy: Duration) {}
}

impl<F: Fn() -> bool> Host for F {
    fn wants_it_abandoned(&self) -> bool {
        self()
    }
}

/// Counts what one pair costs, and keeps its breaks.
pub(super) struct PairMeter<'a> {
    host: &'a dyn Host,
    thread_time_before: Duration,
    waited_for_engines: Cell<Duration>,
    cpu_of_engines: Cell<Duration>,
    next_break: Cell<Instant>,
}

impl<'a> PairMeter<'a> {
    pub fn start(host: &'a dyn Host) -> Self {
        Self {
            host,
            thread_time_before: cpu::thread_time(),
            waited_for_engines: Cell::default(),
            cpu_of_engines: Cell::default(),
            next_break: Cell::new(Instant::now() + FIRST_BREAK),
        }
    }

    pub fn is_abandoned(&self) -> bool {
        self.host.wants_it_abandoned()
    }

    pub fn take_break_if_due(&self) {
        if Instant::now() >= self.next_break.get() {
            self.host.take_break(self.busy());
            self.next_break.set(Instant::now() + BREAK_EVERY);
        }
    }

    pub fn add_wait_for_engine(&self, time: Duration) {
        self.waited_for_engines.update(|waited| waited + time);
    }

    pub fn add_cpu_of_engine(&self, time: Duration) {
        self.cpu_of_engines.update(|cpu| cpu + time);
    }

    /// The thread's CPU time, plus the time that it has waited for outside engines.
    pub fn busy(&self) -> Duration {
        self.cpu_of_thread() + self.waited_for_engines.get()
    }

    pub fn cpu(&self) -> Duration {
        self.cpu_of_thread() + self.cpu_of_engines.get()
    }

    fn cpu_of_thread(&self) -> Duration {
        cpu::thread_time().saturating_sub(self.thread_time_before)
    }
}
