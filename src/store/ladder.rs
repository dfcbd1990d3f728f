//! A run's champions on one scale.

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    ContestKind, IndividualId,
    rows::{ContestRow, Reign, RunRow},
};
use crate::{
    formats::LadderPlace,
    stats::{self, Estimate, Rung},
};

/// In a run of fewer generations, a champion has hardly been challenged.
const LEAST_GENERATIONS: u32 = 20;

pub struct RunLadder {
    /// Oldest first. The first is the run's start, and the zero of the scale.
    reigns: Vec<Reign>,
    ladder: stats::Ladder<IndividualId>,
    over_start: BTreeMap<IndividualId, Estimate>,
    contests: Vec<ContestRow>,
    /// Those that have been asked for, since each takes a solution of its own.
    leads: Mutex<BTreeMap<[IndividualId; 2], Option<Estimate>>>,
}

/// What the newest champion that has been rated has gained.
pub struct Gains<'a> {
    /// The champion when the run had had half of its CPU time.
    pub earlier: &'a Reign,
    pub over_last_doubling: Estimate,
}

/// What the gain over the last doubling of a run's CPU time says.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = TrendState)]
pub enum Trend {
    /// There are too few games to tell.
    Early,
    /// The gain's interval is above 0.
    Improving,
    /// It is below 30 Elo, and not above 0.
    Flat,
}

impl Gains<'_> {
    pub fn trend(&self) -> Trend {
        match self.over_last_doubling {
            gain if gain.is_gain() => Trend::Improving,
            gain if gain.is_negligible() => Trend::Flat,
            _ => Trend::Early,
        }
    }
}

impl RunLadder {
    pub(super) fn new(
        reigns: Vec<Reign>,
        contests: Vec<ContestRow>,
        rungs: &[Rung<IndividualId>],
    ) -> Self {
        let ladder = stats::Ladder::new(rungs);
        let over_start = reigns.first().map(|start| ladder.leads_over(start.id));
        Self {
            over_start: over_start.unwrap_or_default(),
            reigns,
            ladder,
            contests,
            leads: Mutex::default(),
        }
    }

    /// The champions that have been rated, oldest first, each with its lead over the start.
    pub fn curve(&self) -> impl DoubleEndedIterator<Item = (&Reign, Estimate)> {
        let reigns = self.reigns.iter();
        reigns.filter_map(|reign| Some((reign, *self.over_start.get(&reign.id)?)))
    }

    /// The champion after so much CPU time, with its lead over the start. There is none if it has
    /// not been rated, since an older one would be credited with its time.
    pub fn champion_at(&self, cpu_seconds: f64) -> Option<(&Reign, Estimate)> {
        let mut reigns = self.reigns.iter();
        let reign = reigns.rfind(|reign| reign.total_cpu_seconds <= cpu_seconds)?;
        Some((reign, *self.over_start.get(&reign.id)?))
    }

    pub fn lead(&self, champion: IndividualId, over: IndividualId) -> Option<Estimate> {
        let mut leads = self.leads.lock().unwrap_or_else(PoisonError::into_inner);
        let solve = || self.ladder.leads_over(over).remove(&champion);
        *leads.entry([champion, over]).or_insert_with(solve)
    }

    /// The lead of the newest champion that has been rated.
    pub fn over_start(&self) -> Option<Estimate> {
        let newest = self.curve().next_back();
        newest.map(|(_, lead)| lead).filter(|_| self.games() > 0)
    }

    /// One champion for the whole latter half of a run is a gain of 0. But that says nothing
    /// while the run is young, or while a newer champion waits to be rated.
    pub fn gains(&self, run: &RunRow) -> Option<Gains<'_>> {
        let (champion, _) = self.curve().next_back()?;
        let (earlier, _) = self.champion_at(run.cpu_seconds / 2.0)?;
        let is_too_soon = run.generation < LEAST_GENERATIONS || champion.id != run.champion_id;
        if champion.id == earlier.id && is_too_soon {
            return None;
        }
        Some(Gains {
            earlier,
            over_last_doubling: self.lead(champion.id, earlier.id)?,
        })
    }

    /// Of every third champion and the third before it, the two that have played each other
    /// least, and their games. Only what was begun by `generation` counts.
    pub fn thinnest_stretch(&self, generation: u32) -> Option<([IndividualId; 2], u64)> {
        let earlier = self.reigns.iter().filter(|it| it.generation <= generation);
        let thirds = Vec::from_iter(earlier.step_by(3).map(|reign| reign.id));
        let games = |sides: [IndividualId; 2]| {
            let earlier = self
                .contests
                .iter()
                .filter(|it| it.generation <= generation);
            let theirs = earlier.filter(|it| [it.a_id, it.b_id] == sides.map(Some));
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
        let is_its_rung =
            |it: &&ContestRow| it.kind == ContestKind::Ladder && it.a_id == Some(champion);
        let successor = self.reigns.iter().find(|reign| reign.id > champion);
        let is_successors =
            |it: &&ContestRow| successor.is_some_and(|next| it.a_id == Some(next.id));
        let end = self.contests.iter().find(is_successors).map(|it| it.id);
        let in_its_reign = |it: &&ContestRow| end.is_none_or(|end| it.id < end);
        let rungs = self
            .contests
            .iter()
            .filter(is_its_rung)
            .filter(in_its_reign);
        let latest = rungs.max_by_key(|it| (it.generation, std::cmp::Reverse(it.b_id)))?;
        Some(LadderPlace {
            over_start: *self.over_start.get(&champion)?,
            over_last_doubling: self.lead(champion, latest.b_id?)?,
            games: self.games(),
            search: latest.search.clone(),
        })
    }
}
