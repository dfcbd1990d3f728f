use std::time::Instant;

use futures_util::FutureExt;

use super::*;
use crate::{
    arena::{Arena, Limit, Search},
    contest::{Contest, Scoreboard, tests::quick_contest},
    eval::{FeatureSet, Weights},
    worker::{Lane, Order, Seats, Urgency, scheduler::Client},
};

fn without_threads() -> (Pool, Lane) {
    let pool = Pool::start(0, Priority::Normal).unwrap();
    let lane = pool.lane(Client::Run(1), 1);
    (pool, lane)
}

fn order(lane: &Lane, contest: Contest, urgency: Urgency) -> Order {
    let scoreboard = Scoreboard::new(&contest);
    lane.order(contest, scoreboard, urgency)
}

fn quick(lane: &Lane, pairs: u32) -> Order {
    order(lane, quick_contest(pairs), Urgency::Awaited)
}

/// One in which `hand` searches to `limit`.
fn searched(pairs: u32, limit: Limit) -> Contest {
    let mut contest = quick_contest(pairs);
    contest.players[0].agent = Weights::hand(FeatureSet::Mzinga).into();
    contest.players[0].search = Search {
        limit,
        quiescence: 0,
        kind: None,
    };
    contest
}

fn result_of(job: &Job) -> PairResult {
    Arena::new().play(&job.pair, &|| false).unwrap()
}

async fn play_out(lane: &Lane, mut order: Order) -> Vec<(u32, PairResult)> {
    let mut counted = Vec::new();
    while !order.is_settled() {
        let news = tokio::time::timeout(Duration::from_secs(120), lane.news());
        news.await.expect("the order gets its turns");
        counted.extend(order.counted().unwrap());
    }
    counted
}

fn wait_until(pool: &Pool, playing: u64) {
    let began = Instant::now();
    while pool.stats().playing_pairs != playing {
        assert!(began.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[tokio::test]
async fn a_result_counts_once_however_often_it_arrives() {
    let (pool, lane) = without_threads();
    let order = quick(&lane, 1);
    let job = pool.take(5).await.remove(0);
    assert!(pool.complete(job.key, result_of(&job)));
    assert!(!pool.complete(job.key, result_of(&job)));
    assert_eq!(play_out(&lane, order).await.len(), 1);
}

#[tokio::test]
async fn a_job_given_back_is_the_next_one_out() {
    let (pool, lane) = without_threads();
    let _order = quick(&lane, 3);
    let key = pool.take(2).await[1].key;
    pool.give_back(key);
    assert_eq!(pool.take(1).await[0].key, key);
}

#[tokio::test]
async fn background_orders_fill_what_the_awaited_one_leaves() {
    let (pool, lane) = without_threads();
    let _first = order(&lane, quick_contest(2), Urgency::Background);
    let _second = order(&lane, quick_contest(1), Urgency::Background);
    let _third = quick(&lane, 2);
    let jobs = pool.take(9).await;
    let orders: Vec<_> = jobs.iter().map(|job| job.key.order).collect();
    assert_eq!(orders, [3, 3, 1, 1, 2]);
}

#[tokio::test]
async fn an_order_that_is_played_ahead_comes_last_until_it_is_hurried() {
    let (pool, lane) = without_threads();
    let first = order(&lane, quick_contest(2), Urgency::Ahead);
    let _second = order(&lane, quick_contest(1), Urgency::Ahead);
    let _third = order(&lane, quick_contest(2), Urgency::Background);
    assert_eq!(pool.take(1).await[0].key.order, 3);
    first.hurry();
    let jobs = pool.take(9).await;
    let orders: Vec<_> = jobs.iter().map(|job| job.key.order).collect();
    assert_eq!(orders, [1, 1, 3, 2]);
}

#[tokio::test]
async fn pairs_before_a_failure_are_counted_first() {
    let (pool, lane) = without_threads();
    let mut order = quick(&lane, 3);
    let jobs = pool.take(2).await;
    pool.complete(jobs[0].key, result_of(&jobs[0]));
    pool.fail(jobs[1].key, "the cause".to_owned());
    assert_eq!(order.counted().unwrap().len(), 1);
    assert_eq!(order.counted().unwrap_err(), "the cause");
}

#[tokio::test]
async fn jobs_of_a_paused_run_or_another_server_are_not_wanted() {
    let [(ours, our_lane), (theirs, their_lane)] = [without_threads(), without_threads()];
    let _orders = [quick(&our_lane, 1), quick(&their_lane, 1)];
    let keys = [ours.take(1).await[0].key, theirs.take(1).await[0].key];
    assert!(ours.is_wanted(keys[0]) && !ours.is_wanted(keys[1]));
    drop(our_lane);
    assert!(!ours.is_wanted(keys[0]));
}

#[tokio::test]
async fn remote_workers_never_get_pairs_that_depend_on_the_machine() {
    let (pool, lane) = without_threads();
    let timed = searched(3, Limit::Time(Duration::from_millis(1)));
    let _timed = order(&lane, timed, Urgency::Awaited);
    assert!(pool.take(1).now_or_never().is_none());
    let _portable = order(&lane, quick_contest(2), Urgency::Background);
    assert_eq!(pool.take(9).await.len(), 2);
}

#[tokio::test]
async fn a_local_thread_plays_what_a_remote_worker_sits_on() {
    let (pool, lane) = without_threads();
    let order = quick(&lane, 3);
    assert_eq!(pool.take(3).await.len(), 3);
    pool.state().registry = Registry::new(1);
    pool.state().local.add_seat(&pool, 0, || {}).unwrap();
    assert_eq!(play_out(&lane, order).await.len(), 3);
    assert_eq!(pool.stats().reissued_pairs, 3);
    pool.close();
}

#[tokio::test]
async fn endless_searches_leave_the_only_worker_to_others_and_can_be_abandoned() {
    let pool = Pool::start(1, Priority::Normal).unwrap();
    let lanes = [1, 2, 3].map(|run| pool.lane(Client::Run(run), 1));
    let endless = |lane| order(lane, searched(1, Limit::Depth(30)), Urgency::Awaited);
    let orders = [endless(&lanes[0]), endless(&lanes[1])];
    wait_until(&pool, 2);
    assert_eq!(play_out(&lanes[2], quick(&lanes[2], 200)).await.len(), 200);
    drop(orders);
    assert_eq!(play_out(&lanes[2], quick(&lanes[2], 5)).await.len(), 5);
    pool.close();
}

#[tokio::test]
async fn a_pair_that_took_breaks_is_the_pair_that_would_have_been_played_without() {
    let pool = Pool::start(1, Priority::Normal).unwrap();
    let lanes = [1, 2].map(|run| pool.lane(Client::Run(run), 1));
    let long = || searched(1, Limit::Nodes(300_000));
    let _endless = order(&lanes[0], searched(1, Limit::Depth(30)), Urgency::Awaited);
    let played = play_out(&lanes[1], order(&lanes[1], long(), Urgency::Awaited)).await;
    drop(lanes);
    pool.close();
    let alone = Arena::new().play(&long().pair(0), &|| false).unwrap();
    assert_eq!(played[0].1.games, alone.games);
}

#[tokio::test]
async fn no_game_is_played_on_a_seat_that_is_lent_to_a_fit() {
    let pool = Pool::start(1, Priority::Normal).unwrap();
    let lanes = [1, 2].map(|run| pool.lane(Client::Run(run), 1));
    let endless = order(&lanes[0], searched(1, Limit::Depth(30)), Urgency::Awaited);
    wait_until(&pool, 1);
    let reservation = pool.reserve(Seats::All).await;
    assert_eq!(reservation.threads(), 1);
    let waiting = quick(&lanes[1], 3);
    tokio::time::sleep(Duration::from_millis(300)).await;
    assert_eq!(pool.stats().queued_pairs, 3);
    drop(reservation);
    assert_eq!(play_out(&lanes[1], waiting).await.len(), 3);
    drop(endless);
    pool.close();
}

#[tokio::test]
async fn games_go_on_beside_a_fit() {
    let pool = Pool::start(3, Priority::Normal).unwrap();
    let lane = pool.lane(Client::Run(1), 1);
    let reservation = pool.reserve(Seats::BesideGames).await;
    assert_eq!(reservation.threads(), 1);
    let endless = order(&lane, searched(3, Limit::Depth(30)), Urgency::Awaited);
    wait_until(&pool, 2);
    assert_eq!(pool.stats().queued_pairs, 1);
    drop((endless, reservation));
    pool.close();
}
