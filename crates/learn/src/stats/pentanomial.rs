//! The five outcomes of a game pair, and what their counts say about two players.

use std::f64::consts::SQRT_2;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::elo::{Estimate, Z_95, elo_of};

/// A's score in a pair, for each number of half-points.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// A sum of squared deviations, kept above that of two pairs, one lost 0-2 and one won
/// 2-0, so that a sweep or a row of draws does not pass for certainty. The floor is smooth,
/// and hardly felt once a few dozen pairs differ.
pub(super) fn floored(squares: f64) -> f64 {
    (squares * squares + 0.25).sqrt()
}

/// Counts of game pairs, by the half-points (0 to 4) that player A took from each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pentanomial(pub [u64; 5]);

impl Pentanomial {
    pub fn add(&mut self, half_points: u8) {
        self.0[usize::from(half_points)] += 1;
    }

    pub fn pairs(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The same pairs as player B sees them.
    pub fn flipped(&self) -> Self {
        let mut counts = self.0;
        counts.reverse();
        Self(counts)
    }

    /// A's lead over B, with a Wilson interval scaled to the spread of the pairs.
    pub fn elo(&self) -> Estimate {
        if self.pairs() == 0 {
            return Estimate {
                elo: 0.0,
                low: -1000.0,
                high: 1000.0,
            };
        }
        let score = self.score();
        let width = Z_95 * Z_95 / self.effective_trials();
        let center = (score + width / 2.0) / (1.0 + width);
        let reach = (width * (score * (1.0 - score) + width / 4.0)).sqrt() / (1.0 + width);
        // The two bounds multiply to a known value, which gives each one without taking
        // the difference of nearly equal numbers.
        let low = score * score / (1.0 + width) / (center + reach);
        let rest = (1.0 - score) * (1.0 - score) / (1.0 + width) / (1.0 - center + reach);
        Estimate {
            elo: elo_of(score),
            low: elo_of(low),
            high: -elo_of(rest),
        }
    }

    /// The likelihood, from 0 to 1, that A is the stronger. It passes 0.975 just where
    /// the interval of [`Self::elo`] leaves zero.
    pub fn superiority(&self) -> f64 {
        if self.pairs() == 0 {
            return 0.5;
        }
        let errors = (2.0 * self.score() - 1.0) * self.effective_trials().sqrt();
        libm::erfc(-errors / SQRT_2) / 2.0
    }

    /// The sum of A's scores over the pairs.
    pub(super) fn total(&self) -> f64 {
        self.outcomes().map(|(score, count)| score * count).sum()
    }

    /// The sum of the pairs' squared distances from an `expected` score.
    pub(super) fn squares(&self, expected: f64) -> f64 {
        self.outcomes()
            .map(|(score, count)| count * (score - expected) * (score - expected))
            .sum()
    }

    fn outcomes(&self) -> impl Iterator<Item = (f64, f64)> {
        SCORES.into_iter().zip(self.0.map(|count| count as f64))
    }

    /// A's mean score. A sweep gives up a quarter of a point, so that its Elo is finite
    /// and still beyond that of any other result.
    fn score(&self) -> f64 {
        let pairs = self.pairs() as f64;
        self.total().clamp(0.125, pairs - 0.125) / pairs
    }

    /// How many independent win-or-lose games would pin the score down as well.
    fn effective_trials(&self) -> f64 {
        let (pairs, score) = (self.pairs() as f64, self.score());
        let greatest_squares = pairs * score * (1.0 - score);
        pairs * floored(greatest_squares) / floored(self.squares(score))
    }
}

impl AddAssign for Pentanomial {
    fn add_assign(&mut self, other: Self) {
        for (count, more) in self.0.iter_mut().zip(other.0) {
            *count += more;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn four_hundred_independent_games_are_about_34_elo_either_way() {
        let estimate = Pentanomial([50, 0, 100, 0, 50]).elo();
        assert_eq!(estimate.elo, 0.0);
        assert!((estimate.high - 34.0).abs() < 0.5, "{estimate}");
        assert!((estimate.low + 34.0).abs() < 0.5, "{estimate}");
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        let pairs = Pentanomial([0, 0, 30, 40, 30]);
        assert!((pairs.elo().elo - 190.85).abs() < 0.01);
        assert!((pairs.flipped().elo().high + pairs.elo().low).abs() < 1e-9);
    }

    #[test]
    fn pairs_that_split_by_colour_narrow_the_interval() {
        let split = Pentanomial([10, 0, 180, 0, 10]).elo();
        assert!(split.high < Pentanomial([50, 0, 100, 0, 50]).elo().high / 2.0);
    }

    #[test]
    fn lopsided_results_are_finite_and_ordered() {
        let cases = [
            [0; 5],
            [0, 0, 0, 0, 1],
            [1 << 40, 0, 0, 0, 0],
            [144, 3, 1, 0, 0],
        ];
        for pairs in cases.map(Pentanomial) {
            let Estimate { elo, low, high } = pairs.elo();
            assert!(low.is_finite() && high.is_finite(), "{pairs:?}");
            assert!(low < elo && elo < high, "{pairs:?}");
            assert!((0.0..=1.0).contains(&pairs.superiority()));
        }
    }

    #[test]
    fn a_few_equal_results_prove_little() {
        assert!(Pentanomial([0, 0, 0, 0, 2]).elo().low < 0.0);
        assert!(Pentanomial([0, 0, 0, 0, 50]).elo().low > 400.0);
        assert!(Pentanomial([0, 0, 10, 0, 0]).elo().high > 75.0);
        assert!(Pentanomial([0, 0, 1000, 0, 0]).elo().high < 2.0);
    }

    #[test]
    fn superiority_agrees_with_the_interval() {
        for wins in 0..60 {
            let pairs = Pentanomial([20, 10, 40, 10, wins]);
            assert_eq!(pairs.superiority() > 0.975, pairs.elo().low > 0.0);
            assert_eq!(pairs.superiority() < 0.025, pairs.elo().high < 0.0);
        }
    }
}
