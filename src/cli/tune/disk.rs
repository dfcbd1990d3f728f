//! Tells the user of `tune` what disk its run needs: once at the start, and if it will not fit.

use std::time::{Duration, Instant};

use crate::{
    cli::{logs::BARS, serve, status::disk_in_words},
    run::{RunConfig, Service},
    store::{StoreError, query::RunRow},
};

/// The estimate follows the run's pace, and other programs fill the disk too.
const LOOK_AGAIN_AFTER: Duration = Duration::from_secs(60);

#[derive(Default)]
pub struct DiskWatch {
    /// There is none until the first estimate has been given.
    looked_at: Option<Instant>,
    has_warned: bool,
}

impl DiskWatch {
    pub async fn look(
        &mut self,
        service: &Service,
        run: &RunRow,
        config: &RunConfig,
    ) -> Result<(), StoreError> {
        let is_too_soon = |last: Instant| last.elapsed() < LOOK_AGAIN_AFTER;
        if self.has_warned || self.looked_at.is_some_and(is_too_soon) {
            return Ok(());
        }
        let disk = service.disk_use(run, config).await?;
        if disk.expected_bytes.is_none() && config.stop.minutes.is_some() {
            // The run has yet to show its pace.
            return Ok(());
        }
        if self.looked_at.replace(Instant::now()).is_none() {
            BARS.suspend(|| serve::say(&format!("Disk: {}\n", disk_in_words(&disk))));
        }
        if let Some(warning) = disk.warning {
            tracing::warn!(run = %run.id, "{warning}");
            self.has_warned = true;
        }
        Ok(())
    }
}
