//! Plays many pairs on several threads, for commands that need no server.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::thread;

use super::{Arena, Pair, PairResult, PlayError};

/// Hands `each` the results in the order of `pairs`, until it breaks, so that what it sees
/// does not depend on the number of `threads`. Pairs played beyond that are dropped.
pub fn play_in_order<B>(
    pairs: impl Iterator<Item = Pair> + Send,
    threads: NonZeroUsize,
    abandon: &(dyn Fn() -> bool + Sync),
    mut each: impl FnMut(PairResult) -> ControlFlow<B>,
) -> Result<ControlFlow<B>, PlayError> {
    let pairs = Mutex::new(pairs.enumerate());
    let next_pair = || pairs.lock().ok()?.next();
    let over = AtomicBool::new(false);
    let stop = || over.load(Relaxed) || abandon();
    thread::scope(|scope| {
        let (sender, results) = mpsc::sync_channel(threads.get() * 64);
        for _ in 0..threads.get() {
            let sender = sender.clone();
            scope.spawn(move || {
                let mut arena = Arena::new();
                while let Some((index, pair)) = next_pair() {
                    let result = arena.play(&pair, &stop);
                    let failed = result.is_err();
                    if sender.send((index, result)).is_err() || failed {
                        return;
                    }
                }
            });
        }
        drop(sender);
        let outcome = reorder(results).try_for_each(|result| match result.map(&mut each) {
            Ok(flow) => flow.map_break(Ok),
            Err(error) => ControlFlow::Break(Err(error)),
        });
        over.store(true, Relaxed);
        match outcome {
            ControlFlow::Continue(()) => Ok(ControlFlow::Continue(())),
            ControlFlow::Break(end) => end.map(ControlFlow::Break),
        }
    })
}

/// The items of `numbered` in the order 0, 1, 2 and so on.
fn reorder<T>(numbered: mpsc::Receiver<(usize, T)>) -> impl Iterator<Item = T> {
    let mut early = BTreeMap::new();
    (0..).map_while(move |index| {
        while !early.contains_key(&index) {
            let (arrived, item) = numbered.recv().ok()?;
            early.insert(arrived, item);
        }
        early.remove(&index)
    })
}
