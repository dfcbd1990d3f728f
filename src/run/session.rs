//! One stretch of a run or match, from a start to a halt: its workers and its writes.
//!
//! Results are noted first and written later, in order and many to a transaction. So the
//! workers can be given the next contest before the last one is on disk. Nothing is
//! announced until it is committed, and what a crash loses is simply played again.

use std::{collections::BTreeSet, path::PathBuf, time::Duration};

use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::{EventKind, news::News};
use crate::{
    arena::PairResult,
    formats::Format,
    store::{
        Contest, ContestId, ContestKind, Generation, Individual, LogKind, PlayedPair, Reader,
        RunId, RunState, Store, StoreError, Write,
    },
    worker::{Lane, Order, Pool},
};

const SAVE_EVERY: Duration = Duration::from_millis(500);

/// What all runs of a service share.
#[derive(Clone)]
pub struct Context {
    pub store: Store,
    pub pool: Pool,
    pub news: News,
}

impl Context {
    /// Where a run's current champion is kept on disk.
    pub fn champion_file(&self, run: RunId) -> PathBuf {
        let folder = self.store.folder().join("champions");
        folder.join(format!("run-{run}.json"))
    }

    /// The database is the record, so a file that cannot be written ends no run.
    pub async fn write_champion_file(&self, run: RunId) {
        let write = async {
            if let Some(champion) = self.store.reader().champion(run).await? {
                Format::find("json")?.replace(&champion.export(), &self.champion_file(run))?;
            }
            anyhow::Ok(())
        };
        if let Err(error) = write.await {
            tracing::warn!(%run, "the champion's file is out of date: {error}");
        }
    }
}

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

/// Something to be written.
pub enum Entry {
    Pairs(Contest, Vec<PlayedPair>),
    /// A contest is complete, perhaps with a verdict.
    End(ContestId, Option<&'static str>),
    Rated(Generation),
    Crowned(Individual),
    DropMoves(u32),
    Log(LogKind, String),
    /// The run is complete, for this reason.
    Finished(String),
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

pub const NEEDS_LOCAL_WORKERS: &str = "games with an outside engine or a time limit are played \
    only on the server's own workers, and it was started with --workers 0";

impl Entry {
    async fn write(&self, run: RunId, write: &mut Write) -> Result<(), StoreError> {
        match self {
            Self::Pairs(contest, pairs) => write.add_pairs(contest, pairs).await,
            Self::End(id, verdict) => write.end_contest(*id, RunState::Finished, *verdict).await,
            Self::Rated(generation) => write.add_generation(run, generation).await,
            Self::Crowned(champion) => write.crown(champion).await,
            Self::DropMoves(generation) => write.drop_moves(run, *generation).await,
            Self::Log(kind, line) => write.log(run, *kind, line).await,
            Self::Finished(why) => {
                write
                    .set_run_state(run, RunState::Finished, Some(why))
                    .await
            }
        }
    }

    /// Logs a saved entry, and returns the event that it makes.
    fn report(&self, run: RunId) -> EventKind {
        match self {
            Self::Log(LogKind::Fault | LogKind::Warning, line) => tracing::warn!(%run, "{line}"),
            Self::Log(_, line) => tracing::info!(%run, "{line}"),
            Self::Finished(why) => tracing::info!(%run, "finished: {why}"),
            Self::Rated(Generation { number, elo, .. }) => {
                tracing::debug!(%run, "generation {number}: mean Elo {}", elo.mean);
            }
            _ => {}
        }
        match self {
            Self::Rated(_) => EventKind::Generation,
            Self::Crowned(_) | Self::Log(LogKind::Proof, _) => EventKind::Champion,
            Self::Finished(_) => EventKind::State,
            _ => EventKind::Progress,
        }
    }
}
