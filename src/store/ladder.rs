//! A run's champions on one scale.

mod leads;
pub(super) mod prospect;

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use leads::Leads;
pub use leads::{Lead, LeadBasis};
pub use prospect::{Prospect, Verdict};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    ContestKind, IndividualId,
    rows::{ContestRow, Reign},
};
use crate::{
    formats::LadderPlace,
    stats::{self, Estimate, Rung},
};

pub struct RunLadder {
    /// Oldest first. The first is the run's start, and the zero of the scale.
    reigns: Vec<Reign>,
    ladder: stats::Ladder<IndividualId>,
    over_start: Leads,
    contests: Vec<ContestRow>,
    /// The games that the start's network has learnt from.
    pub experience_of_start: u64,
    /// Everyone's lead over each champion that has been asked about, since that takes a solution.
    leads: Mutex<BTreeMap<IndividualId, BTreeMap<IndividualId, Estimate>>>,
}

/// What the gain over the last doubling of a run's CPU time says.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = TrendState)]
pub enum Trend {
    /// There are too few games to tell.
    Early,
    /// The gain's interval is above 0.
    Improving,
    /// It is below 30 Elo and not above 0, or one champion has beaten off all challengers.
    Flat,
}

impl Trend {
    pub(super) fn of_gain(gain: Estimate) -> Self {
        if gain.is_gain() {
            Self::Improving
        } else if gain.is_negligible() {
            Self::Flat
        } else {
            Self::Early
        }
    }
}

/// What a run has gained over the last doubling of the CPU time that it has tuned for.
pub struct Gains {
    pub trend: Trend,
    /// The champion at half of that time.
    pub earlier: IndividualId,
    pub earlier_name: String,
    /// Since it was crowned.
    pub generations: u32,
    /// The newest rated champion's lead over it on the ladder, unless they are the same.
    pub over_last_doubling: Option<Estimate>,
}

impl RunLadder {
    pub(super) fn new(
        reigns: Vec<Reign>,
        contests: Vec<ContestRow>,
        rungs: &[Rung<IndividualId>],
        experience_of_start: u64,
    ) -> Self {
        let ladder = stats::Ladder::new(rungs);
        let start = reigns.first().map_or(IndividualId::NONE, |start| start.id);
        Self {
            over_start: Leads::new(&ladder, rungs, start),
            reigns,
            ladder,
            contests,
            experience_of_start,
            leads: Mutex::default(),
        }
    }

    /// Oldest first.
    pub(super) fn reigns(&self) -> &[Reign] {
        &self.reigns
    }

    /// The champions that have been rated, oldest first, each with the sum of the steps from the
    /// start to it. The start is among them once another is.
    pub fn curve(&self) -> impl DoubleEndedIterator<Item = (&Reign, Estimate)> {
        let has_games = self.over_start().is_some();
        let reigns = self.reigns.iter().filter(move |_| has_games);
        reigns.filter_map(|reign| Some((reign, self.over_start.sum_of_steps(reign.id)?)))
    }

    /// The sum of steps of the champion after so much CPU time. There is none if it has not been
    /// rated, since an older one would be credited with its time.
    pub fn sum_at(&self, cpu_seconds: f64) -> Option<Estimate> {
        let mut reigns = self.reigns.iter();
        let reign = reigns.rfind(|reign| reign.total_cpu_seconds <= cpu_seconds)?;
        self.over_start.sum_of_steps(reign.id)
    }

    /// A champion's lead over the start, by the best evidence that there is.
    pub fn lead_over_start(&self, champion: IndividualId) -> Option<Lead> {
        self.over_start.of(champion)
    }

    /// The newest champion that has a lead over the start, and that lead.
    pub fn over_start(&self) -> Option<(&Reign, Lead)> {
        let mut reigns = self.reigns.iter().rev();
        reigns.find_map(|reign| Some((reign, self.lead_over_start(reign.id)?)))
    }

    /// By all the games of the ladder.
    pub fn lead(&self, champion: IndividualId, over: IndividualId) -> Option<Estimate> {
        let mut leads = self.leads.lock().unwrap_or_else(PoisonError::into_inner);
        let solve = || self.ladder.leads_over(over);
        let leads = leads.entry(over).or_insert_with(solve);
        leads.get(&champion).copied()
    }

    /// Of every third champion and the third before it, the two that have played each other
    /// least, and their games. Only what was begun by `generation` counts.
    pub fn thinnest_stretch(&self, generation: u32) -> Option<([IndividualId; 2], u64)> {
        let earlier = self
            .reigns
            .iter()
            .filter(|reign| reign.generation <= generation);
        let thirds: Vec<IndividualId> = earlier.step_by(3).map(|reign| reign.id).collect();
        let games = |sides: [IndividualId; 2]| {
            let theirs = self.contests.iter().filter(|contest| {
                contest.generation <= generation && [contest.a_id, contest.b_id] == sides.map(Some)
            });
            (sides, theirs.map(|contest| contest.games).sum())
        };
        let stretches = thirds.windows(2).map(|two| games([two[1], two[0]]));
        stretches.min_by_key(|&(_, games)| games)
    }

    pub fn games(&self) -> u64 {
        self.contests.iter().map(|contest| contest.games).sum()
    }

    /// In words. There is none before the first game.
    pub fn search(&self) -> Option<&str> {
        self.contests.last().map(|contest| contest.search.as_str())
    }

    /// A champion's place, with nothing in it that depends on a clock: half time is that of
    /// the run's work, when the champion was last measured.
    pub fn place(&self, champion: IndividualId) -> Option<LadderPlace> {
        let successor = self.reigns.iter().find(|reign| reign.id > champion);
        let successors_first = successor.and_then(|successor| {
            let mut contests = self.contests.iter();
            contests.find(|contest| contest.a_id == Some(successor.id))
        });
        let rungs = self.contests.iter().filter(|contest| {
            contest.kind == ContestKind::Ladder
                && contest.a_id == Some(champion)
                && successors_first.is_none_or(|end| contest.id < end.id)
        });
        let latest = rungs.max_by_key(|rung| (rung.generation, std::cmp::Reverse(rung.b_id)))?;
        let lead = self.lead_over_start(champion)?;
        Some(LadderPlace {
            over_start: lead.estimate,
            over_start_basis: lead.basis.name(),
            over_start_games: lead.games,
            over_last_doubling: self.lead(champion, latest.b_id?)?,
            games: self.games(),
            search: latest.search.clone(),
        })
    }
}
