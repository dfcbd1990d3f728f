//! One stretch of a run or match, from a start to a halt: its workers and its writes.
//!
//! Results are noted first and written later, in order and many to a transaction. So the
//! workers can be given the next contest before the last one is on disk. Nothing is
//! announced until it is committed, and what a crash loses is simply played again.

mod recording;

use std::{collections::BTreeSet, time::Duration};

use tokio_util::sync::CancellationToken;

pub use recording::Recording;

use super::{Activity, EventKind, builds::Builds, context::Context, entry::Entry};
use crate::{
    arena::{PairResult, Stopwatch},
    contest::{Contest, Scoreboard},
    store::{ContestId, ContestRow, JobId, LogKind, Reader, RunId, StoreError, Write},
    worker::{Lane, Order, Urgency},
};

pub const NEEDS_LOCAL_WORKERS: &str = "timed games between built-in players are played \
    only on the server's own workers, and it was started with --workers 0";

/// Whatever is running is started again with the server. After so many starts that each ended
/// the process before a game was stored, it is taken to be the cause.
const MOST_FRUITLESS_STARTS: u32 = 5;

const SAVE_EVERY: Duration = Duration::from_millis(500);

/// A moment by a session's own clock.
#[derive(Clone, Copy)]
pub struct Deadline {
    seconds: f64,
}

impl Deadline {
    pub const NEVER: Self = Self::after(f64::INFINITY);

    /// So many seconds after the session began.
    pub const fn after(seconds: f64) -> Self {
        Self { seconds }
    }
}

/// Why a session ends early.
pub enum Halt {
    /// By a command, or because the server stops.
    Interrupted,
    Store(StoreError),
    /// The machine lacks something for the moment.
    Shortage(String),
    /// It waits for the user, for this reason.
    Paused(String),
    Failed(String),
}

impl From<StoreError> for Halt {
    fn from(error: StoreError) -> Self {
        Self::Store(error)
    }
}

pub struct Session<'a> {
    /// For a match, the run that lists it.
    pub run: RunId,
    pub context: &'a Context,
    /// Its contests are played only by these builds of their engines.
    pub builds: Builds,
    lane: &'a Lane,
    interrupt: &'a CancellationToken,
    /// A match leaves every run's totals and live figures alone.
    match_id: Option<ContestId>,
    /// Contests that are played and stored whenever the session waits for anything.
    background: Vec<Recording>,
    unsaved: Vec<Entry>,
    /// It stands still while the process is suspended.
    clock: Stopwatch,
    saved_at: Duration,
    games: u64,
    /// Whether the store still counts this start as one that has come to nothing.
    is_fruitless: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        run: RunId,
        match_id: Option<ContestId>,
        context: &'a Context,
        lane: &'a Lane,
        interrupt: &'a CancellationToken,
    ) -> Self {
        Self {
            run,
            context,
            builds: Builds::default(),
            lane,
            interrupt,
            match_id,
            background: Vec::new(),
            unsaved: Vec::new(),
            clock: Stopwatch::start(),
            saved_at: Duration::ZERO,
            games: 0,
            is_fruitless: false,
        }
    }

    pub fn reader(&self) -> &'a Reader {
        self.context.store.reader()
    }

    /// Called before the session does anything that could end the process. It counts this start
    /// once, and fails if too many before it have come to nothing.
    pub async fn count_start(&mut self) -> Result<(), Halt> {
        if self.is_fruitless || self.games > 0 {
            return Ok(());
        }
        let started = self.started_task();
        let counted = self.save_with(async |write| write.count_start(started).await);
        let earlier = counted.await?;
        self.is_fruitless = true;
        if earlier < MOST_FRUITLESS_STARTS {
            return Ok(());
        }
        Err(Halt::Failed(format!(
            "it was set aside, because the server ended abruptly after each of its last \
             {earlier} starts before it had stored a game. It may need more memory than there \
             is, or something else may have killed the server. Resume it to try again"
        )))
    }

    /// For a session that broke off in mid-step. What it had noted is played again.
    pub fn discard_unsaved(&mut self) {
        self.unsaved.clear();
    }

    /// Saves what has been noted, for a session that ends in good order.
    pub async fn end(&mut self) -> Result<(), StoreError> {
        let started = self.started_task();
        self.save_with(async |write| write.forget_starts(started).await)
            .await
    }

    fn started_task(&self) -> JobId {
        self.match_id.map_or(JobId::Run(self.run), JobId::Match)
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt.is_cancelled()
    }

    /// The games and seconds of this session so far.
    pub fn totals(&self) -> (u64, f64) {
        (self.games, self.clock.elapsed().as_secs_f64())
    }

    pub fn has_passed(&self, deadline: Deadline) -> bool {
        self.totals().1 >= deadline.seconds
    }

    /// Hands the workers the pairs that the scoreboard lacks.
    pub fn order(
        &self,
        mut contest: Contest,
        scoreboard: Scoreboard,
        urgency: Urgency,
    ) -> Result<Order, Halt> {
        for player in &mut contest.players {
            player.pin_build(|engine| self.builds.of(engine));
        }
        if !contest.is_portable() && self.context.pool.stats().threads == 0 {
            return Err(Halt::Failed(NEEDS_LOCAL_WORKERS.to_owned()));
        }
        // The openings that were played before take a while to draw again.
        if let Some(last) = scoreboard.frontier().min(contest.pairs()).checked_sub(1) {
            while !contest.openings.draw_towards(contest.pairing(last).opening) {
                self.check_interrupt()?;
            }
        }
        Ok(self.lane.order(contest, scoreboard, urgency))
    }

    /// Waits for the next pairs of a contest that is not settled. The caller notes them. There
    /// are none once the deadline has passed.
    pub async fn counted(
        &mut self,
        recording: &mut Recording,
        deadline: Deadline,
    ) -> Result<Vec<(u32, PairResult)>, Halt> {
        self.show_activity(Activity::Playing(recording.row.kind));
        while !self.has_passed(deadline) {
            self.wait(deadline).await?;
            let counted = recording.order.counted().map_err(Halt::Failed)?;
            if !counted.is_empty() {
                return Ok(counted);
            }
        }
        Ok(Vec::new())
    }

    pub fn play_in_background(&mut self, recording: Recording) {
        self.background.push(recording);
    }

    /// Oldest first.
    pub fn background(&self) -> impl Iterator<Item = &ContestRow> {
        self.background.iter().map(|recording| &recording.row)
    }

    /// All the games that the contests in the background have, those of earlier sessions too.
    pub fn games_in_background(&self) -> u64 {
        let pairs = self
            .background
            .iter()
            .map(|recording| recording.order.score().pairs());
        2 * pairs.sum::<u64>()
    }

    /// Waits until a contest in the background is settled or the deadline has passed, and takes it out.
    pub async fn finish(&mut self, id: ContestId, deadline: Deadline) -> Result<Recording, Halt> {
        let place = self.background().position(|row| row.id == id);
        let place = place.ok_or(StoreError::Unreadable("a contest"))?;
        self.record_background()?;
        self.background[place].order.hurry();
        while !self.background[place].order.is_settled() && !self.has_passed(deadline) {
            self.show_activity(Activity::Playing(self.background[place].row.kind));
            self.wait(deadline).await?;
        }
        Ok(self.background.remove(place))
    }

    /// Waits for other work than games, and drops it at the deadline.
    pub async fn wait_for<T>(
        &mut self,
        work: impl Future<Output = T>,
        deadline: Deadline,
    ) -> Result<Option<T>, Halt> {
        let mut work = std::pin::pin!(work);
        loop {
            self.save_if_due().await?;
            tokio::select! {
                done = &mut work => return Ok(Some(done)),
                () = self.news(deadline) => self.record_background()?,
            }
            if self.has_passed(deadline) {
                return Ok(None);
            }
        }
    }

    /// Returns when there may be results, having saved what was noted if it is time.
    async fn wait(&mut self, deadline: Deadline) -> Result<(), Halt> {
        self.save_if_due().await?;
        self.news(deadline).await;
        self.record_background()
    }

    async fn save_if_due(&mut self) -> Result<(), Halt> {
        self.check_interrupt()?;
        let has_first_games = self.is_fruitless && self.games > 0;
        if has_first_games || self.since_saving() >= SAVE_EVERY && !self.unsaved.is_empty() {
            self.save().await?;
        }
        Ok(())
    }

    async fn news(&self, deadline: Deadline) {
        let until_save = SAVE_EVERY.checked_sub(self.since_saving());
        let most = until_save.unwrap_or(SAVE_EVERY).as_secs_f64();
        let seconds = (deadline.seconds - self.totals().1).clamp(0.0, most);
        tokio::select! {
            () = self.lane.news() => {}
            () = tokio::time::sleep(Duration::from_secs_f64(seconds)) => {}
            () = self.interrupt.cancelled() => {}
        }
    }

    fn since_saving(&self) -> Duration {
        self.clock.elapsed().saturating_sub(self.saved_at)
    }

    fn check_interrupt(&self) -> Result<(), Halt> {
        if self.is_interrupted() {
            return Err(Halt::Interrupted);
        }
        Ok(())
    }

    fn record_background(&mut self) -> Result<(), Halt> {
        for place in 0..self.background.len() {
            for entry in self.background[place].news().map_err(Halt::Failed)? {
                self.note(entry);
            }
        }
        Ok(())
    }

    /// Abandons the contests in the background. The store has them as they stand.
    pub fn withdraw(&mut self) {
        self.background.clear();
    }

    pub fn show_activity(&self, activity: Activity) {
        if self.match_id.is_none() {
            let news = &self.context.news;
            news.update(self.run, |state| state.activity = Some(activity));
        }
    }

    pub fn note(&mut self, entry: Entry) {
        if let Entry::Pairs(_, pairs) = &entry {
            self.games += 2 * pairs.len() as u64;
        }
        let mut entry = Some(entry);
        for earlier in &mut self.unsaved {
            entry = entry.and_then(|entry| earlier.absorb(entry));
        }
        self.unsaved.extend(entry);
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
        let saved_before = std::mem::replace(&mut self.saved_at, self.clock.elapsed());
        if self.match_id.is_none() {
            let elapsed = self.saved_at.saturating_sub(saved_before);
            write.add_elapsed(self.run, elapsed.as_secs_f64()).await?;
        }
        let entries = std::mem::take(&mut self.unsaved);
        for entry in &entries {
            entry.write(self.run, &mut write).await?;
        }
        if self.is_fruitless && self.games > 0 {
            write.forget_starts(self.started_task()).await?;
            self.is_fruitless = false;
        }
        let answer = more(&mut write).await?;
        write.commit().await?;
        self.announce(&entries).await;
        Ok(answer)
    }

    async fn announce(&mut self, saved: &[Entry]) {
        let (run, news) = (self.run, &self.context.news);
        if let Some(id) = self.match_id {
            return news.announce_match(id, run);
        }
        let mut kinds = BTreeSet::new();
        for entry in saved {
            kinds.insert(entry.report(run));
            if let Entry::Pairs(_, pairs) = entry {
                let stalled = news.update(run, |state| {
                    state.games += 2 * pairs.len() as u64;
                    state.stalled.take()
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
