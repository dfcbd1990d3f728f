//! The past champions that still play, and what they have scored against each other. Pure.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::{seed::Stream, stats::Pentanomial, store::IndividualId};

/// A long run has thousands of champions, so the older they are, the fewer stay: the newest
/// eight, then four for each doubling of age.
#[derive(Default, Serialize, Deserialize)]
pub struct Hall {
    /// Oldest first, each with the number of those admitted before it.
    champions: Vec<(u32, IndividualId)>,
    /// All the pairs that anchors have played against each other, in any generation.
    ///
    /// Anchors never change, so these results stay valid and grow precise. When `hand`
    /// hardly wins a game against the population, the champions between carry the scale.
    ladder: Vec<(IndividualId, IndividualId, Pentanomial)>,
}

impl Hall {
    fn champions(&self) -> impl Iterator<Item = IndividualId> {
        self.champions.iter().map(|&(_, id)| id)
    }

    /// Does nothing if `champion` is the newest already.
    pub fn admit(&mut self, champion: IndividualId, hand: IndividualId) {
        let newest = match self.champions.last() {
            Some(&(_, id)) if id == champion => return,
            Some(&(number, _)) => number + 1,
            None => 0,
        };
        self.champions.push((newest, champion));
        self.champions.retain(|&(number, _)| {
            let spacing = 1 << ((newest - number) / 4).max(1).ilog2();
            number.is_multiple_of(spacing)
        });
        // A tournament that was bred early may have added the pairs of one that had retired.
        let stays = |id| id == hand || self.champions.iter().any(|&(_, kept)| kept == id);
        self.ladder.retain(|&(a, b, _)| stays(a) && stays(b));
    }

    /// The newest two champions, then older ones at random.
    pub fn pick(&self, most: u32, random: &mut Stream) -> Vec<IndividualId> {
        let mut left: Vec<_> = self.champions().collect();
        let pick = |turn| {
            let count = left.len() as u32;
            let index = match turn {
                0 | 1 => count - 1,
                _ => random.random_range(0..count),
            };
            left.remove(index as usize)
        };
        (0..most.min(self.champions.len() as u32))
            .map(pick)
            .collect()
    }

    /// Each two anchors that have met, and the first one's results.
    pub fn ladder(&self) -> &[(IndividualId, IndividualId, Pentanomial)] {
        &self.ladder
    }

    pub fn add_pair(&mut self, a: IndividualId, b: IndividualId, half_points: u8) {
        if a > b {
            return self.add_pair(b, a, 4 - half_points);
        }
        let place = self
            .ladder
            .binary_search_by_key(&(a, b), |rung| (rung.0, rung.1));
        let index = place.unwrap_or_else(|index| {
            self.ladder.insert(index, (a, b, Pentanomial::default()));
            index
        });
        self.ladder[index].2.add(half_points);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hall_stays_small_and_spans_the_whole_run() {
        let (mut hall, hand) = (Hall::default(), IndividualId(0));
        for id in (1..=5000).map(IndividualId) {
            hall.add_pair(IndividualId(id.0 / 2 + 1), hand, 4);
            hall.admit(id, hand);
            hall.admit(id, hand);
            hall.add_pair(id, hand, 4);
        }
        let ids: Vec<_> = hall.champions().map(|id| id.0).collect();
        assert!(ids.len() < 64 && hall.ladder().len() == ids.len());
        assert!(ids[0] == 1 && ids.ends_with(&(4993..=5000).collect::<Vec<_>>()));
    }
}
