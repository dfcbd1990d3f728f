//! Decides what a run does when its gains have shrunk.

use super::Evolution;
use crate::{
    run::{entry::Entry, session::Halt},
    store::LogKind,
};

impl Evolution<'_, '_> {
    /// If the latter half of the run's work has gained next to nothing, searches deeper or,
    /// where that is not open to it, says what to try instead.
    pub(super) async fn review_progress(&mut self) -> Result<(), Halt> {
        let start = self.first_start().agent.model();
        let experience = start.map_or(0, |model| model.experience());
        if !self.schedule().may_have_stalled(experience) {
            return Ok(());
        }
        self.settle_proofs(Some(self.generation)).await?;
        self.session.save().await?;
        let ladder = self.session.reader().ladder(self.session.run).await?;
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
