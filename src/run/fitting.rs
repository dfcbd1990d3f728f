//! Runs the learner on stored games, on seats that the workers lend it.

use std::{sync::Arc, time::Duration};

use tokio::task::JoinHandle;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{context::Context, session::Halt};
use crate::{
    arena::thread_time,
    eval::Model,
    fit::{self, FitError},
    store::{StoreError, query::Recent},
    worker::{Reservation, Seats},
};

pub struct FitRequest {
    pub games: Recent,
    pub start: Arc<Model>,
    pub units: usize,
    pub lambda: f64,
    pub new_games: u64,
    pub seed: u64,
    pub seats: Seats,
}

/// A fit that is being made. Dropping it ends the fit within a step.
pub struct Fitting {
    task: JoinHandle<Result<Fitted, Halt>>,
    _stop: DropGuard,
}

pub struct Fitted {
    /// There is none if no game was won.
    pub model: Option<Model>,
    pub cpu: Duration,
}

impl Fitting {
    pub fn start(request: FitRequest, context: &Context) -> Self {
        let (stop, context) = (CancellationToken::new(), context.clone());
        let theirs = stop.clone();
        let task = tokio::spawn(async move {
            let ready = async {
                // Only one fit at a time has its games in memory.
                let turn = context.learner.lock_owned().await;
                let games = context.store.reader().recent_games(request.games).await;
                (turn, games, context.pool.reserve(request.seats).await)
            };
            let (turn, games, seats) = theirs
                .run_until_cancelled(ready)
                .await
                .ok_or(Halt::Interrupted)?;
            let mut games = games?;
            if request.units == 0 {
                games.iter_mut().for_each(fit::TrainingGame::forget_scores);
            }
            let fit = move || {
                let _turn = turn;
                let fitted = fit_on(seats, &request, &games, &theirs);
                drop(games);
                return_freed_memory();
                fitted
            };
            tokio::task::spawn_blocking(fit).await.map_err(failed)?
        });
        Self {
            task,
            _stop: stop.drop_guard(),
        }
    }

    pub async fn finish(self) -> Result<Fitted, Halt> {
        self.task.await.map_err(failed)?
    }
}

/// The threads are new, so all of their CPU time is this fit's.
fn fit_on(
    seats: Reservation,
    request: &FitRequest,
    games: &[fit::TrainingGame],
    stop: &CancellationToken,
) -> Result<Fitted, Halt> {
    let task = fit::Task {
        games,
        game_type: request.games.game_type,
        start: &request.start,
        units: request.units,
        lambda: request.lambda,
        new_games: request.new_games,
        seed: request.seed,
    };
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(seats.threads())
        .start_handler(seats.thread_setup())
        .thread_name(|number| format!("learner-{number}"));
    let threads = threads.build().map_err(|error| {
        Halt::Shortage(format!("the threads for a fit cannot be started ({error})"))
    })?;
    let model = match threads.install(|| fit::fit(&task, &|| stop.is_cancelled())) {
        Ok(model) => Some(model),
        Err(FitError::NoGameWon | FitError::TooFewGames(_)) => None,
        Err(FitError::Stopped) => return Err(Halt::Interrupted),
        Err(FitError::IllegalMove) => return Err(StoreError::Unreadable("moves").into()),
    };
    let cpu = threads.broadcast(|_| thread_time()).into_iter().sum();
    seats.end(cpu, || stop.is_cancelled());
    Ok(Fitted { model, cpu })
}

/// Each fit has other threads, and glibc would keep what each of them has freed for that thread.
fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only memory that is free, and any thread may call it.
    unsafe {
        libc::malloc_trim(0);
    }
}

fn failed(cause: impl std::fmt::Display) -> Halt {
    Halt::Failed(format!("the fit to the run's games failed: {cause}"))
}
