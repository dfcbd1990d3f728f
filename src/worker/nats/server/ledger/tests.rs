use std::time::Duration;

use super::*;
use crate::arena::{Arena, Pair};
use crate::contest::{Scoreboard, tests::quick_contest};
use crate::worker::scheduler::Client;
use crate::worker::{Lane, Order, Priority, Urgency};

const MEGABYTE: usize = 1 << 20;

fn ledger_with(pairs: u32) -> (Ledger, (Order, Lane)) {
    let pool = Pool::start(0, Priority::Normal).unwrap();
    let lane = pool.lane(Client::Run(1), 1);
    let contest = quick_contest(pairs);
    let scoreboard = Scoreboard::new(&contest);
    let order = lane.order(contest, scoreboard, Urgency::Awaited);
    (Ledger::new(pool), (order, lane))
}

/// The numbers of the pairs in the next parcel, for one thread.
fn next(ledger: &mut Ledger) -> Vec<u64> {
    let pairs = ledger
        .pack(1, MEGABYTE)
        .map(|parcel| protocol::body::<Pair<crate::eval::ModelRef>>(&parcel).unwrap());
    let contest = quick_contest(200);
    let number = |pair: Pair<_>| (0..200).find(|&index| contest.pair(index).seed == pair.seed);
    let numbers = pairs.into_iter().flatten().filter_map(number);
    numbers.map(u64::from).collect()
}

#[test]
fn quick_pairs_travel_together_until_few_are_left() {
    let (mut ledger, _lane) = ledger_with(200);
    let now = Instant::now();
    let mut sizes = Vec::new();
    while let size @ 1.. = next(&mut ledger).len() {
        assert!(
            next(&mut ledger).is_empty(),
            "the queue holds one parcel a thread"
        );
        ledger.close(sizes.len() as u64, now).unwrap();
        sizes.push(size);
    }
    assert_eq!((sizes[0], sizes[1], sizes[sizes.len() - 1]), (1, 32, 1));
    assert_eq!(sizes.iter().sum::<usize>(), 200);
}

#[test]
fn a_late_parcel_is_copied_and_its_holder_told_when_the_copy_wins() {
    let (mut ledger, (mut order, _lane)) = ledger_with(1);
    let start = Instant::now();
    let after = |seconds| start + Duration::from_secs(seconds);
    assert_eq!(next(&mut ledger), [0]);
    ledger.sweep(after(100));
    assert!(ledger.hold(0, "slow", after(100)));
    ledger.sweep(after(101));
    assert!(
        next(&mut ledger).is_empty(),
        "time in the queue does not count"
    );

    ledger.sweep(after(110));
    assert_eq!(next(&mut ledger), [0]);
    let job = ledger.close(1, after(111)).unwrap()[0].job.clone();
    ledger
        .pool
        .complete(job.key, Arena::new().play(&job.pair, &|| false).unwrap());
    assert_eq!(ledger.sweep(after(111)), [(0, "slow".to_owned())]);
    assert!(ledger.close(0, after(112)).is_none());
    assert_eq!(order.counted().unwrap().len(), 1);
}

#[test]
fn a_pair_that_outlives_five_workers_fails_its_run() {
    let (mut ledger, (mut order, _lane)) = ledger_with(1);
    for id in 0..10 {
        assert!(order.counted().is_ok());
        assert_eq!(next(&mut ledger), [0]);
        ledger.hold(id, "unlucky", Instant::now());
        // Workers that say goodbye are not held against it.
        assert!(ledger.release("unlucky", id % 2 == 1));
    }
    assert!(order.counted().unwrap_err().contains("5 workers vanished"));
}

#[test]
fn a_lost_connection_returns_the_jobs_to_the_pool() {
    let (mut ledger, _lane) = ledger_with(3);
    let pool = ledger.pool.clone();
    next(&mut ledger);
    assert_eq!(pool.stats().queued_pairs, 2);
    drop(ledger);
    assert_eq!(pool.stats().queued_pairs, 3);
}
