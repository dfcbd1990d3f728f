//! The players of a match, best first.

use super::contest::Contest;
use super::tally::{Forfeits, Results, Tally};
use crate::stats::{Encounter, Estimate, ratings};

pub struct Standing<'a> {
    pub name: &'a str,
    pub rating: Estimate,
    pub results: Results,
    pub forfeits: Forfeits,
}

/// The player whose rating is zero: `hand` if it plays, as everywhere else, or the first.
pub fn anchor(contest: &Contest) -> usize {
    contest
        .names
        .iter()
        .position(|name| name.eq_ignore_ascii_case("hand"))
        .unwrap_or(0)
}

pub fn rank(contest: &Contest) -> Vec<Standing<'_>> {
    let encounter = |&Tally { a, b, pairs, .. }: &Tally| Encounter { a, b, pairs };
    let encounters: Vec<_> = contest.tallies.iter().map(encounter).collect();
    let ratings = ratings(contest.names.len(), &encounters, Some(anchor(contest)));
    let standing = |(player, rating)| {
        let sides = || {
            contest
                .tallies
                .iter()
                .filter_map(|tally| tally.side_of(player))
        };
        let mut forfeits = Forfeits::new();
        for (&kind, count) in sides().flat_map(|(_, forfeits)| forfeits) {
            *forfeits.entry(kind).or_default() += count;
        }
        let results = sides().map(|(results, _)| results).sum();
        Standing {
            name: &contest.names[player],
            rating,
            results,
            forfeits,
        }
    };
    let mut standings: Vec<_> = ratings.into_iter().enumerate().map(standing).collect();
    standings.sort_by(|a, b| b.rating.elo.total_cmp(&a.rating.elo));
    standings
}
