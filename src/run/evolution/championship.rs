//! Challenges, which choose the champion, and proofs, which measure it.
//!
//! Each has openings of its own, so no game that picks a winner counts towards its Elo.

use super::Evolution;
use crate::{
    openings::Purpose,
    run::{config::PlayerSource, entry::Entry, session::Halt, trial::Trial},
    store::{
        Contest, ContestKind, Individual, IndividualId, LogKind, NewContest, Role, RunState,
        StoreError,
    },
};

impl Evolution<'_, '_> {
    /// The strategy's best guess plays the champion, and replaces it if it passes the test.
    pub(super) async fn challenge(&mut self) -> Result<(), Halt> {
        let kind = ContestKind::Challenge;
        let earlier = self.earlier.iter().find(|it| it.kind == kind).cloned();
        if earlier.as_ref().is_some_and(is_finished) {
            return Ok(());
        }
        let champion = self.champion.clone();
        let guess = self.checkpoint.strategy.recommend();
        let guess = self.bear(&guess, Role::Challenger, "best");
        let stored = self
            .individuals
            .iter()
            .find(|it| it.role == Role::Challenger);
        let player = stored.map_or(&guess.player, |it| &it.player);
        let trial = Trial {
            kind,
            pair: self.pair(player, &champion.player, self.plan.challenge_search),
            pairs: self.plan.challenge.pairs,
            sprt: Some(self.plan.sprt),
        };
        let row = self.row(&trial);
        let openings = self
            .openings
            .series(Purpose::Challenge, self.generation.into());
        let underway = trial.submit(self.session, openings, earlier.as_ref())?;

        let (challenger, contest) = match stored.cloned().zip(earlier) {
            Some(both) => both,
            None => {
                let (run, generation) = (self.session.run, self.generation);
                let saved = self.session.save_with(async |write| {
                    let mut added = write.add_individuals(run, generation, vec![guess]).await?;
                    let challenger = added.remove(0);
                    let contest = write.add_contest(row([challenger.id, champion.id])).await?;
                    Ok::<_, StoreError>((challenger, contest))
                });
                saved.await?
            }
        };
        let score = underway.finish(self.session, &contest, [&challenger, &champion]);
        let pairs = score.await?.pairs;

        // Past either bound the sign is the verdict; short of both it is the likelier side.
        let won = self.plan.sprt.llr(&pairs) > 0.0;
        let verdict = if won { "won" } else { "lost" };
        self.session.note(Entry::End(contest.id, Some(verdict)));
        if won {
            let (new, old, games) = (&challenger.name, champion.name, 2 * pairs.pairs());
            let line = format!("new champion {new}, after {games} games against {old}");
            self.session.note(Entry::Log(LogKind::Champion, line));
            self.session.note(Entry::Crowned(challenger.clone()));
            self.champion = challenger;
        }
        Ok(())
    }

    /// Measures the champion against each yardstick. `kind` is `Proof` or `Final`.
    pub(super) async fn prove(&mut self, kind: ContestKind) -> Result<(), Halt> {
        let hand_counts = self.plan.proof.yardsticks.iter().any(PlayerSource::is_hand);
        let hand = hand_counts.then(|| self.hand());
        let yardsticks = hand.into_iter().chain(self.in_cast(Role::Yardstick));
        for yardstick in yardsticks.cloned().collect::<Vec<_>>() {
            self.prove_against(kind, &yardstick).await?;
        }
        Ok(())
    }

    async fn prove_against(
        &mut self,
        kind: ContestKind,
        yardstick: &Individual,
    ) -> Result<(), Halt> {
        let is_final = kind == ContestKind::Final;
        let (champion, proof) = (self.champion.clone(), &self.plan.proof);
        let pairs = if is_final {
            proof.final_pairs
        } else {
            proof.pairs
        };
        let is_it = |it: &&Contest| it.kind == kind && it.b_id == Some(yardstick.id);
        let earlier = self.earlier.iter().find(is_it).cloned();
        let is_the_start_itself = self.generation == 0 && champion.player == yardstick.player;
        if pairs == 0 || is_the_start_itself || earlier.as_ref().is_some_and(is_finished) {
            return Ok(());
        }

        let search = self.plan.proof_search;
        let trial = Trial {
            kind,
            pair: self.pair(&champion.player, &yardstick.player, search),
            pairs,
            sprt: None,
        };
        let row = self.row(&trial)([champion.id, yardstick.id]);
        let round = 2 * u64::from(self.generation) + u64::from(is_final);
        let openings = self.openings.series(Purpose::Proof, round);
        let underway = trial.submit(self.session, openings, earlier.as_ref())?;
        let contest = match earlier {
            Some(contest) => contest,
            None => {
                (self
                    .session
                    .save_with(async |write| write.add_contest(row).await))
                .await?
            }
        };
        let score = underway.finish(self.session, &contest, [&champion, yardstick]);
        let score = score.await?;

        let mut line = format!(
            "{} against {}: {} Elo over {} games at {search}",
            champion.name,
            yardstick.name,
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

    /// The row of a trial of this generation, once its sides are known.
    fn row(&self, trial: &Trial) -> impl FnOnce([IndividualId; 2]) -> NewContest + use<> {
        let row = NewContest {
            run: self.session.run,
            generation: self.generation,
            kind: trial.kind,
            sides: None,
            search: trial.pair.search,
            config: None,
            planned_pairs: trial.pairs,
        };
        move |sides| NewContest {
            sides: Some(sides),
            ..row
        }
    }
}

fn is_finished(contest: &Contest) -> bool {
    contest.state == RunState::Finished
}
