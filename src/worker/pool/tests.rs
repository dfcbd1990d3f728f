use std::sync::Arc;

use futures_util::FutureExt;

use super::*;
use crate::{
    arena::{Arena, Pair, Player, Search},
    hive::GameType,
    worker::{Order, scheduler::Client},
};

fn order(pairs: u32, portable: bool) -> Order {
    Order {
        indexes: (0..pairs).collect(),
        pair: Arc::new(|index| Pair {
            game_type: GameType::BASE,
            opening: Vec::new(),
            a: Player::Random,
            b: Player::Random,
            search: Search::depth(1, 0),
            max_plies: 10,
            seed: index.into(),
        }),
        portable,
        sequential: false,
    }
}

fn result_of(job: &Job) -> PairResult {
    Arena::new().play(&job.pair, &|| false).unwrap()
}

#[tokio::test]
async fn a_result_counts_once_however_often_it_arrives() {
    let pool = Pool::start(0).unwrap();
    let lane = pool.lane(Client::Run(1), 1);
    lane.submit(order(1, true));
    let job = pool.take(5).await.remove(0);
    assert!(pool.complete(job.key, result_of(&job)));
    assert!(!pool.complete(job.key, result_of(&job)));
    lane.news().await;
    assert_eq!(lane.collect().unwrap().len(), 1);
}

#[tokio::test]
async fn a_job_given_back_is_the_next_one_out() {
    let pool = Pool::start(0).unwrap();
    let lane = pool.lane(Client::Run(1), 1);
    lane.submit(order(3, true));
    let key = pool.take(2).await[1].key;
    pool.give_back(key);
    assert_eq!(pool.take(1).await[0].key, key);
}

#[tokio::test]
async fn jobs_of_a_paused_run_or_another_server_are_not_wanted() {
    let pools = [Pool::start(0).unwrap(), Pool::start(0).unwrap()];
    let lanes = pools.each_ref().map(|pool| pool.lane(Client::Run(1), 1));
    lanes.iter().for_each(|lane| lane.submit(order(1, true)));
    let keys = [pools[0].take(1).await[0].key, pools[1].take(1).await[0].key];
    assert!(pools[0].is_wanted(keys[0]) && !pools[0].is_wanted(keys[1]));
    drop(lanes);
    assert!(!pools[0].is_wanted(keys[0]));
}

#[tokio::test]
async fn remote_workers_never_get_pairs_that_depend_on_the_machine() {
    let pool = Pool::start(0).unwrap();
    let lane = pool.lane(Client::Run(1), 1);
    lane.submit(order(3, false));
    assert!(pool.take(1).now_or_never().is_none());
}

#[tokio::test]
async fn a_local_thread_plays_what_a_remote_worker_sits_on() {
    let pool = Pool::start(0).unwrap();
    let lane = pool.lane(Client::Run(1), 1);
    lane.submit(order(3, true));
    assert_eq!(pool.take(3).await.len(), 3);
    pool.state().registry = Registry::new(1);
    let theirs = pool.clone();
    let thread = thread::spawn(move || local::work(&theirs, 0));
    lane.news().await;
    assert_eq!(lane.collect().unwrap().len(), 3);
    assert_eq!(pool.stats().reissued_pairs, 3);
    pool.close();
    thread.join().unwrap();
}
