//! A champion's lead over its run's start: the one figure that pages, summaries and files give.
//!
//! Gains over ancestors do not add up, so a sum of them may be hundreds of Elo from what a match
//! shows. Games against the start itself are such a match, and come first however few they are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    stats::{Estimate, Ladder, Rung},
    store::IndividualId,
};

/// What a lead over the start rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum LeadBasis {
    /// Fresh games between the champion and the start.
    Games,
    /// A sum of the steps between champions, since those two have not met.
    Steps,
}

impl LeadBasis {
    pub fn name(self) -> &'static str {
        match self {
            Self::Games => "games",
            Self::Steps => "steps",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Lead {
    pub estimate: Estimate,
    pub basis: LeadBasis,
    /// Between the two, or for a sum of steps those of the whole ladder.
    pub games: u64,
}

pub(super) struct Leads {
    start: IndividualId,
    sums: BTreeMap<IndividualId, Estimate>,
    direct: BTreeMap<IndividualId, Rung<IndividualId>>,
    all_games: u64,
}

impl Leads {
    /// `rungs` are oldest first.
    pub fn new(
        ladder: &Ladder<IndividualId>,
        rungs: &[Rung<IndividualId>],
        start: IndividualId,
    ) -> Self {
        let is_direct =
            |rung: &&Rung<IndividualId>| rung.opponent == start && rung.pairs.pairs() > 0;
        // The proof that is published comes first, so that the two have one figure.
        let merit = |rung: &Rung<IndividualId>| (rung.is_yardstick, rung.pairs.pairs());
        let mut direct = BTreeMap::new();
        for rung in rungs.iter().filter(is_direct) {
            let best = direct.entry(rung.champion).or_insert(*rung);
            if merit(rung) >= merit(best) {
                *best = *rung;
            }
        }
        Self {
            start,
            sums: ladder.leads_over(start),
            direct,
            all_games: rungs.iter().map(|rung| 2 * rung.pairs.pairs()).sum(),
        }
    }

    /// The start has none, since its lead over itself is no measurement.
    pub fn of(&self, champion: IndividualId) -> Option<Lead> {
        if champion == self.start {
            return None;
        }
        if let Some(rung) = self.direct.get(&champion) {
            return Some(Lead {
                estimate: rung.pairs.elo(),
                basis: LeadBasis::Games,
                games: 2 * rung.pairs.pairs(),
            });
        }
        Some(Lead {
            estimate: self.sum_of_steps(champion)?,
            basis: LeadBasis::Steps,
            games: self.all_games,
        })
    }

    /// It is 0 for the start.
    pub fn sum_of_steps(&self, champion: IndividualId) -> Option<Estimate> {
        self.sums.get(&champion).copied()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{
        seed,
        stats::{Pentanomial, score_of},
    };

    const START: IndividualId = IndividualId(0);
    const TOP: i64 = 12;

    /// Each champion is 90 Elo above the one before it, but 12 steps make only about 750.
    fn true_lead(steps: i64) -> f64 {
        900.0 * (steps as f64 / 10.0).tanh()
    }

    fn leads(seed: u64, final_pairs: u32) -> Leads {
        let random = &mut seed::stream(seed, "test", [0, 0]);
        let mut rungs = Vec::new();
        let mut play = |champion: i64, opponent: i64, count: u32, is_yardstick: bool| {
            let score = score_of(true_lead(champion - opponent));
            let mut pairs = Pentanomial::default();
            for _ in 0..count {
                let wins =
                    u8::from(random.random_bool(score)) + u8::from(random.random_bool(score));
                pairs.add(2 * wins);
            }
            rungs.push(Rung {
                champion: IndividualId(champion),
                opponent: IndividualId(opponent),
                is_yardstick,
                pairs,
            });
        };
        for champion in 1..=TOP {
            play(champion, champion - 1, 100, false);
            play(champion, (champion - 3).max(0), 100, false);
        }
        if final_pairs > 0 {
            play(TOP, START.0, final_pairs, true);
        }
        Leads::new(&Ladder::new(&rungs), &rungs, START)
    }

    #[test]
    fn the_lead_covers_what_a_match_would_show_where_the_sum_of_steps_does_not() {
        let covers = |lead: Estimate| (lead.low..lead.high).contains(&true_lead(TOP));
        let (mut by_lead, mut by_sum) = (0, 0);
        for seed in 0..300 {
            let leads = leads(seed, 500);
            by_lead += u32::from(covers(leads.of(IndividualId(TOP)).unwrap().estimate));
            by_sum += u32::from(covers(leads.sum_of_steps(IndividualId(TOP)).unwrap()));
        }
        println!("of 300 intervals, {by_lead} leads and {by_sum} sums cover the truth");
        assert!(by_lead >= 276 && by_sum < 30, "{by_lead} and {by_sum}");
    }

    #[test]
    fn a_champion_that_never_met_the_start_has_a_sum_of_steps_and_the_start_has_nothing() {
        let leads = leads(1, 0);
        assert_eq!(leads.of(IndividualId(TOP)).unwrap().basis, LeadBasis::Steps);
        assert_eq!(leads.of(IndividualId(1)).unwrap().basis, LeadBasis::Games);
        assert!(leads.of(START).is_none() && leads.of(IndividualId(TOP + 1)).is_none());
    }
}
