//! The server's account of the pairs that it has sent out.
//!
//! Every job taken from the pool is waiting here or is in a parcel with a running or
//! future deadline. So whatever the broker or a worker loses is sent again, with no need
//! to know how it was lost. Nothing here waits or talks to the broker.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::networks::Networks;
use super::pace::Pace;
use crate::arena::EngineCard;
use crate::worker::nats::protocol::{self, HEARTBEAT, ParcelId};
use crate::worker::{Job, Pool};

/// A job fails once this many workers have vanished while they were playing it.
const MOST_LOSSES: u32 = 5;

/// The first number of a parcel that goes straight to the worker that has asked for it.
const FIRST_ASKED: ParcelId = 1 << 52;

/// An engine's pair may take any time, and two copies of it may differ. So it is sent again only
/// when its worker has not said for so long that it holds it.
const LONGEST_SILENCE: Duration = HEARTBEAT.saturating_mul(10);

/// A job, shared between the parcels that hold copies of it.
pub struct Task {
    pub job: Job,
    copies: AtomicU32,
    losses: AtomicU32,
}

impl Task {
    fn new(job: Job) -> Arc<Self> {
        Arc::new(Self {
            job,
            copies: 0.into(),
            losses: 0.into(),
        })
    }
}

struct Parcel {
    /// Never empty, and all from one order.
    tasks: Vec<Arc<Task>>,
    /// When it was first known to have left the queue. With engines, when it was last heard of.
    started: Option<Instant>,
    holder: Option<String>,
    copied: bool,
}

/// The most that a message takes beside its pairs or results.
const BYTES_OF_A_HEADING: usize = 256;

pub struct Ledger {
    pool: Pool,
    /// Any worker can play these. A job with engines waits in the pool.
    waiting: VecDeque<Arc<Task>>,
    parcels: BTreeMap<ParcelId, Parcel>,
    published: ParcelId,
    next_asked: ParcelId,
    /// The queue is first in, first out, and the parcels below this have left it.
    dequeued: ParcelId,
    pace: Pace,
    has_warned_of_size: bool,
    pub networks: Networks,
}

impl Ledger {
    pub fn new(pool: Pool) -> Self {
        Self {
            pool,
            waiting: VecDeque::new(),
            parcels: BTreeMap::new(),
            published: 0,
            next_asked: FIRST_ASKED,
            dequeued: 0,
            pace: Pace::default(),
            has_warned_of_size: false,
            networks: Networks::default(),
        }
    }

    pub fn published(&self) -> ParcelId {
        self.published
    }

    /// The queue is kept short, so that the pool's scheduler decides what is played next.
    pub fn has_room(&self, threads: u64) -> bool {
        self.published - self.dequeued < threads
    }

    pub fn add(&mut self, jobs: Vec<Job>) {
        self.waiting.extend(jobs.into_iter().map(Task::new));
    }

    /// The next parcel to publish, if there is work and room for it.
    pub fn pack(&mut self, threads: u64, max_bytes: usize) -> Option<Vec<u8>> {
        if !self.has_room(threads) {
            return None;
        }
        let message = self.add_parcel(self.published, &[], threads, max_bytes)?;
        self.published += 1;
        Some(message)
    }

    /// The next parcel for a worker that has the engines of these `cards`, if there is work for it.
    pub fn pack_for(
        &mut self,
        worker: &str,
        cards: &[EngineCard],
        threads: u64,
        max_bytes: usize,
    ) -> Option<Vec<u8>> {
        let id = self.next_asked;
        let message = self.add_parcel(id, cards, threads.max(1), max_bytes)?;
        self.next_asked += 1;
        let parcel = self.parcels.get_mut(&id)?;
        (parcel.started, parcel.holder) = (Some(Instant::now()), Some(worker.to_owned()));
        Some(message)
    }

    fn add_parcel(
        &mut self,
        id: ParcelId,
        cards: &[EngineCard],
        threads: u64,
        max_bytes: usize,
    ) -> Option<Vec<u8>> {
        let room = max_bytes.saturating_sub(BYTES_OF_A_HEADING);
        let (first, mut lines) = loop {
            let task = self.next_task(cards)?;
            let line = protocol::encode(&task.job.pair.to_ref());
            match line.len().max(task.job.pair.most_result_bytes()) {
                bytes if bytes > room => self.keep_at_home(&task, bytes, max_bytes),
                _ => break (task, line),
            }
        };
        // Parcels shrink as the work runs out, so that all threads finish together.
        let fair = (self.pool.stats().queued_pairs + self.waiting.len() as u64) / (2 * threads);
        let size = match first.copies.load(Relaxed) {
            0 if !first.job.needs_engines => self
                .pace
                .parcel_size(&first.job.pair)
                .min(fair as usize + 1),
            _ => 1,
        };
        self.take_from_pool((size - 1).saturating_sub(self.waiting.len()));

        let size = size.min(room / first.job.pair.most_result_bytes());
        let order = first.job.key.order;
        let mut tasks = vec![first];
        while tasks.len() < size
            && let Some(index) = self
                .waiting
                .iter()
                .position(|task| task.job.key.order == order)
        {
            let line = protocol::encode(&self.waiting[index].job.pair.to_ref());
            if lines.len() + line.len() > room {
                break;
            }
            lines.extend(line);
            tasks.extend(self.waiting.remove(index));
        }
        let message = [protocol::encode(&id), lines].concat();
        for task in &tasks {
            self.networks.offer(&task.job.pair);
        }
        self.parcels.insert(
            id,
            Parcel {
                tasks,
                started: None,
                holder: None,
                copied: false,
            },
        );
        Some(message)
    }

    fn keep_at_home(&mut self, task: &Task, bytes: usize, max_bytes: usize) {
        let cause = format!(
            "a pair or its result may take {bytes} bytes, which is too much for the broker's \
             max_payload of {max_bytes}; raise that, or lower max_plies"
        );
        if !std::mem::replace(&mut self.has_warned_of_size, true) {
            tracing::warn!("such pairs are played only by the server's own workers: {cause}");
        }
        self.pool.keep_local(task.job.key, cause);
    }

    fn next_task(&mut self, cards: &[EngineCard]) -> Option<Arc<Task>> {
        while let Some(task) = self.waiting.pop_front() {
            if self.pool.is_wanted(task.job.key) {
                return Some(task);
            }
        }
        self.pool.take_now(1, cards).pop().map(Task::new)
    }

    fn take_from_pool(&mut self, most: usize) {
        self.add(self.pool.take_now(most, &[]));
    }

    /// Starts the clock of every parcel below `end`.
    pub fn note_dequeued(&mut self, end: ParcelId, now: Instant) {
        let end = end.clamp(self.dequeued, self.published);
        for (_, parcel) in self.parcels.range_mut(self.dequeued..end) {
            parcel.started = Some(now);
        }
        self.dequeued = end;
    }

    /// Notes who is playing a parcel, and returns whether it is still wanted.
    pub fn hold(&mut self, id: ParcelId, worker: &str, now: Instant) -> bool {
        self.note_heard_of(id, now);
        let Some(parcel) = self.parcels.get_mut(&id) else {
            return false;
        };
        parcel.holder = Some(worker.to_owned());
        if parcel.tasks[0].job.needs_engines {
            parcel.started = Some(now);
        }
        true
    }

    fn note_heard_of(&mut self, id: ParcelId, now: Instant) {
        if id < FIRST_ASKED {
            self.note_dequeued(id + 1, now);
        }
    }

    /// Closes a parcel whose results have come. The caller now answers for its tasks.
    pub fn close(&mut self, id: ParcelId, now: Instant) -> Option<Vec<Arc<Task>>> {
        self.note_heard_of(id, now);
        let Parcel { tasks, started, .. } = self.parcels.remove(&id)?;
        let took = now - started.unwrap_or(now);
        if !tasks[0].job.needs_engines {
            self.pace
                .learn(&tasks[0].job.pair, took / tasks.len() as u32);
        }
        Some(tasks)
    }

    /// Puts tasks at the head of the line.
    pub fn send_again(&mut self, tasks: Vec<Arc<Task>>) {
        for task in tasks.into_iter().rev() {
            if task.job.needs_engines {
                self.pool.give_back(task.job.key)
            } else {
                self.waiting.push_front(task)
            }
        }
    }

    /// Sends again what a worker was playing, and returns whether there was anything.
    /// If it `vanished`, those pairs may be what killed it.
    pub fn release(&mut self, worker: &str, vanished: bool) -> bool {
        let held = self
            .parcels
            .extract_if(.., |_, parcel| parcel.holder.as_deref() == Some(worker));
        let held: Vec<_> = held.map(|(_, parcel)| parcel).collect();
        let any = !held.is_empty();
        for Parcel { tasks, copied, .. } in held {
            for task in &tasks {
                if vanished && task.losses.fetch_add(1, Relaxed) + 1 == MOST_LOSSES {
                    let cause = format!(
                        "{MOST_LOSSES} workers vanished while playing the same pair, the last being {worker}"
                    );
                    self.pool.fail(task.job.key, cause);
                }
            }
            if !copied {
                self.send_again(tasks);
            }
        }
        any
    }

    /// Makes copies of late parcels and forgets unwanted ones. Returns those that a worker
    /// should stop playing.
    pub fn sweep(&mut self, now: Instant) -> Vec<(ParcelId, String)> {
        let (mut late, mut unwanted) = (Vec::new(), Vec::new());
        self.parcels.retain(|&id, parcel| {
            if !parcel
                .tasks
                .iter()
                .any(|task| self.pool.is_wanted(task.job.key))
            {
                unwanted.extend(parcel.holder.take().map(|holder| (id, holder)));
                return false;
            }
            let Task { job, copies, .. } = &*parcel.tasks[0];
            if job.needs_engines {
                let is_lost = parcel
                    .started
                    .is_some_and(|started| now - started > LONGEST_SILENCE);
                if is_lost {
                    late.append(&mut parcel.tasks);
                }
                return !is_lost;
            }
            let patience = self
                .pace
                .patience(&job.pair, parcel.tasks.len(), copies.load(Relaxed));
            if !parcel.copied
                && parcel
                    .started
                    .is_some_and(|started| now - started > patience)
            {
                parcel.copied = true;
                late.extend(parcel.tasks.iter().cloned());
            }
            true
        });
        for task in &late {
            task.copies.fetch_add(1, Relaxed);
        }
        self.send_again(late);
        unwanted
    }

    /// Returns every job to the pool, but for those that a worker has asked for.
    pub fn give_back_queued(&mut self) {
        let asked = self.parcels.split_off(&FIRST_ASKED);
        self.give_back();
        self.parcels = asked;
    }

    fn give_back(&mut self) {
        let sent = std::mem::take(&mut self.parcels)
            .into_values()
            .flat_map(|parcel| parcel.tasks);
        // Each goes to the front of its queue, so the last goes first.
        for task in sent.chain(self.waiting.drain(..)).rev() {
            self.pool.give_back(task.job.key);
        }
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.give_back();
    }
}

#[cfg(test)]
mod tests;
