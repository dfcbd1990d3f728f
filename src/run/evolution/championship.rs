//! Challenges, which choose the champion.

use super::{BEST, Evolution, FIT};
use crate::{
    arena::Player,
    openings::Purpose,
    run::{entry::Entry, session::Halt, trial::Trial},
    stats::{Pentanomial, Sprt},
    store::{ContestKind, Individual, LogKind, NewIndividual, Role, RunState, StoreError},
};

impl Evolution<'_, '_> {
    /// The latest fit plays the champion. If it wins, linear weights are bred around it from
    /// then on; a network's population always is.
    pub(super) async fn challenge_with_fit(&mut self) -> Result<(), Halt> {
        let is_untried = std::mem::take(&mut self.checkpoint.learning.is_untried);
        let Some(model) = self.fitted.clone().filter(|_| is_untried) else {
            return Ok(());
        };
        let challenger = NewIndividual {
            role: Role::Challenger,
            origin: Some(FIT),
            name: self.name(FIT),
            parents: Vec::new(),
            player: Player::Model(model.clone()),
        };
        let won = self.challenge(challenger, FIT, self.schedule().sprt_for_a_fit());
        if won.await? && !self.plan.genome.adjusts_a_fit() {
            let genes = self.plan.genome.genes_of_fit(&model);
            self.checkpoint.strategy.move_to(&genes);
        }
        Ok(())
    }

    /// The strategy's best guess plays the champion.
    pub(super) async fn challenge_with_guess(&mut self) -> Result<(), Halt> {
        let guess = self.checkpoint.strategy.recommend();
        let guess = self.bear(&guess, Role::Challenger, BEST);
        self.challenge(guess, BEST, self.plan.sprt).await?;
        Ok(())
    }

    /// The challenger that this generation had under `label` when the session began.
    pub(super) fn stored_challenger(&self, label: &str) -> Option<&Individual> {
        let name = self.name(label);
        self.individuals.iter().find(|it| it.name == name)
    }

    /// Returns whether the challenger has passed the test and is the champion.
    async fn challenge(
        &mut self,
        new: NewIndividual,
        label: &str,
        sprt: Sprt,
    ) -> Result<bool, Halt> {
        let stored = self.stored_challenger(label).cloned();
        let earlier = stored.as_ref().and_then(|stored| {
            let mut contests = self.earlier.iter();
            contests.find(|it| it.kind == ContestKind::Challenge && it.a_id == Some(stored.id))
        });
        let earlier = earlier.cloned();
        if let Some(contest) = earlier.as_ref().filter(|it| it.state == RunState::Finished) {
            return Ok(self.conclude(&contest.pairs(), sprt));
        }

        let (champion, schedule) = (self.champion.clone(), self.schedule());
        let player = stored.as_ref().map_or(&new.player, |it| &it.player);
        let trial = Trial {
            kind: ContestKind::Challenge,
            pair: self.pair(player, &champion.player, schedule.challenge_search()),
            pairs: schedule.challenge_pairs(),
            sprt: Some(sprt),
        };
        let mut row = self.row(&trial);
        let round = u64::from(self.generation) | u64::from(label == FIT) << 32;
        let openings = self.openings.series(Purpose::Challenge, round);
        let underway = trial.submit(self.session, openings, earlier.as_ref())?;

        let (challenger, contest) = match stored.zip(earlier) {
            Some(both) => both,
            None => {
                let (run, generation) = (self.session.run, self.generation);
                let saved = self.session.save_with(async |write| {
                    let mut added = write.add_individuals(run, generation, vec![new]).await?;
                    let challenger = added.remove(0);
                    row.sides = Some([challenger.id, champion.id]);
                    Ok::<_, StoreError>((challenger, write.add_contest(row).await?))
                });
                saved.await?
            }
        };
        let score = underway.finish(self.session, &contest, [&challenger, &champion]);
        let pairs = score.await?.pairs;

        let won = self.conclude(&pairs, sprt);
        let verdict = if won { "won" } else { "lost" };
        self.session.note(Entry::End(contest.id, Some(verdict)));
        if won {
            let (new, old, games) = (&challenger.name, champion.name, 2 * pairs.pairs());
            let line = format!("new champion {new}, after {games} games against {old}");
            self.session.note(Entry::Log(LogKind::Champion, line));
            self.session.note(Entry::Crowned(challenger.clone()));
            self.champion = challenger;
        }
        Ok(won)
    }

    /// Counts a challenge's games, and says whether it was won. Past either bound the sign is
    /// the verdict; short of both it is the likelier side.
    fn conclude(&mut self, pairs: &Pentanomial, sprt: Sprt) -> bool {
        let search = self.schedule().challenge_search();
        self.checkpoint.progress.add(2 * pairs.pairs(), search);
        sprt.llr(pairs) > 0.0
    }
}
