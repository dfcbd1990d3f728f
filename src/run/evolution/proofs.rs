//! Measures the champion: against the yardsticks, and on the ladder against earlier champions.
//!
//! These games have openings of their own, and no fit reads them. So no game that picks a
//! winner counts towards its Elo.

use serde::{Deserialize, Serialize};

use super::{
    Evolution,
    limits::Reached,
    trials::{TrialSettings, round_of_proofs},
};
use crate::{
    run::{config::PlayerSource, entry::Entry, session::Halt, subject},
    store::{ContestKind, ContestRow, Individual, IndividualId, LogKind, Role},
};

/// The number of the ladder's extra rung, after those of the new champion.
const OLD_RUNG: u64 = 3;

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
    pub fn at_half_time(&self) -> Option<IndividualId> {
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

/// A start has been put in the run's feature set, so it may differ from its twin in form.
fn are_the_same_player(start: &Individual, other: &Individual) -> bool {
    let is_hand = |individual: &Individual| {
        individual
            .agent
            .model()
            .is_some_and(|model| subject::is_hand(model))
    };
    let is_alike = start.agent.is_copy_of(&other.agent) || is_hand(start) && is_hand(other);
    is_alike && start.own_search == other.own_search
}

impl Evolution<'_, '_> {
    /// Ends a generation, and gives the limit that ends the run with it, if one does.
    pub(super) async fn prove(&mut self, limit: Option<Reached>) -> Result<Option<Reached>, Halt> {
        if limit.is_none() {
            let is_begun = |row: &ContestRow| {
                row.kind == ContestKind::Final && row.a_id == Some(self.champion.id)
            };
            if self.earlier.iter().any(is_begun) {
                self.prove_finally().await?;
            }
            self.prove_new_champion().await?;
            self.settle_proofs(self.last_due()).await?;
        }
        let limit = limit.or_else(|| self.time_is_up());
        if limit.is_some() {
            self.begin_ending();
            self.prove_finally().await?;
        }
        Ok(limit)
    }

    /// The final proof of a run that is not running, which takes as long as it needs.
    pub(super) async fn measure(&mut self) -> Result<(), Halt> {
        self.time_limit = None;
        self.prove_finally().await
    }

    /// A run that has been extended goes on with the final proof that it had begun.
    pub(super) fn has_final_proof(&self, limit: Option<Reached>) -> bool {
        limit.is_some() || self.has_earlier(ContestKind::Final)
    }

    pub(super) async fn prove_new_champion(&mut self) -> Result<(), Halt> {
        if self.has_new_champion {
            self.begin_proofs(ContestKind::Proof).await?;
        }
        Ok(())
    }

    async fn prove_finally(&mut self) -> Result<(), Halt> {
        self.begin_proofs(ContestKind::Final).await?;
        self.settle_proofs(Some(self.generation)).await
    }

    /// `kind` is `Proof` or `Final`.
    pub(super) async fn begin_proofs(&mut self, kind: ContestKind) -> Result<(), Halt> {
        self.has_new_champion = false;
        let schedule = self.schedule();
        let (proof_pairs, ladder_pairs) = match kind {
            ContestKind::Final => (self.plan.proof.final_pairs, schedule.final_ladder_pairs()),
            _ => (schedule.proof_pairs(), schedule.ladder_pairs()),
        };
        // Each rung of the ladder has other openings, so that their luck is independent.
        let round = round_of_proofs(self.generation, kind);
        let champion = self.champion.clone();
        for (id, rung) in self
            .checkpoint
            .reigns
            .opponents(champion.id)
            .into_iter()
            .zip(1..)
        {
            let sides = [&champion, &self.individual(Some(id)).await?];
            self.begin_proof(sides, ContestKind::Ladder, ladder_pairs, round | rung << 32)
                .await?;
        }
        self.strengthen_ladder(round | OLD_RUNG << 32).await?;
        let hand_counts = self.plan.proof.yardsticks.iter().any(PlayerSource::is_hand);
        let hand = hand_counts.then(|| self.hand());
        let yardsticks = hand.into_iter().chain(self.with_role(Role::Yardstick));
        let mut opponents: Vec<_> = yardsticks.cloned().collect();
        // The gain over the start heads a run's results, so it must rest on games of its own.
        let start = self.first_start();
        let is_the_start = |opponent| are_the_same_player(start, opponent);
        if kind == ContestKind::Final && !opponents.iter().any(is_the_start) {
            opponents.push(start.clone());
        }
        for opponent in opponents {
            self.begin_proof([&champion, &opponent], kind, proof_pairs, round)
                .await?;
        }
        Ok(())
    }

    /// A young run could afford few games for its champions, and all later ratings rest on
    /// theirs. So each measure also gives the thinnest stretch of the ladder more games.
    async fn strengthen_ladder(&mut self, round: u64) -> Result<(), Halt> {
        let pairs = self.schedule().pairs_for_an_old_rung();
        let Some(last_due) = self.last_due().filter(|_| pairs > 0) else {
            return Ok(());
        };
        // Only the proofs that are due are sure to be in the store as finished.
        self.settle_proofs(Some(last_due)).await?;
        self.session.save().await?;
        let ladder = self.session.reader().ladder(self.session.run).await?;
        let thinnest = ladder.thinnest_stretch(last_due);
        let Some(([a, b], _)) = thinnest.filter(|&(_, games)| games < pairs.into()) else {
            return Ok(());
        };
        let sides = [
            &self.individual(Some(a)).await?,
            &self.individual(Some(b)).await?,
        ];
        self.begin_proof(sides, ContestKind::Ladder, pairs, round)
            .await
    }

    async fn begin_proof(
        &mut self,
        [champion, opponent]: [&Individual; 2],
        kind: ContestKind,
        pairs: u32,
        round: u64,
    ) -> Result<(), Halt> {
        let sides = [champion.id, opponent.id];
        let is_it = |row: &&ContestRow| row.kind == kind && [row.a_id, row.b_id] == sides.map(Some);
        if let Some(earlier) = self.earlier.iter().find(is_it).cloned() {
            return self.play_trial(&earlier, [champion, opponent]);
        }
        if pairs == 0 || are_the_same_player(champion, opponent) {
            return Ok(());
        }
        let settings = TrialSettings {
            round,
            search: self.plan.proof_search,
            sprt: None,
        };
        let mut row = self.new_trial(kind, pairs, settings);
        row.sides = Some(sides);
        let saved = self
            .session
            .save_with(async |write| write.add_contest(row).await);
        let trial = saved.await?;
        // A second champion of this generation must not have an old rung played again.
        self.earlier.push(trial.clone());
        self.play_trial(&trial, [champion, opponent])
    }

    /// Waits for the proofs that began in generation `last` or before, and publishes them.
    pub(super) async fn settle_proofs(&mut self, last: Option<u32>) -> Result<(), Halt> {
        let is_due =
            |row: &&ContestRow| row.kind != ContestKind::Challenge && Some(row.generation) <= last;
        let due = self.session.background().filter(is_due);
        let due: Vec<_> = due
            .map(|row| (row.id, f64::from(row.planned_pairs)))
            .collect();
        let pairs_in_background = self
            .session
            .background()
            .map(|row| f64::from(row.planned_pairs));
        let mut pairs_left: f64 = pairs_in_background.sum();
        for (id, pairs) in due {
            // The workers take them in this order, and each has its share of the time.
            let proof = self
                .session
                .finish(id, self.deadline(pairs / pairs_left))
                .await?;
            pairs_left -= pairs;
            if proof.order.score().pairs() == 0 {
                // It stays open, for a run that is given more time.
                continue;
            }
            let ([champion, opponent], score) =
                (proof.order.contest().sides(0), proof.order.score());
            let mut line = format!(
                "{} against {}: {} Elo over {} games at {}",
                champion.name,
                opponent.name,
                score.elo(),
                2 * score.pairs(),
                proof.row.search,
            );
            if proof.forfeits > 0 {
                line += &format!(", {} of them forfeited", proof.forfeits);
            }
            self.session.note(Entry::End(id, None));
            self.session.note(Entry::Log(LogKind::Proof, line));
        }
        Ok(())
    }
}
