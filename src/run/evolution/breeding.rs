//! Begins a generation: the schedule takes its step, and the strategy breeds the population.

use super::{Evolution, tournament::Tournament};
use crate::{
    evolve::{Offspring, Origin},
    run::{entry::Entry, session::Halt},
    store::{NewIndividual, Role},
};

/// So many generations lose their moves at a time, in case `keep_moves` has just been set.
const MOST_DROPPED_AT_ONCE: usize = 10;

impl Evolution<'_, '_> {
    pub(super) async fn breed(&mut self) -> Result<Tournament, Halt> {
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
        self.generation += 1;
        self.earlier.clear();
        self.plan_fit(begins_step);
        self.drop_old_moves();
        self.admit_champion();
        let offspring = self.checkpoint.strategy.ask(&mut self.stream("offspring"));
        let members = offspring
            .iter()
            .zip(1..)
            .map(|(child, number)| self.new_individual(child, Role::Member, &number.to_string()))
            .collect();
        self.begin_tournament(members).await
    }

    /// A start that is `hand` itself would only double that anchor.
    fn admit_champion(&mut self) {
        let began_as_hand = self.champion.generation == 0 && self.plan.start[0].is_hand();
        if !began_as_hand && self.champion.agent != self.hand().agent {
            let hall = &mut self.checkpoint.hall;
            hall.admit(self.champion.id);
            self.hall.insert(self.champion.id, self.champion.clone());
            self.hall
                .retain(|&id, _| hall.champions().any(|champion| champion == id));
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

    /// Makes an individual of the strategy's offspring, whose parents are among `individuals`.
    pub(super) fn new_individual(
        &self,
        offspring: &Offspring,
        role: Role,
        label: &str,
    ) -> NewIndividual {
        let mut genes = offspring.genes.clone();
        let mut parents: Vec<_> = offspring
            .parents
            .iter()
            .map(|&index| self.individuals[index].id)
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
            name: self.name(label),
            parents,
            agent: self.plan.subject.player(&genes, self.fitted.as_deref()),
            own_search: self.plan.subject.own_search(),
        }
    }

    pub(super) fn name(&self, label: &str) -> String {
        format!("g{}.{label}", self.generation)
    }
}
