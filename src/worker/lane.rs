//! One run's or match's place in the pool, and the contests that it has ordered there.

use std::{sync::Arc, time::Duration};

use tokio::sync::Notify;

use super::{Pool, Urgency, scheduler::Client};
use crate::{
    arena::PairResult,
    contest::{Contest, Scoreboard},
    stats::Pentanomial,
};

/// What a pair is taken to cost until some have been played.
const FIRST_ESTIMATE: Duration = Duration::from_millis(10);

/// Dropping it abandons its games and gives up its share.
pub struct Lane {
    pool: Pool,
    client: Client,
    news: Arc<Notify>,
}

/// A contest whose pairs are with the workers. Dropping it abandons those that are left.
pub struct Order {
    pool: Pool,
    id: u64,
    contest: Arc<Contest>,
    scoreboard: Scoreboard,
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
    /// Orders the pairs that the scoreboard lacks.
    pub fn order(&self, contest: Contest, scoreboard: Scoreboard, urgency: Urgency) -> Order {
        let (contest, missing) = (Arc::new(contest), scoreboard.missing());
        let (theirs, news) = (contest.clone(), self.news.clone());
        let mut state = self.pool.state();
        let id = state
            .queue
            .submit(self.client, theirs, missing, urgency, news);
        drop(state);
        self.pool.wake_workers();
        Order {
            pool: self.pool.clone(),
            id,
            contest,
            scoreboard,
        }
    }

    /// Returns when one of its orders is complete or has failed, or one with a sequential test
    /// has a result. Other results gather quietly, which saves a thread switch for each.
    pub async fn news(&self) {
        self.news.notified().await;
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        self.pool.state().queue.leave(self.client);
        self.pool.wake_workers();
    }
}

impl Order {
    pub fn contest(&self) -> &Arc<Contest> {
        &self.contest
    }

    pub fn is_settled(&self) -> bool {
        self.scoreboard.is_settled()
    }

    pub fn score(&self) -> Pentanomial {
        self.scoreboard.score()
    }

    /// From now on it is [`Urgency::Awaited`].
    pub fn hurry(&self) {
        self.pool.state().queue.hurry(self.id);
    }

    /// The pairs that have been counted since the last call, in order and with their numbers.
    /// Once there are no more, it is an error if some pair cannot be played.
    pub fn counted(&mut self) -> Result<Vec<(u32, PairResult)>, String> {
        let (results, failure) = self.pool.state().queue.collect(self.id);
        let counted = self.scoreboard.count(results);
        match failure {
            _ if self.is_settled() => self.withdraw(),
            Some(cause) if counted.is_empty() => return Err(cause),
            _ => {}
        }
        Ok(counted)
    }

    fn withdraw(&self) {
        if self.pool.state().queue.withdraw(self.id) {
            // A pair that is taking a break has to hear of it.
            self.pool.wake_workers();
        }
    }
}

impl Drop for Order {
    fn drop(&mut self) {
        self.withdraw();
    }
}
