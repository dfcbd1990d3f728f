//! Begins a generation: the schedule takes its step, and the strategy breeds.
//!
//! It breeds a few generations ahead, so that workers have later tournaments to play whenever the
//! run waits. How far ahead depends on the games played, and never on the workers. The store hears
//! of a generation only when its turn comes, so a pause loses just what was played early.

use serde::{Deserialize, Serialize};

use super::{
    Evolution,
    tournament::{Terms, Tournament},
};
use crate::{
    eval::{Model, ModelRef},
    evolve::{Offspring, Origin, Strategy},
    run::{entry::Entry, session::Halt},
    store::{IndividualId, NewIndividual, Role, StoreError},
    worker::{Order, Urgency},
};

/// So many generations lose their moves at a time, in case `keep_moves` has just been set.
const MOST_DROPPED_AT_ONCE: usize = 10;

/// Unless fits lead it, a young strategy climbs in long steps, and several of them from the same
/// place would overshoot. So it breeds one more ahead after each so many generations.
const GENERATIONS_FOR_ONE_AHEAD: u32 = 10;

/// All that decides a generation's members and its tournament. This is a stored format.
#[derive(Serialize, Deserialize)]
pub struct Brood {
    /// It has yet to be asked.
    branch: Strategy,
    /// The members of the last generation that had been rated.
    parents: Vec<IndividualId>,
    /// The latest fit then, or else the first start.
    base: Option<ModelRef>,
    terms: Terms,
}

/// A brood whose tournament is with the workers.
pub struct Upcoming {
    /// It has been asked.
    branch: Strategy,
    members: Vec<NewIndividual>,
    order: Order,
}

/// What turns a strategy's offspring into individuals.
pub struct Descent<'a> {
    pub generation: u32,
    pub parents: &'a [IndividualId],
    pub base: Option<&'a Model>,
}

impl Evolution<'_, '_> {
    pub(super) async fn begin_generation(&mut self) -> Result<Tournament, Halt> {
        let progress = self.checkpoint.progress;
        self.checkpoint
            .reigns
            .update(self.champion.id, progress.work);
        let begins_step = progress.is_step_over();
        if begins_step {
            self.review_progress().await?;
            let search = self.schedule().search();
            self.checkpoint.progress.begin_step(search);
        }
        // A search that has been found too shallow gets no more generations.
        if self.checkpoint.progress.deepenings > progress.deepenings {
            self.checkpoint.broods.clear();
            self.upcoming.clear();
        }
        self.generation += 1;
        self.earlier.clear();
        self.plan_fit(begins_step);
        self.drop_old_moves();
        self.admit_champion();
        self.breed();
        self.order_broods(self.generation).await?;

        let next = self
            .checkpoint
            .broods
            .pop_front()
            .zip(self.upcoming.pop_front());
        let (brood, upcoming) = next.expect("this generation has been bred and ordered");
        self.checkpoint.strategy.take_up(upcoming.branch);
        self.checkpoint.terms = Some(brood.terms);
        self.begin_tournament(upcoming.members, upcoming.order)
            .await
    }

    /// Breeds until there is a brood for this generation, and for each that is played ahead.
    fn breed(&mut self) {
        let first_unbred = self.generation + self.checkpoint.broods.len() as u32;
        for generation in first_unbred..=self.generation + self.generations_ahead() {
            let brood = Brood {
                branch: self.checkpoint.strategy.branch(),
                parents: self.member_ids(),
                base: self.fitted.as_deref().map(Model::to_ref),
                terms: self.scheduled_terms(generation),
            };
            self.checkpoint.broods.push_back(brood);
        }
    }

    fn generations_ahead(&self) -> u32 {
        let scheduled = self.schedule().generations_ahead();
        if self.schedule().is_led_by_fits() {
            return scheduled;
        }
        scheduled.min(self.generation / GENERATIONS_FOR_ONE_AHEAD)
    }

    /// Hands the workers the tournaments that they lack, unless the run ends before those. The
    /// first brood is that of generation `first`.
    pub(super) async fn order_broods(&mut self, first: u32) -> Result<(), Halt> {
        let last = self.plan.generations.unwrap_or(u32::MAX);
        let broods = self.checkpoint.broods.iter();
        for (brood, generation) in broods
            .zip(first..=last.max(self.generation))
            .skip(self.upcoming.len())
        {
            let (branch, members) = self.members_of(brood, generation).await?;
            let search = brood.terms.search;
            let players = members.iter().map(|member| member.player(search));
            let contest = self.contest_of(generation, &brood.terms, players.collect());
            let order = self.order_tournament(contest.await?, [].into(), Urgency::Ahead)?;
            self.upcoming.push_back(Upcoming {
                branch,
                members,
                order,
            });
        }
        Ok(())
    }

    /// A brood's members, and its branch once it has been asked for them.
    async fn members_of(
        &self,
        brood: &Brood,
        generation: u32,
    ) -> Result<(Strategy, Vec<NewIndividual>), StoreError> {
        let latest = self.fitted.as_deref();
        let base = match brood.base.clone() {
            // The latest fit may not be in the store yet.
            Some(base) if Some(&base) != latest.map(Model::to_ref).as_ref() => {
                Some(self.session.reader().load_model(base).await?)
            }
            _ => latest.cloned(),
        };
        let descent = Descent {
            generation,
            parents: &brood.parents,
            base: base.as_ref(),
        };
        let mut branch = brood.branch.clone();
        let offspring = branch.ask(&mut self.stream("offspring", generation));
        let members = offspring.iter().zip(1..).map(|(child, number)| {
            self.new_individual(child, &descent, Role::Member, &number.to_string())
        });
        Ok((branch, members.collect()))
    }

    /// A start that is `hand` itself would only double that anchor.
    fn admit_champion(&mut self) {
        let began_as_hand = self.champion.generation == 0 && self.plan.start[0].is_hand();
        if !began_as_hand && self.champion.agent != self.hand().agent {
            let hand = self.hand().id;
            self.checkpoint.hall.admit(self.champion.id, hand);
        }
    }

    fn drop_old_moves(&mut self) {
        let Some(kept) = self.plan.keep_moves else {
            return;
        };
        let mut too_old = (self.generation - 1).saturating_sub(kept);
        if self.plan.subject.learner().is_some() {
            too_old = too_old.min(self.checkpoint.learning.forgotten());
        }
        if let Some(open) = &self.challenge {
            too_old = too_old.min(open.generation - 1);
        }
        let dropped = &mut self.checkpoint.moves_dropped;
        for generation in (*dropped + 1..=too_old).take(MOST_DROPPED_AT_ONCE) {
            self.session.note(Entry::DropMoves(generation));
            *dropped = generation;
        }
    }

    pub(super) fn new_individual(
        &self,
        offspring: &Offspring,
        descent: &Descent,
        role: Role,
        label: &str,
    ) -> NewIndividual {
        let mut genes = offspring.genes.clone();
        let mut parents: Vec<_> = offspring
            .parents
            .iter()
            .map(|&index| descent.parents[index])
            .collect();
        if let Origin::Start(index) = offspring.origin {
            parents.extend(self.with_role(Role::Start).nth(index).map(|start| start.id));
        } else {
            self.plan.subject.genome().shorten(&mut genes);
        }
        NewIndividual {
            role,
            origin: Some(match offspring.origin {
                Origin::Start(_) => "start",
                Origin::Elite => "elite",
                Origin::Child => "child",
                Origin::Immigrant => "immigrant",
                Origin::Average => "average",
            }),
            name: name(descent.generation, label),
            parents,
            agent: self.plan.subject.player(&genes, descent.base),
            own_search: self.plan.subject.own_search(),
        }
    }
}

pub fn name(generation: u32, label: &str) -> String {
    format!("g{generation}.{label}")
}
