//! Decides what a run does when its gains have shrunk.

use std::sync::Arc;

use super::Evolution;
use crate::{
    run::{entry::Entry, session::Halt},
    stats::Estimate,
    store::{LogKind, query::RunLadder},
};

/// A younger run has had too few challenges for a lack of gain to mean something.
const GENERATIONS_BEFORE_A_STOP: u32 = 20;

impl Evolution<'_, '_> {
    /// Looks at what the latter half of the run's work has gained.
    pub(super) async fn review_progress(&mut self) -> Result<(), Halt> {
        if self.schedule().may_have_stalled() {
            self.review_stall().await?;
        }
        self.checkpoint.most_gain = self.most_gain().await?;
        Ok(())
    }

    /// What `stop.gain` is held against. There is none while it is too early to stop for that.
    async fn most_gain(&mut self) -> Result<Option<f64>, Halt> {
        let progress = self.checkpoint.progress;
        let is_ripe = self.generation >= GENERATIONS_BEFORE_A_STOP
            && progress.games >= progress.experience
            && progress.work >= 2 * progress.deepened_at;
        let earlier = self.checkpoint.reigns.at_half_time();
        let Some(earlier) = earlier.filter(|_| is_ripe && self.plan.stop.gain.is_some()) else {
            return Ok(None);
        };
        let (ladder, reader) = (self.settled_ladder().await?, self.session.reader());
        let gain = reader.gain_between(self.session.run, &ladder, [earlier, self.champion.id]);
        // A run that stalls searches deeper if it can, and then gains again.
        let will_deepen = |gain: &Estimate| gain.is_negligible() && self.schedule().can_deepen();
        let gain = gain.await?.filter(|gain| !will_deepen(gain));
        Ok(gain.map(|gain| gain.high))
    }

    /// With every proof that has been begun.
    async fn settled_ladder(&mut self) -> Result<Arc<RunLadder>, Halt> {
        self.settle_proofs(Some(self.generation)).await?;
        self.session.save().await?;
        Ok(self.session.reader().ladder(self.session.run).await?)
    }

    /// If the run has gained next to nothing, searches deeper or, where that is not open to it,
    /// says what to try instead.
    async fn review_stall(&mut self) -> Result<(), Halt> {
        let ladder = self.settled_ladder().await?;
        let earlier = self.checkpoint.reigns.at_half_time();
        let gain = earlier.and_then(|earlier| ladder.lead(self.champion.id, earlier));
        let has_stalled = gain.is_some_and(|gain| gain.is_negligible());
        if has_stalled && self.schedule().can_deepen() {
            self.checkpoint.progress.deepen();
            let line = format!(
                "gains have shrunk, so games are now played at {}",
                self.schedule().search()
            );
            self.session.note(Entry::Log(LogKind::State, line));
        } else if has_stalled != self.checkpoint.is_exhausted {
            self.checkpoint.is_exhausted = has_stalled;
            self.session
                .note(Entry::Advice(has_stalled.then(|| self.advice())));
        }
        Ok(())
    }

    fn advice(&self) -> String {
        self.plan
            .subject
            .advice(self.session.run.0, self.schedule().search())
    }
}
