//! The scheduler with made-up jobs and a made-up clock.

use std::{collections::BTreeMap, time::Duration};

use rand::RngExt;

use super::{Client, Scheduler, TraceLine};
use crate::seed;

/// A run that always has a job ready.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub share: u32,
    /// The mean cost of its jobs.
    pub cost: Duration,
}

/// The endless trace of `workers` playing for the runs in `loads`, which are numbered from 1.
/// A job costs its run's mean, give or take at most the fraction `spread` of it.
pub fn simulate(
    loads: &[Load],
    workers: u32,
    spread: f64,
    seed: u64,
) -> impl Iterator<Item = TraceLine> {
    let mut scheduler = Scheduler::default();
    let mut costs = BTreeMap::new();
    for (load, id) in loads.iter().zip(1..) {
        scheduler.join(Client::Run(id), load.share, load.cost);
        scheduler.set_ready(Client::Run(id), true);
        costs.insert(Client::Run(id), load.cost);
    }
    let mut random = seed::stream(seed, "scheduler", [0, 0]);
    // Each worker's job, by the time when it ends.
    let mut jobs: BTreeMap<_, _> = (0..workers)
        .map(|worker| ((Duration::ZERO, worker), None))
        .collect();
    std::iter::from_fn(move || {
        let ((now, worker), finished) = jobs.pop_first()?;
        if let Some((turn, cost)) = finished {
            scheduler.settle(turn, cost);
        }
        let turn = scheduler.pick(|_| true)?;
        let cost = costs[&turn.client].mul_f64(1.0 + spread * random.random_range(-1.0..=1.0));
        jobs.insert((now + cost, worker), Some((turn, cost)));
        scheduler.trace().back().copied()
    })
}
