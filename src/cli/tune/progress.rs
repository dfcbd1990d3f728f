//! A progress bar on a terminal, and a log line now and then anywhere else.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    cli::{logs::BARS, status::RunStatus},
    run::{Limits, Live, RunConfig},
    store::query::RunRow,
};

const STEPS: u64 = 1000;
const LOG_EVERY: Duration = Duration::from_secs(10);

pub struct Progress {
    bar: ProgressBar,
    logged_at: Instant,
}

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:24.yellow/dim} {wide_msg}\n{prefix}");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: BARS.add(ProgressBar::new(STEPS).with_style(style)),
            logged_at: Instant::now(),
        }
    }

    /// `gains` says in words how strong the champion is.
    pub fn show(
        &mut self,
        run: &RunRow,
        config: &RunConfig,
        limits: &Limits,
        seconds_left: Option<f64>,
        live: &Live,
        gains: Option<String>,
    ) {
        let done = limits.progress().unwrap_or(0.0);
        let status = RunStatus {
            state: run.shown_state(live),
            activity: live.activity.map(|activity| activity.to_string()),
            generation: run.generation,
            generations: config.generations,
            games: run.games,
            games_per_second: live.games_per_second,
            seconds_left,
        };
        let champion = gains.unwrap_or_else(|| "champion not measured yet".to_owned());
        if !BARS.is_hidden() {
            self.bar.set_position((done * STEPS as f64) as u64);
            self.bar.set_message(status.to_string());
            self.bar.set_prefix(champion);
        } else if self.logged_at.elapsed() >= LOG_EVERY {
            self.logged_at = Instant::now();
            tracing::info!(run = %run.id, "{status}; {champion}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
