//! Which pairs are waiting, which are out, and whose turn it is.
//!
//! This is the state behind the pool's lock. Nothing here waits or plays.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tokio::sync::Notify;

use super::{
    JobKey,
    scheduler::{Client, Scheduler, Turn},
};
use crate::{
    arena::{EngineCard, PairResult},
    contest::{Contest, Missing},
};

/// Which of one client's orders goes first. Among equals it is the oldest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// The client cannot go on without it.
    Awaited,
    /// It is played by workers that would otherwise have nothing of this client's to do.
    Background,
    /// The same, but only after those. The client will come to it later.
    Ahead,
}

pub struct Queue {
    pub scheduler: Scheduler,
    /// How many pairs a local thread has played while they were out with a remote worker.
    pub reissued: u64,
    server: u64,
    last_order: u64,
    orders: BTreeMap<u64, OpenOrder>,
    /// Each client's orders, in the order in which they are served.
    orders_of: BTreeMap<Client, BTreeSet<(Urgency, u64)>>,
}

struct OpenOrder {
    client: Client,
    urgency: Urgency,
    contest: Arc<Contest>,
    is_portable: bool,
    /// A remote worker needs all of these to be sent any of the pairs.
    engines: Vec<EngineCard>,
    waiting: Missing,
    out: BTreeMap<u32, Claim>,
    /// The part of `out` that only a remote worker has.
    remote_only: BTreeSet<u32>,
    /// Pairs that a local thread has begun, and that wait for a turn to go on.
    suspended: VecDeque<u32>,
    results: Vec<(u32, PairResult)>,
    failure: Option<String>,
    withdrawn: Arc<AtomicBool>,
    news: Arc<Notify>,
}

/// What a pair that is out has been charged.
struct Claim {
    /// There is none while it is suspended.
    turn: Option<Turn>,
    /// The CPU time of its earlier turns.
    paid: Duration,
}

/// A job that has been handed out. Its pair is made outside the lock.
pub struct Ticket {
    pub key: JobKey,
    pub contest: Arc<Contest>,
    pub withdrawn: Arc<AtomicBool>,
}

/// What a local thread's turn is for.
pub enum Work {
    Begin(Ticket),
    /// The thread that has this suspended job is to go on with it.
    Resume(JobKey),
}

impl Queue {
    pub fn new(server: u64) -> Self {
        Self {
            scheduler: Scheduler::default(),
            reissued: 0,
            server,
            last_order: 0,
            orders: BTreeMap::new(),
            orders_of: BTreeMap::new(),
        }
    }

    /// Returns the order's id. `news` is notified when the client should collect without delay.
    pub fn submit(
        &mut self,
        client: Client,
        contest: Arc<Contest>,
        waiting: Missing,
        urgency: Urgency,
        news: Arc<Notify>,
    ) -> u64 {
        self.last_order += 1;
        let mut engines = Vec::new();
        for card in contest.engines().map(EngineCard::needed_for) {
            if !engines.contains(&card) {
                engines.push(card);
            }
        }
        let order = OpenOrder {
            engines,
            client,
            urgency,
            is_portable: contest.is_portable(),
            contest,
            waiting,
            out: BTreeMap::new(),
            remote_only: BTreeSet::new(),
            suspended: VecDeque::new(),
            results: Vec::new(),
            failure: None,
            withdrawn: Arc::default(),
            news,
        };
        self.orders.insert(self.last_order, order);
        let orders = self.orders_of.entry(client).or_default();
        orders.insert((urgency, self.last_order));
        self.update_readiness(client);
        self.last_order
    }

    /// Makes an order awaited, and has its client look at what has been played of it.
    pub fn hurry(&mut self, id: u64) {
        if let Some(order) = self.orders.get_mut(&id)
            && let Some(orders) = self.orders_of.get_mut(&order.client)
        {
            orders.remove(&(order.urgency, id));
            order.urgency = Urgency::Awaited;
            orders.insert((order.urgency, id));
            order.news.notify_one();
        }
    }

    /// Drops an order, and has its games abandoned. Returns whether any were in progress.
    pub fn withdraw(&mut self, id: u64) -> bool {
        let Some(order) = self.orders.remove(&id) else {
            return false;
        };
        order.withdrawn.store(true, Ordering::Relaxed);
        if let Some(orders) = self.orders_of.get_mut(&order.client) {
            orders.remove(&(order.urgency, id));
        }
        for turn in order.out.values().filter_map(|claim| claim.turn) {
            self.scheduler.refund(turn);
        }
        self.update_readiness(order.client);
        !order.out.is_empty() || !order.suspended.is_empty()
    }

    pub fn leave(&mut self, client: Client) {
        for (_, id) in self.orders_of.remove(&client).unwrap_or_default() {
            self.withdraw(id);
        }
        self.scheduler.leave(client);
    }

    /// The results that have come in since the last call, and why a pair cannot be played.
    pub fn collect(&mut self, id: u64) -> (Vec<(u32, PairResult)>, Option<String>) {
        match self.orders.get_mut(&id) {
            Some(order) => (std::mem::take(&mut order.results), order.failure.clone()),
            None => (Vec::new(), None),
        }
    }

    /// The engines of each order that has any.
    pub fn engines_needed(&self) -> Vec<(Client, Vec<EngineCard>)> {
        let orders = self
            .orders
            .values()
            .filter(|order| !order.engines.is_empty());
        orders
            .map(|order| (order.client, order.engines.clone()))
            .collect()
    }

    /// For a worker that has the engines of these `cards`.
    pub fn take_for_remote(&mut self, cards: &[EngineCard]) -> Option<Ticket> {
        let is_for_remote = |order: &OpenOrder| {
            order.is_portable
                && order.waiting.count() > 0
                && EngineCard::can_play_all(cards, &order.engines)
        };
        let (orders, orders_of) = (&self.orders, &self.orders_of);
        let first = |client| first_order(orders, orders_of, client, is_for_remote);
        let turn = self.scheduler.pick(|client| first(client).is_some())?;
        let ticket = self.hand_out(first(turn.client)?, turn)?;
        let order = self.orders.get_mut(&ticket.key.order)?;
        order.remote_only.insert(ticket.key.index);
        Some(ticket)
    }

    /// A client's suspended pairs go before its new ones, so that it never has many.
    pub fn take_for_local(&mut self) -> Option<Work> {
        let Some(turn) = self.scheduler.pick(|_| true) else {
            return self.take_copy().map(Work::Begin);
        };
        let first = |has_work: fn(&OpenOrder) -> bool| {
            first_order(&self.orders, &self.orders_of, turn.client, has_work)
        };
        let Some(id) = first(|order| !order.suspended.is_empty()) else {
            let id = first(|order| order.waiting.count() > 0)?;
            return self.hand_out(id, turn).map(Work::Begin);
        };
        let order = self.orders.get_mut(&id)?;
        let index = order.suspended.pop_front()?;
        match order.out.get_mut(&index) {
            Some(claim) => claim.turn = Some(turn),
            // A remote worker has finished it meanwhile, as its thread is about to find.
            None => self.scheduler.refund(turn),
        }
        self.update_readiness(turn.client);
        Some(Work::Resume(self.key(id, index)))
    }

    fn hand_out(&mut self, id: u64, turn: Turn) -> Option<Ticket> {
        let order = self.orders.get_mut(&id)?;
        let index = order.waiting.take_first()?;
        let claim = Claim {
            turn: Some(turn),
            paid: Duration::ZERO,
        };
        order.out.insert(index, claim);
        self.update_readiness(turn.client);
        Some(self.ticket(id, index))
    }

    /// A second copy of a job that a remote worker has, so that a slow one holds nothing up.
    /// Two copies of an engine's pair may differ, and the first to end would favour short games.
    fn take_copy(&mut self) -> Option<Ticket> {
        let (id, index) = self
            .orders
            .iter_mut()
            .filter(|(_, order)| order.engines.is_empty())
            .find_map(|(&id, order)| Some((id, order.remote_only.pop_first()?)))?;
        self.reissued += 1;
        Some(self.ticket(id, index))
    }

    /// Ends the turn of a job that has kept its worker `busy` so long. It is first in line for its client's
    /// next turn. Returns `None` if the job is wanted no more.
    pub fn suspend(&mut self, key: JobKey, busy: Duration) -> Option<()> {
        let order = self.order_wanting(key)?;
        order.suspended.push_front(key.index);
        let (client, claim) = (order.client, order.out.get_mut(&key.index)?);
        let cost = busy.saturating_sub(std::mem::replace(&mut claim.paid, busy));
        if let Some(turn) = claim.turn.take() {
            self.scheduler.settle(turn, cost);
        }
        self.update_readiness(client);
        Some(())
    }

    fn update_readiness(&mut self, client: Client) {
        let has_work = |order: &OpenOrder| order.waiting.count() > 0 || !order.suspended.is_empty();
        let first = first_order(&self.orders, &self.orders_of, client, has_work);
        self.scheduler.set_ready(client, first.is_some());
    }

    fn key(&self, order: u64, index: u32) -> JobKey {
        JobKey {
            server: self.server,
            order,
            index,
        }
    }

    fn ticket(&self, order: u64, index: u32) -> Ticket {
        Ticket {
            key: self.key(order, index),
            contest: self.orders[&order].contest.clone(),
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
        let claim = order.out.remove(&key.index)?;
        let cost = result.busy.saturating_sub(claim.paid);
        order.remote_only.remove(&key.index);
        order.results.push((key.index, result));
        let is_complete = order.waiting.count() == 0 && order.out.is_empty();
        if is_complete || order.contest.sprt.is_some() {
            order.news.notify_one();
        }
        if let Some(turn) = claim.turn {
            self.scheduler.settle(turn, cost);
        }
        Some(())
    }

    pub fn give_back(&mut self, key: JobKey) -> Option<()> {
        let order = self.order_wanting(key)?;
        // If a local thread is playing a copy, that one will do.
        order.remote_only.take(&key.index)?;
        let turn = order.out.remove(&key.index)?.turn?;
        order.waiting.put_back(key.index);
        self.scheduler.refund(turn);
        self.update_readiness(turn.client);
        Some(())
    }

    /// No more pairs of the job's order go to remote workers.
    pub fn stop_sending(&mut self, key: JobKey) {
        if let Some(order) = self.order_wanting(key) {
            order.is_portable = false;
        }
    }

    pub fn fail(&mut self, key: JobKey, cause: String) {
        if let Some(order) = self.order_wanting(key) {
            order.failure.get_or_insert(cause);
            order.waiting.clear();
            order.news.notify_one();
            let client = order.client;
            self.update_readiness(client);
        }
    }

    /// How many runs and matches have ordered pairs and not left.
    pub fn clients(&self) -> usize {
        self.orders_of.len()
    }

    /// How many pairs are waiting, and how many are out.
    pub fn depth(&self) -> (u64, u64) {
        self.orders.values().fold((0, 0), |(waiting, out), order| {
            (
                waiting + order.waiting.count(),
                out + order.out.len() as u64,
            )
        })
    }
}

/// The id of the client's most urgent order that `has_work`.
fn first_order(
    orders: &BTreeMap<u64, OpenOrder>,
    orders_of: &BTreeMap<Client, BTreeSet<(Urgency, u64)>>,
    client: Client,
    has_work: impl Fn(&OpenOrder) -> bool,
) -> Option<u64> {
    let mut ids = orders_of.get(&client)?.iter().map(|&(_, id)| id);
    ids.find(|id| has_work(&orders[id]))
}
