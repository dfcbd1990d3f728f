//! Time in which this process was running.
//!
//! The system's clock goes on after Ctrl-Z, and on some systems while the machine sleeps. So a
//! thread looks at it many times a second, and a long gap between two looks is left out.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(20);
/// A busy machine does not keep a sleeping thread waiting for so long.
const SHORTEST_SUSPENSION: Duration = Duration::from_millis(250);

/// As [`Instant`], but it stands still while the process is stopped or the machine sleeps.
#[derive(Clone, Copy)]
pub struct Stopwatch(Duration);

impl Stopwatch {
    pub fn start() -> Self {
        Self(time_awake())
    }

    pub fn elapsed(&self) -> Duration {
        time_awake().saturating_sub(self.0)
    }
}

static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
/// Both in nanoseconds. They change only under the lock in [`look`], and in this order.
static SUSPENDED: AtomicU64 = AtomicU64::new(0);
static LAST_LOOK: AtomicU64 = AtomicU64::new(0);

static IS_WATCHED: LazyLock<bool> = LazyLock::new(|| {
    let watch = || {
        loop {
            look();
            thread::sleep(TICK);
        }
    };
    let named = thread::Builder::new().name("stopwatch".to_owned());
    named.spawn(watch).is_ok()
});

/// A timed search asks this all the time, so it takes no lock unless there has been a gap.
fn time_awake() -> Duration {
    if !*IS_WATCHED {
        return ORIGIN.elapsed();
    }
    let last_look = Duration::from_nanos(LAST_LOOK.load(SeqCst));
    let suspended = Duration::from_nanos(SUSPENDED.load(SeqCst));
    let now = ORIGIN.elapsed();
    if now.saturating_sub(last_look) < SHORTEST_SUSPENSION {
        return now.saturating_sub(suspended);
    }
    look()
}

fn look() -> Duration {
    static LOCK: Mutex<()> = Mutex::new(());
    let _lock = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    let now = ORIGIN.elapsed();
    let gap = now.saturating_sub(Duration::from_nanos(LAST_LOOK.load(SeqCst)));
    if gap >= SHORTEST_SUSPENSION {
        SUSPENDED.fetch_add(gap.as_nanos() as u64, SeqCst);
    }
    LAST_LOOK.store(now.as_nanos() as u64, SeqCst);
    now.saturating_sub(Duration::from_nanos(SUSPENDED.load(SeqCst)))
}
