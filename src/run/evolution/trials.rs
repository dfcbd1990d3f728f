//! Trials: a run's contests between two individuals, which are its challenges and its proofs.
//!
//! They are played in the background, by workers that the present tournament leaves idle. A trial is
//! settled a fixed number of generations after it began, however early its games were over. So
//! when it takes effect does not depend on timing.

use serde::{Deserialize, Serialize};

use super::Evolution;
use crate::{
    arena::Search,
    contest::{Contest, OpeningSequence, Pairings, Scoreboard},
    openings::Purpose,
    run::session::{Halt, Recording},
    stats::Sprt,
    store::{ContestKind, ContestRow, Individual, IndividualId, NewContest, RunState, StoreError},
    worker::Urgency,
};

/// What a trial's row needs to be played. This is a stored format.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TrialSettings {
    /// Picks the openings.
    pub round: u64,
    pub search: Search,
    pub sprt: Option<Sprt>,
}

impl TrialSettings {
    pub fn of(trial: &ContestRow) -> Result<Self, StoreError> {
        let settings = trial
            .config
            .as_deref()
            .and_then(|json| serde_json::from_str(json).ok());
        settings.ok_or(StoreError::Unreadable("a contest's settings"))
    }
}

/// Each generation's proofs have openings of their own, and so has its final proof.
pub fn round_of_proofs(generation: u32, kind: ContestKind) -> u64 {
    2 * u64::from(generation) + u64::from(kind == ContestKind::Final)
}

impl Evolution<'_, '_> {
    /// Trials that began in this generation or before are due when the present one ends.
    pub(super) fn last_due(&self) -> Option<u32> {
        self.generation
            .checked_sub(self.schedule().generations_for_a_trial())
    }

    /// The row of a trial of this generation, but for its sides.
    pub(super) fn new_trial(
        &self,
        kind: ContestKind,
        pairs: u32,
        settings: TrialSettings,
    ) -> NewContest {
        NewContest {
            run: self.session.run,
            generation: self.generation,
            kind,
            sides: None,
            search: self.plan.subject.search_in_words(settings.search),
            config: Some(serde_json::json!(settings).to_string()),
            planned_pairs: pairs,
        }
    }

    /// Goes on with the trials that the last session left open.
    pub(super) async fn resume_trials(&mut self) -> Result<(), Halt> {
        for trial in self.session.reader().open_trials(self.session.run).await? {
            let (a, b) = (
                self.individual(trial.a_id).await?,
                self.individual(trial.b_id).await?,
            );
            self.play_trial(&trial, [&a, &b])?;
        }
        Ok(())
    }

    /// Does nothing if the trial is over, or is being played already.
    pub(super) fn play_trial(
        &mut self,
        trial: &ContestRow,
        sides: [&Individual; 2],
    ) -> Result<(), Halt> {
        let is_playing = self.session.background().any(|row| row.id == trial.id);
        if is_playing || trial.state != RunState::Running {
            return Ok(());
        }
        let settings = TrialSettings::of(trial)?;
        let purpose = match trial.kind {
            ContestKind::Challenge => Purpose::Challenge,
            _ => Purpose::Proof,
        };
        let contest = Contest {
            rules: self.rules.clone(),
            players: sides.map(|side| side.player(settings.search)).into(),
            pairings: Pairings::duel(trial.planned_pairs),
            openings: OpeningSequence::new(self.openings.series(purpose, settings.round)),
            seed: self.seed_of_games(trial.generation),
            sprt: settings.sprt,
        };
        let scoreboard = Scoreboard::after(&contest, trial.pairs());
        let order = self
            .session
            .order(contest, scoreboard, Urgency::Background)?;
        let ids = sides.map(|side| side.id).into();
        self.session
            .play_in_background(Recording::new(trial.clone(), order, ids));
        Ok(())
    }

    /// A side of a trial, or a champion.
    pub(super) async fn individual(
        &self,
        id: Option<IndividualId>,
    ) -> Result<Individual, StoreError> {
        super::loading::load_individual(self.session.reader(), id.unwrap_or(IndividualId::NONE))
            .await
    }
}
