//! Lets a benchmark run more workers than the machine has cores, by making each of them slow.

use std::{
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

const CHECK_EVERY: Duration = Duration::from_millis(20);

static FACTOR: LazyLock<Option<u32>> =
    LazyLock::new(|| std::env::var("HIVETUNE_SLOWDOWN").ok()?.parse().ok());

/// Waits until work that took `cpu` on each of its seats has lasted `HIVETUNE_SLOWDOWN` times as
/// long, if that is set.
pub fn slow_down(began: Instant, cpu: Duration, is_unwanted: impl Fn() -> bool) {
    let Some(factor) = *FACTOR else {
        return;
    };
    while let Some(left) = (cpu * factor).checked_sub(began.elapsed())
        && !is_unwanted()
    {
        thread::sleep(left.min(CHECK_EVERY));
    }
}

/// A time as it passes for such workers.
pub fn slowed(time: Duration) -> Duration {
    time * FACTOR.unwrap_or(1)
}
