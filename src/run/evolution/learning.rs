//! Fits a model to the run's recent games, for the population and for a challenge.
//!
//! A fit reads finished generations only, so it is made while later ones play. When its
//! model arrives depends on the games played since, and never on how long it took.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Evolution, time_limit::SHARE_OF_THE_LAST_FIT};
use crate::{
    eval::{Model, ModelRef},
    run::{
        config::AutoKey,
        entry::Entry,
        fitting::{FitRequest, Fitting},
        session::Halt,
        subject::Challenger,
    },
    store::{ContestId, StoreError, query::Recent},
    worker::Seats,
};

/// This is a stored format.
#[derive(Default, Serialize, Deserialize)]
pub struct Learning {
    /// Where the fits that may still be read from ended: a generation, and the run's games then.
    marks: Vec<(u32, u64)>,
    underway: Option<PlannedFit>,
    /// The latest fit, as it plays.
    latest: Option<ModelRef>,
    /// The run's games that it has learnt from.
    games_learnt: u64,
    /// Whether it has yet to challenge the champion.
    pub is_untried: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct PlannedFit {
    /// The first and the last.
    generations: (u32, u32),
    most_games: u32,
    total_games: u64,
    units: usize,
    /// The work at which its model arrives.
    due: u64,
    /// A challenge of those generations that was still being played.
    #[serde(default)]
    open_challenge: Option<ContestId>,
}

impl Learning {
    /// No fit will read this generation or an earlier one.
    pub fn forgotten(&self) -> u32 {
        self.marks.first().map_or(0, |&(generation, _)| generation)
    }
}

impl Evolution<'_, '_> {
    /// The latest fit, or before there is one the first start. An engine has no model.
    pub(super) async fn load_fitted(&self) -> Result<Option<Arc<Model>>, StoreError> {
        Ok(match self.checkpoint.learning.latest.clone() {
            Some(model) => Some(self.session.reader().load_model(model).await?.into()),
            None => self.first_start().agent.model().cloned(),
        })
    }

    /// Decides, as a generation begins, whether a fit to those before it begins too.
    pub(super) fn plan_fit(&mut self, begins_step: bool) {
        let (played, work) = (self.generation - 1, self.checkpoint.progress.work);
        if self.plan.subject.learner().is_none()
            || played == 0
            || self.checkpoint.learning.underway.is_some()
        {
            return;
        }
        if self.plan.is_auto(AutoKey::FitEvery) {
            if begins_step {
                self.plan_fit_to(played, self.checkpoint.progress.end_of_fit());
            }
        // A young run changes fast, and has few games to go through.
        } else if played.is_multiple_of(self.plan.fit.every.min(1 + played / 8)) {
            self.plan_fit_to(played, work);
        }
    }

    fn plan_fit_to(&mut self, last: u32, due: u64) {
        let (schedule, total_games) = (self.schedule(), self.checkpoint.progress.games);
        let network = self
            .fitted
            .as_ref()
            .and_then(|model| model.network.as_ref());
        let units = schedule.units(network.map_or(0, |network| network.units()));
        let most_games = schedule.fit_games();
        let learning = &mut self.checkpoint.learning;
        if learning.marks.is_empty() {
            learning.marks.push((0, 0));
        }
        let too_old = total_games - u64::from(most_games);
        let needed = learning
            .marks
            .partition_point(|&(_, games)| games <= too_old);
        learning.marks.drain(..needed.saturating_sub(1));
        learning.marks.push((last, total_games));
        learning.underway = Some(PlannedFit {
            generations: (learning.forgotten() + 1, last),
            most_games,
            total_games,
            units,
            due,
            open_challenge: self.checkpoint.challenge,
        });
    }

    /// Sets the planned fit going, unless it is already. Its games must have been saved.
    pub(super) async fn start_fit(&mut self, seats: Seats) -> Result<(), Halt> {
        let learning = &self.checkpoint.learning;
        let (Some(fit), Some(start), None) = (learning.underway, &self.fitted, &self.fitting)
        else {
            return Ok(());
        };
        let request = FitRequest {
            games: Recent {
                run: Some(self.session.run),
                generations: Some(fit.generations),
                with_challenges: true,
                except: fit.open_challenge,
                // It soon loses every game to a network, whatever the position.
                without_hand: fit.units > 0,
                ..Recent::new(self.plan.game_type, fit.most_games)
            },
            start: start.clone(),
            units: fit.units,
            lambda: self.schedule().lambda(fit.total_games),
            new_games: fit.total_games - learning.games_learnt,
            seed: self.plan.seed ^ u64::from(fit.generations.1) << 40,
            seats,
        };
        self.session.count_start().await?;
        self.fitting = Some(Fitting::start(request, self.session.context));
        Ok(())
    }

    /// Takes in the fit that is due, if one is.
    pub(super) async fn take_fit(&mut self) -> Result<(), Halt> {
        self.settle_challenge_if_due().await?;
        // A challenger that no fit accounts for was the last fit of a run that has been extended.
        let stored = self.stored_fit();
        if stored.is_some() && stored != self.fitted && self.due_fit().is_none() {
            self.settle_challenge().await?;
            self.plan_last_fit();
        }
        self.finish_due_fit().await
    }

    /// A run's last generation has a fit of its own, which reads the games of every challenge.
    pub(super) async fn take_last_fit(&mut self) -> Result<(), Halt> {
        self.begin_ending();
        self.settle_challenge().await?;
        self.plan_last_fit();
        self.finish_due_fit().await
    }

    fn plan_last_fit(&mut self) {
        if self.plan.subject.learner().is_some() {
            self.fitting = None;
            self.plan_fit_to(self.generation, 0);
        }
    }

    fn due_fit(&self) -> Option<PlannedFit> {
        let underway = self.checkpoint.learning.underway;
        underway.filter(|fit| fit.due <= self.checkpoint.progress.work)
    }

    /// The fit that this generation had taken in when the session began.
    fn stored_fit(&self) -> Option<Arc<Model>> {
        self.stored_challenger(Challenger::Fit)?
            .agent
            .model()
            .cloned()
    }

    async fn finish_due_fit(&mut self) -> Result<(), Halt> {
        let Some(fit) = self.due_fit() else {
            return Ok(());
        };
        let model = match self.stored_fit() {
            Some(model) => Some(model),
            None => self.wait_for_fit().await?,
        };
        self.fitting = None;
        let learning = &mut self.checkpoint.learning;
        learning.underway = None;
        if let (Some(model), Some(learner)) = (model, self.plan.subject.learner()) {
            learning.games_learnt = fit.total_games;
            learning.latest = Some(model.to_ref());
            learning.is_untried = true;
            self.checkpoint
                .strategy
                .add_immigrant(&learner.genes_of(&model));
            if self.schedule().moves_to_fits() {
                self.checkpoint.strategy.move_to_immigrant();
            }
            self.fitted = Some(model);
        }
        Ok(())
    }

    /// The fit as it is to play. There is none if no game was won, or the run's time is up.
    async fn wait_for_fit(&mut self) -> Result<Option<Arc<Model>>, Halt> {
        self.session.save().await?;
        self.start_fit(Seats::All).await?;
        let Some(fitting) = self.fitting.take() else {
            return Ok(None);
        };
        let deadline = self.deadline(SHARE_OF_THE_LAST_FIT);
        let Some(finished) = self.session.wait_for(fitting.finish(), deadline).await? else {
            return Ok(None);
        };
        let fitted = finished?;
        self.session.note(Entry::Cpu(fitted.cpu));
        let (Some(model), Some(learner)) = (fitted.model, self.plan.subject.learner()) else {
            return Ok(None);
        };
        if let Some(network) = &model.network {
            self.session.note(Entry::Network(network.clone()));
        }
        // A fit knows nothing of the search, so the margins of the run's start carry on.
        let margins = self
            .fitted
            .as_ref()
            .map_or(model.margins, |start| start.margins);
        let adopted = learner.adopt(Model { margins, ..model }, &self.checkpoint.strategy);
        Ok(adopted.map(Arc::new))
    }
}
