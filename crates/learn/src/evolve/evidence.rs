//! What the games between a run's individuals say about each gene by itself.
//!
//! For each gene, the results are fitted to a parabola in that gene. Genes mutate
//! independently, so the others only add noise, and a few sums for each gene are enough.

use serde::{Deserialize, Serialize};

use crate::stats::ELO_PER_LOGIT;

/// The slope of Elo against the expected score, at an even score.
const ELO_PER_POINT: f64 = 4.0 * ELO_PER_LOGIT;

/// This is a stored format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pairs: u64,
    /// The sum of the squared leads.
    squares: f64,
    genes: Vec<Sums>,
}

/// Sums over the pairs, of the differences between the two players in the gene and in its square.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Sums {
    /// The first difference squared, their product, and the second squared.
    products: [f64; 3],
    /// Each difference times the first player's lead.
    leads: [f64; 2],
}

/// A number of Elo, with its standard error.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub elo: f64,
    pub error: f64,
}

impl Evidence {
    /// Adds a pair in which the player with the genes `a` took `half_points` of 4 from `b`.
    /// The genes should be near 0 and vary by about 1.
    pub fn add(&mut self, a: &[f64], b: &[f64], half_points: u8) {
        let lead = ELO_PER_POINT * (f64::from(half_points) / 4.0 - 0.5);
        self.pairs += 1;
        self.squares += lead * lead;
        self.genes.resize(a.len(), Sums::default());
        for ((sums, &a), &b) in self.genes.iter_mut().zip(a).zip(b) {
            let [line, square] = differences(a, b);
            sums.products[0] += line * line;
            sums.products[1] += line * square;
            sums.products[2] += square * square;
            sums.leads[0] += line * lead;
            sums.leads[1] += square * lead;
        }
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs
    }

    /// What a player gains by having the value `to` in place of `from`. There is no measure if
    /// no two opponents have differed in the gene.
    pub fn gain(&self, gene: usize, from: f64, to: f64) -> Option<Measure> {
        let (sums, change) = (self.varied(gene)?, differences(to, from));
        Some(Measure {
            elo: sums.through_inverse(change, sums.leads),
            error: self.noise() * sums.through_inverse(change, change).sqrt(),
        })
    }

    /// The root mean square of the leads that this gene alone gave one opponent over another.
    /// For a gene with no effect, `(elo / error)²` follows the chi-squared distribution with at
    /// most two degrees of freedom.
    pub fn effect(&self, gene: usize) -> Option<Measure> {
        let (sums, pairs) = (self.varied(gene)?, self.pairs as f64);
        Some(Measure {
            elo: (sums.through_inverse(sums.leads, sums.leads) / pairs).sqrt(),
            error: self.noise() / pairs.sqrt(),
        })
    }

    fn varied(&self, gene: usize) -> Option<&Sums> {
        self.genes.get(gene).filter(|sums| sums.products[0] > 0.0)
    }

    /// The deviation of a pair's lead. Two imagined sweeps keep a few draws from making it 0.
    fn noise(&self) -> f64 {
        let sweeps = 2.0 * (ELO_PER_POINT / 2.0) * (ELO_PER_POINT / 2.0);
        ((self.squares + sweeps) / (self.pairs + 2) as f64).sqrt()
    }
}

impl Sums {
    /// `left`, times the inverse of the matrix of products, times `right`.
    fn through_inverse(&self, left: [f64; 2], right: [f64; 2]) -> f64 {
        // A gene with two values has no curvature, so the matrix needs a ridge.
        let [first, both, second] = self.products;
        let ridge = 1e-6 * (first + second);
        let (first, second) = (first + ridge, second + ridge);
        let solved = [
            second * right[0] - both * right[1],
            first * right[1] - both * right[0],
        ];
        (left[0] * solved[0] + left[1] * solved[1]) / (first * second - both * both)
    }
}

fn differences(a: f64, b: f64) -> [f64; 2] {
    [a - b, a * a - b * b]
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::{seed, stats::score_of};

    #[test]
    fn a_slope_a_peak_and_a_switch_are_measured_and_an_idle_gene_is_not_blamed() {
        let elo = |genes: &[f64]| 40.0 * genes[0] - 80.0 * genes[1] * genes[1] + 30.0 * genes[2];
        let (mut evidence, mut random) = (Evidence::default(), seed::stream(1, "test", [0, 0]));
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|()| {
                let [slope, peak, switch, idle] = [(); 4].map(|()| random.random_range(-1.0..1.0));
                [slope, peak, f64::from(switch > 0.0), idle, 0.5]
            });
            let wins = [(); 2].map(|()| u8::from(random.random_bool(score_of(elo(&a) - elo(&b)))));
            evidence.add(&a, &b, 2 * (wins[0] + wins[1]));
        }
        for (gene, truth) in [(0, 40.0), (1, -80.0), (2, 30.0), (3, 0.0)] {
            let Measure { elo, error } = evidence.gain(gene, 0.0, 1.0).unwrap();
            assert!(error < 6.0 && (elo - truth).abs() < 3.0 * error, "{gene}");
            let Measure { elo, error } = evidence.effect(gene).unwrap();
            assert_eq!(elo > 3.0 * error, truth != 0.0, "{gene}");
        }
        assert!(evidence.effect(4).is_none());
    }
}
