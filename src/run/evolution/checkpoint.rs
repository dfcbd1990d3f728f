//! What a run saves as each generation begins.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::{breeding::Brood, hall::Hall, learning::Learning, proofs::Reigns, tournament::Terms};
use crate::{
    evolve::{Evidence, Strategy},
    run::{config::Plan, schedule::Progress},
    store::{ContestId, Individual, Role},
};

/// What passes from one generation to the next. This is a stored format.
#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    /// As it is once it has taken up this generation.
    pub strategy: Strategy,
    /// Of this generation's tournament. With none, they are those of the schedule.
    #[serde(default)]
    pub terms: Option<Terms>,
    /// The generations after this one that have been bred, in their order.
    #[serde(default)]
    pub broods: VecDeque<Brood>,
    /// As it is before this generation's tournament.
    pub hall: Hall,
    /// Generations up to this one have had their moves dropped.
    pub moves_dropped: u32,
    /// The rest is as it is before this generation's tournament.
    pub progress: Progress,
    pub learning: Learning,
    pub reigns: Reigns,
    /// Whether the run has said that it has nothing more to give.
    pub is_exhausted: bool,
    /// The most that the last doubling of the work may have gained, in a run with `stop.gain`.
    #[serde(default)]
    pub most_gain: Option<f64>,
    /// The challenge that is open.
    pub challenge: Option<ContestId>,
    /// Whether the best guess is to challenge as soon as its turn comes.
    #[serde(default)]
    pub guess_is_waiting: bool,
    /// What the tournaments so far say about each option.
    pub evidence: Evidence,
}

impl Checkpoint {
    pub fn first(plan: &Plan, lineup: &[Individual]) -> Self {
        let subject = &plan.subject;
        let starts: Vec<_> = lineup
            .iter()
            .filter(|individual| individual.role == Role::Start && subject.breeds_from_starts())
            .filter_map(|start| subject.values_of(&start.agent))
            .collect();
        let (genes, meaning) = (subject.genome().genes.clone(), subject.genome().meaning);
        Self {
            strategy: Strategy::new(&plan.evolution, genes, meaning, &starts),
            terms: None,
            broods: VecDeque::new(),
            hall: Hall::default(),
            moves_dropped: 0,
            progress: Progress::default(),
            learning: Learning::default(),
            reigns: Reigns::default(),
            is_exhausted: false,
            most_gain: None,
            challenge: None,
            guess_is_waiting: false,
            evidence: Evidence::default(),
        }
    }

    /// JSON has no word for a number that is not finite, so the text is read back to be sure.
    pub fn to_json(&self) -> serde_json::Result<String> {
        let json = serde_json::to_string(self)?;
        serde_json::from_str::<Self>(&json).map(|_| json)
    }
}
