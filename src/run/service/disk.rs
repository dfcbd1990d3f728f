//! The disk that a run uses, what it will use at its limit, and whether that fits.

use indicatif::DecimalBytes;

use super::{
    Service,
    growth::{Added, Growth, Sizes},
};
use crate::{
    run::{RunConfig, config::Plan},
    store::{DiskUse, RunState, StoreError, query::RunRow},
    worker::WorkerState,
};

/// Until the run has played a game.
const USUAL_PLIES: f64 = 60.0;

/// A run's own pace counts once it has run for so long, or for this share of its time limit.
/// Before that its contests are too small to keep many workers busy.
const SECONDS_FOR_A_PACE: f64 = 120.0;
const SHARE_FOR_A_PACE: f64 = 0.1;

/// What is advised takes no more than this share of the room, since it rests on an estimate.
const SHARE_OF_THE_ROOM: f64 = 0.8;

/// How far a run has to go, by each limit that can be foreseen.
#[derive(Clone, Copy)]
struct Remaining {
    generations: Option<f64>,
    games: Option<f64>,
    /// As in [`Added`].
    time: Option<f64>,
}

impl Remaining {
    /// At the nearest of them.
    fn bytes(self, growth: &Growth) -> Option<f64> {
        let at = |of: fn(&Added) -> f64, amount: Option<f64>| Some(growth.at(of, amount?).bytes);
        let at_limits = [
            at(|added| added.generations, self.generations),
            at(|added| added.games, self.games),
            at(|added| added.time, self.time),
        ];
        at_limits.into_iter().flatten().reduce(f64::min)
    }
}

impl Service {
    /// `config` are the run's settings.
    pub async fn disk_use(&self, run: &RunRow, config: &RunConfig) -> Result<DiskUse, StoreError> {
        let mut disk = DiskUse {
            used_bytes: run.bytes,
            expected_bytes: None,
            free_bytes: self.context.store.free_bytes().await?,
            warning: None,
        };
        if run.state == RunState::Finished {
            return Ok(disk);
        }
        let (Ok(plan), Some((remaining, sizes))) = (
            Plan::new(config.clone()),
            self.remaining(run, config).await?,
        ) else {
            return Ok(disk);
        };
        let growth = Growth::new(&plan, run.games, sizes);
        let Some(needed) = remaining.bytes(&growth) else {
            return Ok(disk);
        };
        disk.expected_bytes = Some(roughly(run.bytes as f64 + needed).max(run.bytes));
        if let Some(free) = disk.free_bytes.filter(|&free| needed > free as f64) {
            let room = SHARE_OF_THE_ROOM * free as f64;
            let fitting_games =
                run.games as f64 + growth.at(|added| added.bytes, room).games.max(0.0);
            let mut remedies = format!("stop.games = {}", roughly(fitting_games));
            let without_moves = needed_without_moves(config, run.games, remaining, sizes);
            if let Some(needed) = without_moves.filter(|&needed| needed <= room) {
                let needed = DecimalBytes(roughly(needed));
                remedies = format!("keep_moves = 0, which needs about {needed}, or {remedies}");
            }
            disk.warning = Some(format!(
                "this run will not fit: it needs about {} more by its limit, and the disk of the \
                 data folder has {} free. It pauses when that is full. Set {remedies}, or put the \
                 data folder on a larger disk",
                DecimalBytes(roughly(needed)),
                DecimalBytes(free),
            ));
        }
        Ok(disk)
    }

    /// There is none while the run has a time limit and no pace.
    async fn remaining(
        &self,
        run: &RunRow,
        config: &RunConfig,
    ) -> Result<Option<(Remaining, Sizes)>, StoreError> {
        let usual = self.reader().usual_game(run.id).await?;
        let mut time = None;
        if let Some(minutes) = config.stop.minutes {
            let limit = 60.0 * minutes;
            let pace = if run.elapsed_seconds >= SECONDS_FOR_A_PACE.min(SHARE_FOR_A_PACE * limit) {
                self.pace_of_latter_half(run).await?
            } else {
                usual.map(|game| self.active_threads() / game.cpu_seconds)
            };
            let Some(pace) = pace.filter(|pace| pace.is_normal()) else {
                return Ok(None);
            };
            time = Some(pace * (limit - run.elapsed_seconds).max(0.0));
        }
        let generations = config.generations;
        let remaining = Remaining {
            generations: generations.map(|most| most.saturating_sub(run.generation).into()),
            games: (config.stop.games).map(|most| most.saturating_sub(run.games) as f64),
            time,
        };
        let sizes = Sizes {
            plies_of_a_game: usual.map_or(USUAL_PLIES, |game| game.plies),
            bytes_of_a_player: self.reader().bytes_of_player(run.champion_id).await?.into(),
            experience: self.reader().ladder(run.id).await?.experience_of_start,
        };
        Ok(Some((remaining, sizes)))
    }

    /// In games a second.
    async fn pace_of_latter_half(&self, run: &RunRow) -> Result<Option<f64>, StoreError> {
        let then = self.reader().totals_at(run.id, run.generation / 2).await?;
        let (games, seconds) = then.unwrap_or_default();
        let games = run.games.checked_sub(games);
        Ok(games.map(|games| games as f64 / (run.elapsed_seconds - seconds)))
    }

    fn active_threads(&self) -> f64 {
        let workers = self.workers().into_iter();
        let active = workers.filter(|worker| worker.state == WorkerState::Active);
        active.map(|worker| f64::from(worker.threads)).sum()
    }
}

fn needed_without_moves(
    config: &RunConfig,
    games: u64,
    remaining: Remaining,
    sizes: Sizes,
) -> Option<f64> {
    let config = RunConfig {
        keep_moves: Some(0),
        ..config.clone()
    };
    remaining.bytes(&Growth::new(&Plan::new(config).ok()?, games, sizes))
}

/// To two digits.
fn roughly(amount: f64) -> u64 {
    let amount = (amount as u64).max(1);
    let unit = 10_u64.pow(amount.ilog10().saturating_sub(1));
    amount.saturating_add(unit / 2) / unit * unit
}
