//! The units of work, and playing one without letting a panic out.

use std::{
    any::Any,
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
};

use crate::arena::{Arena, Host, Pair, PairResult, PlayError};

/// Names a job. A key of another server process never matches one of ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JobKey {
    pub(super) server: u64,
    pub(super) order: u64,
    pub(super) index: u32,
}

impl fmt::Display for JobKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}-{}-{}", self.server, self.order, self.index)
    }
}

/// Everything that a worker needs to play one pair.
#[derive(Clone, Debug)]
pub struct Job {
    pub key: JobKey,
    pub pair: Pair,
    /// Whether its contest has outside engines, so that only some workers may be sent it.
    pub needs_engines: bool,
}

/// `None` if the pair was abandoned. The error says why it cannot be played.
pub fn play(arena: &mut Arena, pair: &Pair, host: &dyn Host) -> Result<Option<PairResult>, String> {
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        #[cfg(debug_assertions)]
        panic_if_asked(pair);
        arena.play(pair, host)
    }));
    match attempt {
        Ok(Ok(result)) => Ok(Some(result)),
        Ok(Err(PlayError::Abandoned)) => Ok(None),
        Ok(Err(error)) => Err(format!("{:#}", anyhow::Error::new(error))),
        Err(panic) => {
            // The panic may have left the search or an engine in mid-move.
            *arena = Arena::new();
            Err(format!("a game panicked: {}", panic_message(&*panic)))
        }
    }
}

pub fn panic_message(panic: &(dyn Any + Send)) -> &str {
    (panic.downcast_ref::<String>().map(String::as_str))
        .or_else(|| panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message")
}

/// Lets a test of the real binary cause a panic in the games with a given ply limit, after a
/// given number of their pairs.
#[cfg(debug_assertions)]
fn panic_if_asked(pair: &Pair) {
    use std::sync::atomic::{AtomicU32, Ordering};

    static PAIRS: AtomicU32 = AtomicU32::new(0);
    let number = |name| std::env::var(name).ok()?.parse::<u32>().ok();
    if number("HIVETUNE_PANIC_AT_MAX_PLIES") == Some(pair.rules.max_plies) {
        let spared = number("HIVETUNE_PANIC_AFTER_PAIRS").unwrap_or(0);
        let is_spared = PAIRS.fetch_add(1, Ordering::Relaxed) < spared;
        assert!(is_spared, "HIVETUNE_PANIC_AT_MAX_PLIES is set");
    }
}
