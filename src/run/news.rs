//! What jobs tell the outside as they go: events, and the figures that are not stored.

use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use tokio::sync::broadcast;

use crate::{
    store::{ContestId, ContestKind, JobId, JobRow, RunId},
    worker::Speed,
};

/// A subscriber that falls further behind misses events, and holds nobody up.
const BACKLOG: usize = 1024;

/// Something about a run or a match has been committed to the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// For a match, the run that lists it, which may be [`RunId::NONE`].
    pub run: RunId,
    pub match_id: Option<ContestId>,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EventKind {
    /// The run was created, or its state or settings changed.
    State,
    /// Games were stored.
    Progress,
    /// A generation was rated.
    Generation,
    /// There is a new champion, or a new measure of it.
    Champion,
    /// A match began, went on, changed, ended or was deleted.
    Match,
    Deleted,
}

impl EventKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Progress => "progress",
            Self::Generation => "generation",
            Self::Champion => "champion",
            Self::Match => "match",
            Self::Deleted => "deleted",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// It tries its engines, or builds its book.
    Preparing,
    Playing(ContestKind),
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Preparing => f.write_str("preparing"),
            Self::Playing(kind) => kind.fmt(f),
        }
    }
}

/// What a running job is doing.
#[derive(Clone, Debug, Default)]
pub struct Live {
    pub games_per_second: f64,
    pub activity: Option<Activity>,
    /// Why it waits for the disk. It cannot store this, so its row still says `running`.
    pub stalled: Option<String>,
}

pub struct LiveState {
    /// Stored since the run was last started.
    pub games: u64,
    pub activity: Option<Activity>,
    pub stalled: Option<String>,
    speed: Speed,
}

#[derive(Clone)]
pub struct News {
    events: broadcast::Sender<Event>,
    states: Arc<Mutex<HashMap<JobId, LiveState>>>,
}

impl Default for News {
    fn default() -> Self {
        Self {
            events: broadcast::Sender::new(BACKLOG),
            states: Arc::default(),
        }
    }
}

impl News {
    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    pub fn announce(&self, run: RunId, kind: EventKind) {
        self.send(run, None, kind);
    }

    /// Whatever happens to a match is one kind of event.
    pub fn announce_job(&self, job: &JobRow, kind: EventKind) {
        match job.id {
            JobId::Run(run) => self.announce(run, kind),
            JobId::Match(id) => self.announce_match(id, job.run),
        }
    }

    pub fn announce_match(&self, id: ContestId, listed_under: RunId) {
        self.send(listed_under, Some(id), EventKind::Match);
    }

    fn send(&self, run: RunId, match_id: Option<ContestId>, kind: EventKind) {
        // It is no error that nobody listens.
        let _ = self.events.send(Event {
            run,
            match_id,
            kind,
        });
    }

    pub fn update<T>(&self, job: impl Into<JobId>, change: impl FnOnce(&mut LiveState) -> T) -> T {
        let mut states = self.states();
        let state = states.entry(job.into()).or_insert_with(|| LiveState {
            games: 0,
            activity: None,
            stalled: None,
            speed: Speed::starting_at(0.0),
        });
        let answer = change(state);
        state.speed.measure(state.games as f64);
        answer
    }

    pub fn forget(&self, job: JobId) {
        self.states().remove(&job);
    }

    pub fn live(&self, job: JobId) -> Live {
        let live = |state: &mut LiveState| Live {
            games_per_second: state.speed.measure(state.games as f64),
            activity: state.activity,
            stalled: state.stalled.clone(),
        };
        self.states().get_mut(&job).map(live).unwrap_or_default()
    }

    fn states(&self) -> std::sync::MutexGuard<'_, HashMap<JobId, LiveState>> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
