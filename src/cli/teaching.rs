//! Has the workers play a teacher's games, and hands those over in order.
//!
//! The games are ordered as a row of short contests, of which only a few are open at a time. So
//! memory stays bounded however many games there are, and however slowly they are taken.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::time::Duration;

use anyhow::{anyhow, bail};
use rayon::prelude::*;
use tokio::runtime::{Builder, Runtime};
use tokio_util::sync::CancellationToken;

use super::counter::Counter;
use crate::arena::Game;
use crate::contest::Scoreboard;
use crate::dataset::{Journal, LabelledGame, Task, Teacher};
use crate::worker::scheduler::Client;
use crate::worker::{Lane, Order, Pool, Priority, Urgency, WorkerState, nats};

/// It is even, so that which games share a pair does not depend on it.
const GAMES_IN_A_CONTEST: usize = 64;
/// A remote thread plays one parcel while the next is on its way, and a parcel may be a contest.
const CONTESTS_FOR_A_THREAD: usize = 3;
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// An engine that forfeits so many games in a row will give no data.
const MOST_FORFEITS_IN_A_ROW: u32 = 10;

pub struct Teaching<'a> {
    pub teacher: &'a Teacher,
    /// Local threads.
    pub workers: u32,
    pub broker: Option<nats::Broker>,
    pub journal: Option<&'a mut Journal>,
    pub stop: &'a CancellationToken,
}

/// Takes the next games, and says whether it wants more.
pub type Take<'a> = &'a mut dyn FnMut(Vec<LabelledGame>) -> anyhow::Result<ControlFlow<()>>;

/// A contest that is with the workers, and the tasks whose games have not been handed over.
struct OpenContest {
    order: Order,
    tasks: Vec<Task>,
}

/// The first `count` new games of a `teacher`, on this machine's threads.
pub fn new_games(
    teacher: &Teacher,
    count: usize,
    workers: u32,
    mut each: impl FnMut(LabelledGame),
) -> anyhow::Result<()> {
    let teaching = Teaching {
        teacher,
        workers,
        broker: None,
        journal: None,
        stop: &CancellationToken::new(),
    };
    let counter = Counter::new(Some(count as u64), "games");
    teaching.run(teacher.new_games(None).take(count), &mut |games| {
        counter.add(games.len() as u64);
        games.into_iter().for_each(&mut each);
        Ok(ControlFlow::Continue(()))
    })
}

impl Teaching<'_> {
    /// Goes on until the `tasks` have run out, `take` has had enough, or it is stopped. Games that
    /// the journal has are not played again, and forfeited ones are left out.
    pub fn run(mut self, tasks: impl Iterator<Item = Task>, take: Take) -> anyhow::Result<()> {
        let runtime = Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let pool = Pool::start(self.workers, Priority::Normal)?;
        let closing = CancellationToken::new();
        if let Some(broker) = self.broker.take() {
            runtime.spawn(nats::serve(broker, pool.clone(), closing.clone()));
        }
        let ended = self.play(&runtime, &pool, tasks.fuse(), take);
        closing.cancel();
        pool.close();
        runtime.shutdown_background();
        ended
    }

    fn play(
        &mut self,
        runtime: &Runtime,
        pool: &Pool,
        mut tasks: impl Iterator<Item = Task>,
        take: Take,
    ) -> anyhow::Result<()> {
        let lane = pool.lane(Client::Match(0), 1);
        let mut open = VecDeque::new();
        let (mut ordered, mut forfeits) = (0, Forfeits::default());
        loop {
            let wanted = CONTESTS_FOR_A_THREAD * threads_of(pool).max(1);
            while open.len() < wanted && !self.stop.is_cancelled() {
                let mut tasks: Vec<_> = tasks.by_ref().take(GAMES_IN_A_CONTEST).collect();
                if tasks.is_empty() {
                    break;
                }
                let (order, kept) = self.order(&lane, &tasks, ordered)?;
                ordered += tasks.len() as u64;
                if self.hand_over(&mut tasks, kept, take)?.is_break() {
                    return Ok(());
                }
                if !tasks.is_empty() {
                    open.push_back(OpenContest { order, tasks });
                }
            }
            // A signal may have reached an engine too, so no game after it counts.
            let Some(first) = open.front_mut().filter(|_| !self.stop.is_cancelled()) else {
                return Ok(());
            };
            let counted = first.order.counted().map_err(|cause| anyhow!(cause))?;
            if counted.is_empty() {
                // Either way it is time to look again.
                let _ =
                    runtime.block_on(async { tokio::time::timeout(LOOK_EVERY, lane.news()).await });
                continue;
            }
            let pairs: Vec<_> = counted.into_iter().map(|(_, pair)| pair.games).collect();
            for game in pairs.iter().flatten() {
                forfeits.count(game)?;
            }
            if let Some(journal) = &mut self.journal {
                journal.add(&pairs)?;
            }
            if self.hand_over(&mut first.tasks, pairs, take)?.is_break() {
                return Ok(());
            }
            if first.order.is_settled() {
                open.pop_front();
            }
        }
    }

    /// Orders the pairs of `tasks` that the journal lacks, and returns those that it has too.
    fn order(
        &mut self,
        lane: &Lane,
        tasks: &[Task],
        first: u64,
    ) -> anyhow::Result<(Order, Vec<[Game; 2]>)> {
        let contest = self.teacher.contest(tasks, first);
        let mut kept = Vec::new();
        if let Some(journal) = &mut self.journal {
            for index in 0..contest.pairs() {
                let Some(games) = journal.read(&contest.pair(index))? else {
                    break;
                };
                kept.push(games);
            }
        }
        let scoreboard = Scoreboard::without(&contest, (0..kept.len() as u32).collect());
        Ok((lane.order(contest, scoreboard, Urgency::Awaited), kept))
    }

    /// Removes the first `tasks`, whose games these `pairs` are.
    fn hand_over(
        &self,
        tasks: &mut Vec<Task>,
        pairs: Vec<[Game; 2]>,
        take: Take,
    ) -> anyhow::Result<ControlFlow<()>> {
        let done = tasks.drain(..tasks.len().min(2 * pairs.len()));
        let mut games: Vec<_> = done.zip(pairs.into_iter().flatten()).collect();
        games.retain(|(_, game)| game.ending.fault().is_none());
        let teacher = self.teacher;
        let labelled = |(task, game)| teacher.labelled(task, game);
        take(games.into_par_iter().map(labelled).collect())
    }
}

/// How many games in a row an engine has forfeited.
#[derive(Default)]
struct Forfeits(u32);

impl Forfeits {
    fn count(&mut self, game: &Game) -> anyhow::Result<()> {
        let Some(fault) = game.ending.fault() else {
            self.0 = 0;
            return Ok(());
        };
        self.0 += 1;
        if self.0 >= MOST_FORFEITS_IN_A_ROW {
            bail!(
                "the engine has forfeited {} games in a row; the last: {fault}",
                self.0
            );
        }
        let ply = game.moves.len() + 1;
        tracing::warn!("left out a game that the engine forfeited at ply {ply}: {fault}");
        Ok(())
    }
}

/// Here and on other machines.
fn threads_of(pool: &Pool) -> usize {
    let workers = pool.workers().into_iter();
    let active = workers.filter(|worker| worker.state == WorkerState::Active);
    active.map(|worker| worker.threads as usize).sum()
}
