//! Challenges, which choose the champion. A run has at most one open at a time.

use super::{
    Evolution,
    breeding::{Descent, name},
    limits::Reached,
    steps::{Outlook, Step},
    time_limit::SHARE_OF_A_CHALLENGE,
    trials::TrialSettings,
};
use crate::{
    arena::{Agent, OwnSearch},
    run::{config::AutoKey, entry::Entry, session::Halt, subject::Challenger},
    store::{
        ContestKind, ContestRow, Individual, LogKind, NewIndividual, Role, RunState, StoreError,
    },
};

const WON: &str = "won";
const LOST: &str = "lost";

/// The last part of a challenger's name.
fn label(challenger: Challenger) -> &'static str {
    match challenger {
        Challenger::Fit => "fit",
        Challenger::Guess => "best",
    }
}

impl Evolution<'_, '_> {
    /// A challenge that was begun is seen through, even if the run has been extended since.
    pub(super) fn outlook(&mut self, limit: Option<Reached>) -> Outlook {
        let has_new_fit = self.checkpoint.learning.is_untried;
        let (fit_is_due, guess_is_due) = if limit.is_some() {
            (has_new_fit, true)
        } else if self.plan.is_auto(AutoKey::ChallengeEvery) {
            self.checkpoint.guess_is_waiting |= self.schedule().is_time_for_a_guess();
            let next = self.next_in_line();
            (
                next == Some(Challenger::Fit),
                next == Some(Challenger::Guess),
            )
        } else {
            let is_time = self.generation.is_multiple_of(self.plan.challenge.every);
            (is_time && has_new_fit, is_time)
        };
        let was_begun = |challenger| self.stored_challenger(challenger).is_some();
        // A fit goes first. One that the time limit had dropped has missed its turn.
        let has_its_turn = !was_begun(Challenger::Guess);
        Outlook {
            fit_challenges: fit_is_due && has_its_turn || was_begun(Challenger::Fit),
            guess_challenges: guess_is_due || was_begun(Challenger::Guess),
            needs_its_champion: limit.is_some() || self.plan.stop.plateau.is_some(),
        }
    }

    /// Challengers take turns, so that no challenge has to be waited for before it is due.
    fn next_in_line(&self) -> Option<Challenger> {
        let is_waiting = |challenger: &Challenger| match challenger {
            Challenger::Fit => self.checkpoint.learning.is_untried,
            Challenger::Guess => self.checkpoint.guess_is_waiting,
        };
        let favoured = self.plan.subject.pacing().favoured;
        let mut line = [favoured, Challenger::Fit, Challenger::Guess].into_iter();
        line.find(is_waiting).filter(|_| self.challenge.is_none())
    }

    pub(super) async fn carry_out(
        &mut self,
        step: Step,
        limit: Option<Reached>,
    ) -> Result<(), Halt> {
        match step {
            Step::Settle => self.settle_challenge().await,
            Step::SettleIfOver => {
                let is_over = |trial: &ContestRow| trial.state == RunState::Finished;
                if self.challenge.as_ref().is_some_and(is_over) {
                    self.settle_challenge().await?;
                }
                Ok(())
            }
            Step::ProveNewChampion if self.has_final_proof(limit) => Ok(()),
            Step::ProveNewChampion => self.prove_new_champion().await,
            Step::Challenge(challenger) => self.begin_challenge(challenger).await,
        }
    }

    /// The challenger that this generation had under `label` when the session began.
    pub(super) fn stored_challenger(&self, challenger: Challenger) -> Option<&Individual> {
        let name = name(self.generation, label(challenger));
        self.individuals
            .iter()
            .find(|individual| individual.name == name)
    }

    async fn begin_challenge(&mut self, challenger: Challenger) -> Result<(), Halt> {
        match challenger {
            Challenger::Fit => self.checkpoint.learning.is_untried = false,
            Challenger::Guess => self.checkpoint.guess_is_waiting = false,
        }
        let stored = self
            .stored_challenger(challenger)
            .map(|individual| individual.id);
        let is_its = |row: &&ContestRow| row.kind == ContestKind::Challenge && row.a_id == stored;
        let trial = match (
            self.earlier.iter().find(is_its),
            self.new_challenger(challenger),
        ) {
            (Some(trial), _) => trial.clone(),
            // No game can tell a player from itself.
            (None, Some(new)) if new.agent != self.champion.agent => {
                self.add_challenge(new, challenger).await?
            }
            (None, _) => return Ok(()),
        };
        self.checkpoint.challenge = Some(trial.id);
        self.challenge = Some(trial);
        Ok(())
    }

    fn new_challenger(&self, challenger: Challenger) -> Option<NewIndividual> {
        let label = label(challenger);
        Some(match challenger {
            Challenger::Fit => NewIndividual {
                role: Role::Challenger,
                origin: Some(label),
                name: name(self.generation, label),
                parents: Vec::new(),
                agent: Agent::Model(self.fitted.clone()?),
                own_search: OwnSearch::default(),
            },
            Challenger::Guess => {
                let descent = Descent {
                    generation: self.generation,
                    parents: &self.member_ids(),
                    base: self.fitted.as_deref(),
                };
                let guess = self.checkpoint.strategy.recommend();
                self.new_individual(&guess, &descent, Role::Challenger, label)
            }
        })
    }

    async fn add_challenge(
        &mut self,
        new: NewIndividual,
        challenger: Challenger,
    ) -> Result<ContestRow, Halt> {
        let (champion, schedule) = (self.champion.clone(), self.schedule());
        let settings = TrialSettings {
            round: u64::from(self.generation) | u64::from(challenger == Challenger::Fit) << 32,
            search: schedule.challenge_search(),
            sprt: Some(schedule.sprt(challenger)),
        };
        let mut row = self.new_trial(ContestKind::Challenge, schedule.challenge_pairs(), settings);
        let saved = self.session.save_with(async |write| {
            let mut added = write
                .add_individuals(row.run, row.generation, vec![new])
                .await?;
            let challenger = added.remove(0);
            row.sides = Some([challenger.id, champion.id]);
            Ok::<_, StoreError>((challenger, write.add_contest(row).await?))
        });
        let (challenger, trial) = saved.await?;
        self.play_trial(&trial, [&challenger, &champion])?;
        Ok(trial)
    }

    /// One that the store has as finished may have been settled later in this generation, so that
    /// alone does not make it due.
    pub(super) async fn settle_challenge_if_due(&mut self) -> Result<(), Halt> {
        let is_due = |trial: &ContestRow| Some(trial.generation) <= self.last_due();
        if self.challenge.as_ref().is_some_and(is_due) {
            self.settle_challenge().await?;
        }
        Ok(())
    }

    /// Waits for the open challenge, if there is one, and crowns the challenger if it has passed
    /// the test.
    pub(super) async fn settle_challenge(&mut self) -> Result<(), Halt> {
        self.checkpoint.challenge = None;
        let Some(trial) = self.challenge.take() else {
            return Ok(());
        };
        let settings = TrialSettings::of(&trial)?;
        if trial.state == RunState::Finished {
            let won = trial.verdict.as_deref() == Some(WON);
            self.champion = self
                .individual(if won { trial.a_id } else { trial.b_id })
                .await?;
            self.checkpoint.progress.add(trial.games, settings.search);
            self.has_new_champion |= won;
            return Ok(());
        }

        let deadline = self.deadline(SHARE_OF_A_CHALLENGE);
        let pairs = self.session.finish(trial.id, deadline).await?.order.score();
        let games = 2 * pairs.pairs();
        self.checkpoint.progress.add(games, settings.search);
        // Past either bound the sign is the verdict; short of both it is the likelier side.
        let won = settings.sprt.is_some_and(|sprt| sprt.llr(&pairs) > 0.0);
        self.session
            .note(Entry::End(trial.id, Some(if won { WON } else { LOST })));
        if won {
            let challenger = self.individual(trial.a_id).await?;
            let (new, old) = (&challenger.name, &self.champion.name);
            let line = format!("new champion {new}, after {games} games against {old}");
            self.session.note(Entry::Log(LogKind::Champion, line));
            self.session.note(Entry::Crowned(challenger.clone()));
            (self.champion, self.has_new_champion) = (challenger, true);
        }
        Ok(())
    }
}
