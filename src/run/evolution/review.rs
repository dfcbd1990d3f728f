//! Decides what a run does when its gains have shrunk.

use super::Evolution;
use crate::{
    eval::FeatureSet,
    run::{entry::Entry, session::Halt},
    store::{LogKind, Role},
};

impl Evolution<'_, '_> {
    /// If the latter half of the run's work has gained next to nothing, searches deeper or,
    /// where that is not open to it, says what to try instead.
    pub(super) async fn review_progress(&mut self) -> Result<(), Halt> {
        let start = self.in_cast(Role::Start).next();
        let start = start.and_then(|start| start.brain.model());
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
        let (set, run) = (self.plan.features.clone(), self.session.run);
        let next = match set {
            _ if self.plan.genome.engine.is_some() => {
                return "these options have nothing more to give; try wider ranges or other options".to_owned();
            }
            _ if !self.plan.margins.is_empty() => {
                return "these margins have nothing more to give; try more nodes or other margins"
                    .to_owned();
            }
            _ if !self.plan.learns() => {
                "with the default [fit] and the genetic strategy".to_owned()
            }
            FeatureSet::Classic => "with features = \"network\"".to_owned(),
            _ if set.has_network() => format!("with a deeper [search] and start = [\"run:{run}\"]"),
            FeatureSet::File(_) => "with base = \"network\" in its feature file".to_owned(),
            _ => format!("with features = \"network\" and start = [\"run:{run}\"]"),
        };
        let search = self.schedule().search();
        format!("the {set} set has nothing more to give at {search}; try a run {next}")
    }
}
