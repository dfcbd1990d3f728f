//! Shows how far a command has come: as a bar, or in the log where there is no terminal.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::logs::BARS;

const LOG_EVERY: Duration = Duration::from_secs(10);

/// Dropping it clears the bar.
pub struct Counter {
    pub bar: ProgressBar,
    /// What is counted, in the plural.
    unit: &'static str,
    next_log: Mutex<Duration>,
}

impl Counter {
    pub fn new(total: Option<u64>, unit: &'static str) -> Self {
        let (bar, template) = match total {
            Some(total) => (
                ProgressBar::new(total),
                format!("{{bar:24}} {{pos}}/{{len}} {unit}, {{eta}} left  {{wide_msg}}"),
            ),
            None => (
                ProgressBar::no_length(),
                format!("{{pos}} {unit}  {{wide_msg}}"),
            ),
        };
        let style = ProgressStyle::with_template(&template).expect("the template is valid");
        let bar = BARS.add(bar.with_style(style));
        bar.tick();
        Self {
            bar,
            unit,
            next_log: Mutex::new(LOG_EVERY),
        }
    }

    /// Any thread may count.
    pub fn add(&self, count: u64) {
        self.bar.inc(count);
        let mut next_log = self.next_log.lock().unwrap_or_else(PoisonError::into_inner);
        if self.bar.is_hidden() && self.bar.elapsed() >= *next_log {
            *next_log = self.bar.elapsed() + LOG_EVERY;
            let total = self
                .bar
                .length()
                .map_or(String::new(), |total| format!("/{total}"));
            let (done, unit, message) = (self.bar.position(), self.unit, self.bar.message());
            tracing::info!("{}", format!("{done}{total} {unit}  {message}").trim_end());
        }
    }
}

impl Drop for Counter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
