//! Spreads independent work over threads without changing its result.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{num::NonZero, panic, thread};

const CHUNK: usize = 16;

/// Maps `items` in order on every core. Each thread has its own `scratch()`,
/// which must not affect the results.
pub fn map<Item: Sync, Scratch, Out: Send>(
    items: &[Item],
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, &Item) -> Out + Sync,
) -> Vec<Out> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let next = AtomicUsize::new(0);
    let work_through = || {
        let mut scratch = scratch();
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(chunk) = items.chunks(CHUNK).nth(index) else {
                return done;
            };
            let results = chunk.iter().map(|item| work(&mut scratch, item));
            done.push((index, results.collect::<Vec<_>>()));
        }
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..cores.min(items.len().div_ceil(CHUNK)))
            .map(|_| scope.spawn(work_through))
            .collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .flat_map(|done| done.unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect()
    });
    done.sort_unstable_by_key(|&(index, _)| index);
    done.into_iter().flat_map(|(_, results)| results).collect()
}
