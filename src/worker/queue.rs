//! Which pairs are waiting, which are out, and whose turn it is.
//!
//! This is the state behind the pool's lock. Nothing here waits or plays.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use tokio::sync::Notify;

use super::{
    JobKey, Order,
    job::PairMaker,
    scheduler::{Client, Scheduler, Turn},
};
use crate::arena::PairResult;

pub struct Queue {
    pub scheduler: Scheduler,
    /// How many pairs a local thread has played while they were out with a remote worker.
    pub reissued: u64,
    server: u64,
    last_order: u64,
    orders: BTreeMap<u64, OpenOrder>,
    /// A client has one order at a time.
    order_of: BTreeMap<Client, u64>,
}

struct OpenOrder {
    client: Client,
    pair: PairMaker,
    portable: bool,
    sequential: bool,
    waiting: VecDeque<u32>,
    out: BTreeMap<u32, Turn>,
    /// The part of `out` that only a remote worker has.
    remote_only: BTreeSet<u32>,
    results: Vec<(u32, PairResult)>,
    failure: Option<String>,
    withdrawn: Arc<AtomicBool>,
    news: Arc<Notify>,
}

/// A job that has been handed out. Its pair is made outside the lock.
pub struct Ticket {
    pub key: JobKey,
    pub pair: PairMaker,
    pub withdrawn: Arc<AtomicBool>,
}

impl Queue {
    pub fn new(server: u64) -> Self {
        Self {
            scheduler: Scheduler::default(),
            reissued: 0,
            server,
            last_order: 0,
            orders: BTreeMap::new(),
            order_of: BTreeMap::new(),
        }
    }

    /// `news` is notified when the client should collect without delay.
    pub fn submit(&mut self, client: Client, order: Order, news: Arc<Notify>) {
        self.withdraw(client);
        self.last_order += 1;
        self.scheduler.set_ready(client, !order.indexes.is_empty());
        self.order_of.insert(client, self.last_order);
        let order = OpenOrder {
            client,
            pair: order.pair,
            portable: order.portable,
            sequential: order.sequential,
            waiting: order.indexes.into(),
            out: BTreeMap::new(),
            remote_only: BTreeSet::new(),
            results: Vec::new(),
            failure: None,
            withdrawn: Arc::default(),
            news,
        };
        self.orders.insert(self.last_order, order);
    }

    /// Drops the client's order, and has the games in progress abandoned.
    pub fn withdraw(&mut self, client: Client) {
        let order = self.order_of.remove(&client);
        if let Some(order) = order.and_then(|id| self.orders.remove(&id)) {
            order.withdrawn.store(true, Ordering::Relaxed);
            self.scheduler.set_ready(client, false);
            for turn in order.out.into_values() {
                self.scheduler.refund(turn);
            }
        }
    }

    /// The results that have come in since the last call, or why a pair cannot be played.
    pub fn collect(&mut self, client: Client) -> Result<Vec<(u32, PairResult)>, String> {
        let order = self.order_of.get(&client);
        match order.and_then(|id| self.orders.get_mut(id)) {
            Some(OpenOrder {
                failure: Some(cause),
                ..
            }) => Err(cause.clone()),
            Some(order) => Ok(std::mem::take(&mut order.results)),
            None => Ok(Vec::new()),
        }
    }

    pub fn take(&mut self, remote: bool) -> Option<Ticket> {
        let is_portable = |client| self.orders[&self.order_of[&client]].portable;
        let turn = self
            .scheduler
            .pick(|client| !remote || is_portable(client))?;
        let id = self.order_of[&turn.client];
        let order = self.orders.get_mut(&id)?;
        let index = order.waiting.pop_front()?;
        if order.waiting.is_empty() {
            self.scheduler.set_ready(turn.client, false);
        }
        order.out.insert(index, turn);
        if remote {
            order.remote_only.insert(index);
        }
        Some(self.ticket(id, index))
    }

    /// A second copy of a job that a remote worker has, so that a slow one holds nothing up.
    pub fn take_copy(&mut self) -> Option<Ticket> {
        let (id, index) = (self.orders.iter_mut())
            .find_map(|(&id, order)| Some((id, order.remote_only.pop_first()?)))?;
        self.reissued += 1;
        Some(self.ticket(id, index))
    }

    fn ticket(&self, order: u64, index: u32) -> Ticket {
        let server = self.server;
        Ticket {
            key: JobKey {
                server,
                order,
                index,
            },
            pair: self.orders[&order].pair.clone(),
            withdrawn: self.orders[&order].withdrawn.clone(),
        }
    }

    /// The order of a job that is out.
    fn order_wanting(&mut self, key: JobKey) -> Option<&mut OpenOrder> {
        let order = self.orders.get_mut(&key.order)?;
        (key.server == self.server && order.out.contains_key(&key.index)).then_some(order)
    }

    pub fn is_wanted(&mut self, key: JobKey) -> bool {
        self.order_wanting(key).is_some()
    }

    /// Only a job's first result counts.
    pub fn complete(&mut self, key: JobKey, result: PairResult) -> Option<()> {
        let order = self.order_wanting(key)?;
        let (turn, cost) = (order.out.remove(&key.index)?, result.cpu);
        order.remote_only.remove(&key.index);
        order.results.push((key.index, result));
        if order.sequential || (order.waiting.is_empty() && order.out.is_empty()) {
            order.news.notify_one();
        }
        self.scheduler.settle(turn, cost);
        Some(())
    }

    pub fn give_back(&mut self, key: JobKey) -> Option<()> {
        let order = self.order_wanting(key)?;
        // If a local thread is playing a copy, that one will do.
        order.remote_only.take(&key.index)?;
        let turn = order.out.remove(&key.index)?;
        order.waiting.push_front(key.index);
        self.scheduler.refund(turn);
        self.scheduler.set_ready(turn.client, true);
        Some(())
    }

    pub fn fail(&mut self, key: JobKey, cause: String) {
        if let Some(order) = self.order_wanting(key) {
            order.failure.get_or_insert(cause);
            order.waiting.clear();
            order.news.notify_one();
            let client = order.client;
            self.scheduler.set_ready(client, false);
        }
    }

    /// How many pairs are waiting, and how many are out.
    pub fn depth(&self) -> (u64, u64) {
        self.orders.values().fold((0, 0), |(waiting, out), order| {
            (
                waiting + order.waiting.len() as u64,
                out + order.out.len() as u64,
            )
        })
    }
}
