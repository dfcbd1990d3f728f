//! A progress bar on a terminal, and a log line now and then anywhere else.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    cli::logs::BARS,
    run::{Activity, Limits, Live, RunConfig},
    store::{ContestKind, RunState, query::RunRow},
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
        live: &Live,
        gains: Option<String>,
    ) {
        let done = limits.progress().unwrap_or(0.0);
        let total = config.generations.map(|total| format!("/{total}"));
        let doing = if run.state == RunState::Paused || live.stalled.is_some() {
            ", paused".to_owned()
        } else if live.activity == Some(Activity::Playing(ContestKind::Final)) {
            ", final proof".to_owned()
        } else if let Some(left) = limits.seconds_left(run).filter(|&left| left > 0.0) {
            format!(", {} left", clock(left))
        } else {
            String::new()
        };
        let status = format!(
            "generation {}{}, {} games, {:.0}/s{doing}",
            run.generation,
            total.unwrap_or_default(),
            run.games,
            live.games_per_second,
        );
        let champion = gains.unwrap_or_else(|| "champion not measured yet".to_owned());
        if !BARS.is_hidden() {
            self.bar.set_position((done * STEPS as f64) as u64);
            self.bar.set_message(status);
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

/// Such as `4m 05s` or `2h 10m`.
pub fn clock(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}
