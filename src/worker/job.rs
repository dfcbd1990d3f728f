//! The units of work, and playing one without letting a panic out.

use std::{
    any::Any,
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use crate::arena::{Arena, Pair, PairResult, PlayError};

/// Makes the pair with a given index.
pub type PairMaker = Arc<dyn Fn(u32) -> Pair + Send + Sync>;

/// The pairs of one contest that have yet to be played.
pub struct Order {
    /// They are handed out in this order.
    pub indexes: Vec<u32>,
    pub pair: PairMaker,
    /// Whether any machine would play the same games, so that they may go to remote workers.
    pub portable: bool,
    /// Whether each result is wanted at once, because it may make the rest needless.
    pub sequential: bool,
}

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
}

/// `None` if the pair was abandoned. The error says why it cannot be played.
pub fn play(
    arena: &mut Arena,
    pair: &Pair,
    abandon: &dyn Fn() -> bool,
) -> Result<Option<PairResult>, String> {
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        #[cfg(debug_assertions)]
        panic_if_asked(pair);
        arena.play(pair, abandon)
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

/// Lets a test of the real binary cause a panic in the games of one run.
#[cfg(debug_assertions)]
fn panic_if_asked(pair: &Pair) {
    let asked = std::env::var("HIVETUNE_PANIC_AT_MAX_PLIES");
    assert!(
        asked != Ok(pair.max_plies.to_string()),
        "HIVETUNE_PANIC_AT_MAX_PLIES is set"
    );
}
