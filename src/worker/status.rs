//! What the dashboard and the metrics say about workers.

use std::{
    collections::{BTreeMap, VecDeque},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::queue::Queue;

const MOST_WORKERS_LISTED: usize = 1000;

/// A machine that plays games.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct WorkerStatus {
    pub name: String,
    pub host: String,
    pub remote: bool,
    pub threads: u32,
    pub state: WorkerState,
    /// Why it was refused or set aside, or why an engine that it lists is not used.
    pub message: Option<String>,
    /// The outside engines that a remote worker's operator has listed.
    pub engines: Vec<String>,
    pub games: u64,
    pub games_per_second: f64,
    /// Jobs that it could not play, or played wrongly.
    pub faults: u64,
    /// In milliseconds since 1970.
    pub last_contact: i64,
    /// The share of its threads' last few seconds that went on games. Local workers only.
    pub load: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum WorkerState {
    Active,
    Refused,
    SetAside,
    Gone,
}

/// The pool's totals since the server started.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct PoolStats {
    /// Local threads.
    pub threads: u32,
    /// How long the local threads have spent on games, added up.
    pub busy_seconds: f64,
    pub uptime_seconds: f64,
    pub games: u64,
    pub queued_pairs: u64,
    pub playing_pairs: u64,
    /// Pairs that a local thread played while a remote worker had them too.
    pub reissued_pairs: u64,
    /// How the connection to NATS is, if there is one.
    pub broker: Option<String>,
}

/// How fast a total has grown over the last ten seconds or so.
pub struct Speed(VecDeque<(Instant, f64)>);

impl Speed {
    const WINDOW: Duration = Duration::from_secs(10);

    pub fn starting_at(total: f64) -> Self {
        Self([(Instant::now(), total)].into())
    }

    /// Notes the total as it is now, and returns its growth a second. It must be called whenever
    /// the total has grown.
    pub fn measure(&mut self, total: f64) -> f64 {
        self.measure_at(Instant::now(), total)
    }

    fn measure_at(&mut self, now: Instant, total: f64) -> f64 {
        let samples = &mut self.0;
        // The last sample is the latest measure, and those before it are a second apart.
        if let [.., before, latest] = samples.make_contiguous()
            && latest.0 - before.0 < Duration::from_secs(1)
            && now - latest.0 < Duration::from_secs(1)
        {
            samples.pop_back();
        }
        samples.push_back((now, total));
        while now - samples[1].0 >= Self::WINDOW {
            samples.pop_front();
        }
        let (then, earlier) = samples[0];
        (total - earlier) / (now - then).as_secs_f64().max(0.001)
    }
}

pub struct Registry {
    pub games: u64,
    pub broker: Option<String>,
    started: Instant,
    /// Since when each seat has been played in.
    playing_since: Vec<Option<Instant>>,
    busy: Duration,
    local_games: u64,
    local_faults: u64,
    speed: Speed,
    load: Speed,
    remote: BTreeMap<String, WorkerStatus>,
}

impl Registry {
    pub fn new(threads: u32) -> Self {
        Self {
            games: 0,
            broker: None,
            started: Instant::now(),
            playing_since: vec![None; threads as usize],
            busy: Duration::ZERO,
            local_games: 0,
            local_faults: 0,
            speed: Speed::starting_at(0.0),
            load: Speed::starting_at(0.0),
            remote: BTreeMap::new(),
        }
    }

    pub fn begin(&mut self, seat: usize) {
        self.playing_since[seat] = Some(Instant::now());
    }

    pub fn rest(&mut self, seat: usize, played: bool, failed: bool) {
        if let Some(since) = self.playing_since[seat].take() {
            self.busy += since.elapsed();
        }
        self.local_games += 2 * u64::from(played);
        self.local_faults += u64::from(failed);
        self.speed_and_load();
    }

    pub fn report(&mut self, status: WorkerStatus) {
        self.remote.insert(status.name.clone(), status);
        if self.remote.len() > MOST_WORKERS_LISTED {
            let gone = self
                .remote
                .values()
                .filter(|worker| worker.state != WorkerState::Active);
            if let Some(oldest) = gone.min_by_key(|worker| worker.last_contact) {
                let name = oldest.name.clone();
                self.remote.remove(&name);
            }
        }
    }

    /// Those of this machine and of the active remote workers.
    pub fn all_threads(&self) -> usize {
        let workers = self.remote.values();
        let active = workers.filter(|worker| worker.state == WorkerState::Active);
        let remote: usize = active.map(|worker| worker.threads as usize).sum();
        self.playing_since.len() + remote
    }

    fn threads(&self) -> u32 {
        self.playing_since.len() as u32
    }

    fn busy_seconds(&self) -> f64 {
        let playing = self.playing_since.iter().flatten().map(Instant::elapsed);
        (self.busy + playing.sum::<Duration>()).as_secs_f64()
    }

    fn speed_and_load(&mut self) -> (f64, f64) {
        let busy_threads = self.load.measure(self.busy_seconds());
        let load = busy_threads / f64::from(self.threads());
        (self.speed.measure(self.local_games as f64), load.min(1.0))
    }

    pub fn workers(&mut self) -> Vec<WorkerStatus> {
        let local = (self.threads() > 0).then(|| {
            let (games_per_second, load) = self.speed_and_load();
            WorkerStatus {
                name: "local".to_owned(),
                host: gethostname::gethostname().to_string_lossy().into_owned(),
                remote: false,
                threads: self.threads(),
                state: WorkerState::Active,
                message: None,
                engines: Vec::new(),
                games: self.local_games,
                games_per_second,
                faults: self.local_faults,
                last_contact: jiff::Timestamp::now().as_millisecond(),
                load: Some(load),
            }
        });
        let remote = self.remote.values().cloned();
        local.into_iter().chain(remote).collect()
    }

    pub fn stats(&self, queue: &Queue) -> PoolStats {
        let (queued_pairs, playing_pairs) = queue.depth();
        PoolStats {
            threads: self.threads(),
            busy_seconds: self.busy_seconds(),
            uptime_seconds: self.started.elapsed().as_secs_f64(),
            games: self.games,
            queued_pairs,
            playing_pairs,
            reissued_pairs: queue.reissued,
            broker: self.broker.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_that_has_stopped_growing_has_no_speed_however_seldom_it_is_asked() {
        let start = Instant::now();
        let mut speed = Speed([(start, 0.0)].into());
        let mut at = |tenths: u32, total: f64| {
            speed.measure_at(start + Duration::from_millis(100) * tenths, total)
        };
        let while_playing = (1..=305).map(|tenths| at(tenths, f64::from(tenths))).last();
        assert!((while_playing.unwrap() - 10.0).abs() < 1e-6);
        assert_eq!(at(420, 305.0), 0.0);
    }
}
