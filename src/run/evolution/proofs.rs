//! Measures the champion: against the yardsticks, and on the ladder against earlier champions.
//!
//! These games have openings of their own, and no fit reads them. So no game that picks a
//! winner counts towards its Elo.

use serde::{Deserialize, Serialize};

use super::Evolution;
use crate::{
    eval::FeatureSet,
    openings::Purpose,
    run::{config::PlayerSource, entry::Entry, session::Halt, trial::Trial},
    store::{Contest, ContestKind, Individual, IndividualId, LogKind, Role, RunState, StoreError},
};

/// The champions of the latter half of a run's work, oldest first, each with the work at
/// which it was crowned. This is a stored format.
#[derive(Default, Serialize, Deserialize)]
pub struct Reigns(Vec<(u64, IndividualId)>);

impl Reigns {
    /// Notes who is champion when the run has done `work`.
    pub fn update(&mut self, champion: IndividualId, work: u64) {
        if self.0.last().is_none_or(|&(_, last)| last != champion) {
            self.0.push((work, champion));
        }
        let begun = self.0.partition_point(|&(since, _)| since <= work / 2);
        self.0.drain(..begun.saturating_sub(1));
    }

    /// The champion when the run had done half of its work.
    fn at_half_time(&self) -> Option<IndividualId> {
        self.0.first().map(|&(_, id)| id)
    }

    /// That one, and the newest, but never `champion` itself.
    fn opponents(&self, champion: IndividualId) -> Vec<IndividualId> {
        let mut others = self
            .0
            .iter()
            .map(|&(_, id)| id)
            .filter(|&id| id != champion);
        others
            .next()
            .into_iter()
            .chain(others.next_back())
            .collect()
    }
}

impl Evolution<'_, '_> {
    /// `kind` is `Proof` or `Final`.
    pub(super) async fn measure(&mut self, kind: ContestKind) -> Result<(), Halt> {
        let schedule = self.schedule();
        let (proof_pairs, ladder_pairs) = match kind {
            ContestKind::Final => (self.plan.proof.final_pairs, 2 * schedule.ladder_pairs()),
            _ => (schedule.proof_pairs(), schedule.ladder_pairs()),
        };
        // Each rung of the ladder has other openings, so that their luck is independent.
        let round = 2 * u64::from(self.generation) + u64::from(kind == ContestKind::Final);
        let champion = self.champion.clone();
        for (id, rung) in self
            .checkpoint
            .reigns
            .opponents(champion.id)
            .into_iter()
            .zip(1..)
        {
            let sides = [&champion, &self.load_champion(id).await?];
            self.play_fresh(sides, ContestKind::Ladder, ladder_pairs, round | rung << 32)
                .await?;
        }
        self.strengthen_ladder(round | 3 << 32).await?;
        let hand_counts = self.plan.proof.yardsticks.iter().any(PlayerSource::is_hand);
        let hand = hand_counts.then(|| self.hand());
        let yardsticks = hand.into_iter().chain(self.in_cast(Role::Yardstick));
        for yardstick in yardsticks.cloned().collect::<Vec<_>>() {
            self.play_fresh([&champion, &yardstick], kind, proof_pairs, round)
                .await?;
        }
        Ok(())
    }

    /// A young run could afford few games for its champions, and all later ratings rest on
    /// theirs. So each measure also gives the thinnest stretch of the ladder more games.
    async fn strengthen_ladder(&mut self, round: u64) -> Result<(), Halt> {
        let pairs = self.schedule().pairs_for_an_old_rung();
        let ladder = self.session.reader().ladder(self.session.run).await?;
        let thinnest = ladder.thinnest_stretch(self.generation);
        let Some(([a, b], _)) = thinnest.filter(|&(_, games)| games < pairs.into()) else {
            return Ok(());
        };
        let sides = [&self.load_champion(a).await?, &self.load_champion(b).await?];
        self.play_fresh(sides, ContestKind::Ladder, pairs, round)
            .await
    }

    async fn load_champion(&self, id: IndividualId) -> Result<Individual, StoreError> {
        let found = self.session.reader().load_individual(id).await?;
        Ok(found.ok_or(StoreError::Unreadable("a champion"))?.0)
    }

    async fn play_fresh(
        &mut self,
        [champion, opponent]: [&Individual; 2],
        kind: ContestKind,
        pairs: u32,
        round: u64,
    ) -> Result<(), Halt> {
        let sides = [champion.id, opponent.id];
        let is_it = |it: &&Contest| it.kind == kind && [it.a_id, it.b_id] == sides.map(Some);
        let earlier = self.earlier.iter().find(is_it).cloned();
        let pairs = earlier.as_ref().map_or(pairs, |it| it.planned_pairs);
        let is_over = earlier
            .as_ref()
            .is_some_and(|it| it.state == RunState::Finished);
        let is_hand_itself = opponent.role == Role::Hand && self.plan.start[0].is_hand();
        let is_the_start_itself =
            self.generation == 0 && (is_hand_itself || champion.player == opponent.player);
        if pairs == 0 || is_the_start_itself || is_over {
            return Ok(());
        }

        let search = self.plan.proof_search;
        let trial = Trial {
            kind,
            pair: self.pair(&champion.player, &opponent.player, search),
            pairs,
            sprt: None,
        };
        let mut row = self.row(&trial);
        row.sides = Some(sides);
        let openings = self.openings.series(Purpose::Proof, round);
        let underway = trial.submit(self.session, openings, earlier.as_ref())?;
        let contest = match earlier {
            Some(contest) => contest,
            None => {
                let saved = self
                    .session
                    .save_with(async |write| write.add_contest(row).await);
                saved.await?
            }
        };
        let score = underway.finish(self.session, &contest, [champion, opponent]);
        let score = score.await?;

        let mut line = format!(
            "{} against {}: {} Elo over {} games at {search}",
            champion.name,
            opponent.name,
            score.pairs.elo(),
            2 * score.pairs.pairs(),
        );
        if score.forfeits > 0 {
            line += &format!(", {} of them forfeited", score.forfeits);
        }
        self.session.note(Entry::End(contest.id, None));
        self.session.note(Entry::Log(LogKind::Proof, line));
        Ok(())
    }

    /// If the latter half of the run's work has gained next to nothing, searches deeper or,
    /// where that is not open to it, says what to try instead.
    pub(super) async fn review_progress(&mut self) -> Result<(), Halt> {
        let start = self.in_cast(Role::Start).next();
        let start = start.and_then(|start| start.player.model());
        let experience = start.map_or(0, |model| model.experience());
        if !self.schedule().may_have_stalled(experience) {
            return Ok(());
        }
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
        let (set, run) = (self.plan.features, self.session.run);
        let next = match set {
            _ if self.plan.genome.engine.is_some() => {
                return "these options have nothing more to give; try wider ranges or other options".to_owned();
            }
            _ if !self.plan.learns() => {
                "with the default [fit] and the genetic strategy".to_owned()
            }
            FeatureSet::Classic => "with features = \"network\"".to_owned(),
            FeatureSet::Network => format!("with a deeper [search] and start = [\"run:{run}\"]"),
            _ => format!("with features = \"network\" and start = [\"run:{run}\"]"),
        };
        let search = self.schedule().search();
        format!("the {set} set has nothing more to give at {search}; try a run {next}")
    }
}
