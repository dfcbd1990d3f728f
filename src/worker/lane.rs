//! One run's or match's place in the pool.

use std::{sync::Arc, time::Duration};

use tokio::sync::Notify;

use super::{Order, Pool, scheduler::Client};
use crate::arena::PairResult;

/// What a pair is taken to cost until some have been played.
const FIRST_ESTIMATE: Duration = Duration::from_millis(10);

/// Dropping it abandons its games and gives up its share.
pub struct Lane {
    pool: Pool,
    client: Client,
    news: Arc<Notify>,
}

impl Pool {
    /// A client may have one lane at a time.
    pub fn lane(&self, client: Client, share: u32) -> Lane {
        let scheduler = &mut self.state().queue.scheduler;
        scheduler.join(client, share, FIRST_ESTIMATE);
        Lane {
            pool: self.clone(),
            client,
            news: Arc::default(),
        }
    }

    pub fn set_share(&self, client: Client, share: u32) {
        self.state().queue.scheduler.set_share(client, share);
    }
}

impl Lane {
    /// Replaces the lane's earlier order.
    pub fn submit(&self, order: Order) {
        let news = self.news.clone();
        self.pool.state().queue.submit(self.client, order, news);
        self.pool.wake_workers();
    }

    /// Abandons what is left of the order.
    pub fn withdraw(&self) {
        self.pool.state().queue.withdraw(self.client);
    }

    /// Returns when the order is complete or has failed, or a sequential one has a result.
    /// Other results gather quietly, which saves a thread switch for each.
    pub async fn news(&self) {
        self.news.notified().await;
    }

    /// The new results with their indexes, or why a pair cannot be played.
    pub fn collect(&self) -> Result<Vec<(u32, PairResult)>, String> {
        self.pool.state().queue.collect(self.client)
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        let queue = &mut self.pool.state().queue;
        queue.withdraw(self.client);
        queue.scheduler.leave(self.client);
    }
}
