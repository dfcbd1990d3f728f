//! Challenges, which choose the champion.

use super::{BEST, Evolution, FIT};
use crate::{
    arena::Player,
    openings::Purpose,
    run::{entry::Entry, session::Halt, trial::Trial},
    stats::Pentanomial,
    store::{ContestKind, Individual, LogKind, NewIndividual, Role, RunState, StoreError},
};

impl Evolution<'_, '_> {
    /// The latest fit plays the champion.
    pub(super) async fn challenge_with_fit(&mut self) -> Result<(), Halt> {
        self.checkpoint.learning.is_untried = false;
        let Some(model) = self.fitted.clone() else {
            return Ok(());
        };
        let challenger = NewIndividual {
            role: Role::Challenger,
            origin: Some(FIT),
            name: self.name(FIT),
            parents: Vec::new(),
            player: Player::Model(model),
        };
        self.challenge(challenger, FIT).await
    }

    /// The strategy's best guess plays the champion.
    pub(super) async fn challenge_with_guess(&mut self) -> Result<(), Halt> {
        let guess = self.checkpoint.strategy.recommend();
        let guess = self.bear(&guess, Role::Challenger, BEST);
        self.challenge(guess, BEST).await
    }

    /// The challenger that this generation had under `label` when the session began.
    pub(super) fn stored_challenger(&self, label: &str) -> Option<&Individual> {
        let name = self.name(label);
        self.individuals.iter().find(|it| it.name == name)
    }

    /// Crowns the challenger if it passes the test.
    async fn challenge(&mut self, new: NewIndividual, label: &str) -> Result<(), Halt> {
        let search = self.schedule().challenge_search();
        let pairs = self.play_challenge(new, label).await?;
        self.checkpoint.progress.add(2 * pairs.pairs(), search);
        Ok(())
    }

    async fn play_challenge(
        &mut self,
        new: NewIndividual,
        label: &str,
    ) -> Result<Pentanomial, Halt> {
        let stored = self.stored_challenger(label).cloned();
        let earlier = stored.as_ref().and_then(|stored| {
            let mut contests = self.earlier.iter();
            contests.find(|it| it.kind == ContestKind::Challenge && it.a_id == Some(stored.id))
        });
        let earlier = earlier.cloned();
        if let Some(contest) = earlier.as_ref().filter(|it| it.state == RunState::Finished) {
            return Ok(contest.pairs());
        }

        let (champion, schedule) = (self.champion.clone(), self.schedule());
        let sprt = schedule.sprt(label == FIT);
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

        // Past either bound the sign is the verdict; short of both it is the likelier side.
        let won = sprt.llr(&pairs) > 0.0;
        let verdict = if won { "won" } else { "lost" };
        self.session.note(Entry::End(contest.id, Some(verdict)));
        if won {
            let (new, old, games) = (&challenger.name, champion.name, 2 * pairs.pairs());
            let line = format!("new champion {new}, after {games} games against {old}");
            self.session.note(Entry::Log(LogKind::Champion, line));
            self.session.note(Entry::Crowned(challenger.clone()));
            self.champion = challenger;
        }
        Ok(pairs)
    }
}
