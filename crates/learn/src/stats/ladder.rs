//! One scale for a run's champions, from their games against each other and against yardsticks.

use std::collections::{BTreeMap, BTreeSet};

use super::ratings::{Encounter, ratings_with_prior};
use super::{Estimate, Pentanomial};

/// Champions lie thousands of Elo apart, so the prior only keeps strangers finite.
const PRIOR: f64 = 1.0 / (5000.0 * 5000.0);
/// Beyond this lead, a yardstick wins only where the opening has won for it.
const MOST_TELLING_LEAD: f64 = 300.0;
/// A gain that is surely less than this is not worth a doubling of the CPU time.
const NEGLIGIBLE_GAIN: f64 = 30.0;

/// What a champion has scored against one opponent.
#[derive(Clone, Copy)]
pub struct Rung<Id> {
    pub champion: Id,
    pub opponent: Id,
    pub is_yardstick: bool,
    pub pairs: Pentanomial,
}

pub struct Ladder<Id> {
    places: BTreeMap<Id, usize>,
    encounters: Vec<Encounter>,
}

impl<Id: Copy + Ord> Ladder<Id> {
    /// A champion far above a yardstick is rated by other champions alone, if it has met any.
    pub fn new(rungs: &[Rung<Id>]) -> Self {
        let among_champions = rungs.iter().filter(|rung| !rung.is_yardstick);
        let has_met_one = BTreeSet::from_iter(among_champions.map(|rung| rung.champion));
        let (mut places, mut encounters) = (BTreeMap::new(), Vec::new());
        for rung in rungs {
            let is_lopsided = rung.is_yardstick && rung.pairs.elo().elo.abs() > MOST_TELLING_LEAD;
            if is_lopsided && has_met_one.contains(&rung.champion) {
                continue;
            }
            let [a, b] = [rung.champion, rung.opponent].map(|id| {
                let next = places.len();
                *places.entry(id).or_insert(next)
            });
            // A level pair keeps a sweep from standing for an endless lead.
            let mut pairs = rung.pairs;
            if pairs.0[..4] == [0; 4] || pairs.0[1..] == [0; 4] {
                pairs.add(2);
            }
            encounters.push(Encounter { a, b, pairs });
        }
        Self { places, encounters }
    }

    /// The lead of each player that has games over `zero`, and that of `zero` itself.
    pub fn leads_over(&self, zero: Id) -> BTreeMap<Id, Estimate> {
        let Some(&anchor) = self.places.get(&zero) else {
            return BTreeMap::from([(zero, Estimate::ZERO)]);
        };
        let ratings = ratings_with_prior(self.places.len(), &self.encounters, Some(anchor), PRIOR);
        let places = self.places.iter();
        places.map(|(&id, &place)| (id, ratings[place])).collect()
    }
}

impl Estimate {
    /// Whether, as a gain, it is surely more than none.
    pub fn is_gain(self) -> bool {
        self.low > 0.0
    }

    pub fn is_negligible(self) -> bool {
        self.high < NEGLIGIBLE_GAIN
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{seed, stats::score_of};

    /// Champions from 1 on, of whom each meets the one before it, the third before it, and the
    /// yardstick 0. One opening in twenty decides its games, whoever plays them.
    fn ladder(truth: &[f64], seed: u64) -> Ladder<usize> {
        let random = &mut seed::stream(seed, "test", [0, 0]);
        let mut rungs = Vec::new();
        for champion in 2..truth.len() {
            for opponent in [champion - 1, champion.saturating_sub(3).max(1), 0] {
                let score = score_of(truth[champion] - truth[opponent]);
                let mut pairs = Pentanomial::default();
                for _ in 0..60 {
                    let wins =
                        u8::from(random.random_bool(score)) + u8::from(random.random_bool(score));
                    pairs.add(if random.random_bool(0.05) {
                        2
                    } else {
                        2 * wins
                    });
                }
                rungs.push(Rung {
                    champion,
                    opponent,
                    is_yardstick: opponent == 0,
                    pairs,
                });
            }
        }
        Ladder::new(&rungs)
    }

    #[test]
    fn the_curve_still_rises_when_the_yardstick_loses_every_game_that_it_can() {
        let truth: Vec<_> = (0..30)
            .map(|rung| 50.0 * f64::from(rung.max(1) - 1))
            .collect();
        let ladder = ladder(&truth, 1);
        let top = ladder.leads_over(1)[&29];
        assert!((1150.0..1500.0).contains(&top.elo), "{top}");
        assert!(ladder.leads_over(26)[&29].is_gain());
    }

    #[test]
    fn champions_that_are_all_alike_seem_to_gain_for_fewer_than_one_seed_in_twenty() {
        let gains = (0..600).filter(|&seed| ladder(&[0.0; 9], seed).leads_over(5)[&8].is_gain());
        let gains = gains.count();
        assert!((1..30).contains(&gains), "{gains}");
    }

    #[test]
    fn a_sweep_is_a_large_lead_but_not_an_endless_one() {
        let pairs = Pentanomial([0, 0, 0, 0, 4]);
        let ladder = Ladder::new(&[Rung {
            champion: 1,
            opponent: 0,
            is_yardstick: false,
            pairs,
        }]);
        assert!((300.0..450.0).contains(&ladder.leads_over(0)[&1].elo));
        assert_eq!(ladder.leads_over(7), BTreeMap::from([(7, Estimate::ZERO)]));
    }
}
