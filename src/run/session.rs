//! One stretch of a run or match, from a start to a halt: its workers and its writes.
//!
//! Results are noted first and written later, in order and many to a transaction. So the
//! workers can be given the next contest before the last one is on disk. Nothing is
//! announced until it is committed, and what a crash loses is simply played again.

use std::{collections::BTreeSet, time::Duration};

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{EventKind, context::Context, entry::Entry};
use crate::{
    arena::PairResult,
    store::{ContestKind, LogKind, Reader, RunId, StoreError, Write},
    worker::{Lane, Order},
};

pub const NEEDS_LOCAL_WORKERS: &str = "games with an outside engine or a time limit are played \
    only on the server's own workers, and it was started with --workers 0";

const SAVE_EVERY: Duration = Duration::from_millis(500);

/// Why a session ends early.
pub enum Halt {
    /// By a command, or because the server stops.
    Interrupted,
    Store(StoreError),
    Failed(String),
}

impl From<StoreError> for Halt {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

pub struct Session<'a> {
    pub run: RunId,
    pub context: &'a Context,
    lane: &'a Lane,
    interrupt: &'a CancellationToken,
    /// An ad-hoc match leaves its run's totals and live figures alone.
    is_match: bool,
    unsaved: Vec<Entry>,
    started: Instant,
    saved_at: Instant,
    games: u64,
}

impl<'a> Session<'a> {
    pub fn new(
        run: RunId,
        is_match: bool,
        context: &'a Context,
        lane: &'a Lane,
        interrupt: &'a CancellationToken,
    ) -> Self {
        Self {
            run,
            context,
            lane,
            interrupt,
            is_match,
            unsaved: Vec::new(),
            started: Instant::now(),
            saved_at: Instant::now(),
            games: 0,
        }
    }

    pub fn reader(&self) -> &'a Reader {
        self.context.store.reader()
    }

    /// The games and seconds of this session so far.
    pub fn totals(&self) -> (u64, f64) {
        (self.games, self.started.elapsed().as_secs_f64())
    }

    pub fn submit(&self, kind: ContestKind, order: Order) -> Result<(), Halt> {
        if !order.portable && self.context.pool.stats().threads == 0 {
            return Err(Halt::Failed(NEEDS_LOCAL_WORKERS.to_owned()));
        }
        self.lane.submit(order);
        if !self.is_match {
            (self.context.news).update(self.run, |pulse| pulse.activity = Some(kind));
        }
        Ok(())
    }

    pub fn withdraw(&self) {
        self.lane.withdraw();
    }

    /// Waits for some of the submitted pairs, and saves what has been noted when it is time.
    pub async fn results(&mut self) -> Result<Vec<(u32, PairResult)>, Halt> {
        loop {
            if self.interrupt.is_cancelled() {
                return Err(Halt::Interrupted);
            }
            if self.saved_at.elapsed() >= SAVE_EVERY && !self.unsaved.is_empty() {
                self.save().await?;
            }
            let wait = SAVE_EVERY.checked_sub(self.saved_at.elapsed());
            tokio::select! {
                () = self.lane.news() => {}
                () = tokio::time::sleep(wait.unwrap_or(SAVE_EVERY)) => {}
                () = self.interrupt.cancelled() => {}
            }
            let results = self.lane.collect().map_err(Halt::Failed)?;
            if !results.is_empty() {
                return Ok(results);
            }
        }
    }

    /// Waits for other work than games.
    pub async fn wait_for<T>(&self, work: impl Future<Output = T>) -> Result<T, Halt> {
        (self.interrupt.run_until_cancelled(work).await).ok_or(Halt::Interrupted)
    }

    pub fn note(&mut self, entry: Entry) {
        match (entry, self.unsaved.last_mut()) {
            (Entry::Pairs(contest, pairs), last) => {
                self.games += 2 * pairs.len() as u64;
                match last {
                    Some(Entry::Pairs(same, earlier)) if same.id == contest.id => {
                        earlier.extend(pairs);
                    }
                    _ => self.unsaved.push(Entry::Pairs(contest, pairs)),
                }
            }
            (entry, _) => self.unsaved.push(entry),
        }
    }

    pub async fn save(&mut self) -> Result<(), StoreError> {
        self.save_with(async |_| Ok(())).await
    }

    /// Writes what has been noted and then `more`, in one transaction.
    pub async fn save_with<T>(
        &mut self,
        more: impl AsyncFnOnce(&mut Write) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let mut write = self.context.store.write().await?;
        let saved_before = std::mem::replace(&mut self.saved_at, Instant::now());
        if !self.is_match {
            let elapsed = self.saved_at - saved_before;
            write.add_elapsed(self.run, elapsed.as_secs_f64()).await?;
        }
        let entries = std::mem::take(&mut self.unsaved);
        for entry in &entries {
            entry.write(self.run, &mut write).await?;
        }
        let answer = more(&mut write).await?;
        write.commit().await?;
        self.announce(&entries).await;
        Ok(answer)
    }

    async fn announce(&mut self, saved: &[Entry]) {
        let (run, news) = (self.run, &self.context.news);
        if self.is_match {
            return news.announce(run, EventKind::Match);
        }
        let mut kinds = BTreeSet::new();
        for entry in saved {
            kinds.insert(entry.report(run));
            if let Entry::Pairs(_, pairs) = entry {
                let stalled = news.update(run, |pulse| {
                    pulse.games += 2 * pairs.len() as u64;
                    pulse.stalled.take()
                });
                if let Some(cause) = stalled {
                    kinds.insert(EventKind::State);
                    let line = format!("going on after a pause: {cause}");
                    self.unsaved.push(Entry::Log(LogKind::State, line));
                }
            }
        }
        if kinds.contains(&EventKind::Champion) {
            self.context.write_champion_file(run).await;
        }
        for kind in kinds {
            news.announce(run, kind);
        }
    }
}
