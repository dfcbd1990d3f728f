//! What a strategy may change, how far, and in what steps.

use serde::{Deserialize, Serialize};

use crate::eval::LARGEST_WEIGHT as LARGEST;

/// A start that is still more times the size of the first is taken to be only so much larger.
/// Then no coordinate overflows, nor does its square.
const MOST_TIMES_LARGER: f64 = 1e50;

/// A smaller mutation, in a gene's steps, would seldom or never reach the next value.
const LEAST_MUTATION: f64 = 0.75;

/// One number that evolves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gene {
    /// Its typical size, which mutations are in proportion to. 0 freezes it at the
    /// value that it has in the first start.
    pub scale: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// How far apart the values lie that the caller rounds it to; 0 if it is not rounded.
    #[serde(default)]
    pub step: f64,
}

impl Gene {
    pub const fn free(scale: f64) -> Gene {
        Gene {
            scale,
            low: None,
            high: None,
            step: 0.0,
        }
    }

    /// Whether it is neither frozen nor bounded.
    pub fn is_free(&self) -> bool {
        self.scale > 0.0 && self.low.is_none() && self.high.is_none()
    }

    /// The nearest value within its bounds.
    pub fn confine(&self, value: f64) -> f64 {
        let value = value.max(self.low.unwrap_or(-LARGEST));
        let value = value.min(self.high.unwrap_or(LARGEST));
        value.clamp(-LARGEST, LARGEST)
    }
}

/// What the genes stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    /// An evaluator's weights, in pairs of start and end. Multiplying all of them
    /// changes no move, so steps are in proportion to the size of the first start.
    Weights,
    /// Unrelated numbers, such as an engine's options.
    Options,
}

/// Maps genes to points and back. Strategies work on points, whose coordinates are
/// the genes that are not frozen, each in units of its scale.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Space {
    genes: Vec<Gene>,
    meaning: Meaning,
    /// The first start.
    base: Vec<f64>,
    unit: f64,
}

impl Space {
    pub fn new(genes: Vec<Gene>, meaning: Meaning, base: Vec<f64>) -> Space {
        let mut space = Space {
            genes,
            meaning,
            base,
            unit: 1.0,
        };
        let in_scales = space
            .tuned()
            .map(|(index, gene)| space.base[index] / gene.scale);
        let size = size_of(&in_scales.into_iter().collect::<Vec<_>>());
        // With genes frozen, the rest may all be 0, and say nothing of the file's units.
        let size = if size.is_normal() {
            size
        } else {
            size_of(&space.base) / TYPICAL_WEIGHT
        };
        if meaning == Meaning::Weights && size.is_normal() {
            space.unit = size.min(1e150);
        }
        space
    }

    /// How many neighbouring coordinates belong to one feature.
    pub fn group(&self) -> usize {
        if self.meaning == Meaning::Weights {
            2
        } else {
            1
        }
    }

    fn tuned(&self) -> impl Iterator<Item = (usize, &Gene)> {
        self.genes
            .iter()
            .enumerate()
            .filter(|(_, gene)| gene.scale > 0.0)
    }

    /// For each coordinate, the smallest mutation that still varies its rounded gene.
    pub fn least_mutations(&self) -> Vec<f64> {
        let least = |gene: &Gene| LEAST_MUTATION * gene.step / (gene.scale * self.unit);
        self.tuned().map(|(_, gene)| least(gene)).collect()
    }

    pub fn point(&self, genes: &[f64]) -> Vec<f64> {
        let unit = self.unit.max(size_of(genes) / MOST_TIMES_LARGER);
        self.tuned()
            .map(|(index, gene)| genes[index] / (gene.scale * unit))
            .collect()
    }

    pub fn genes(&self, point: &[f64]) -> Vec<f64> {
        let mut genes = self.base.clone();
        for ((index, gene), coordinate) in self.tuned().zip(point) {
            genes[index] = coordinate * gene.scale * self.unit;
        }
        self.confine(&genes)
    }

    /// `genes` with the frozen ones put back, and the others within their bounds.
    pub fn confine(&self, genes: &[f64]) -> Vec<f64> {
        let mut confined = self.base.clone();
        for (index, gene) in self.tuned() {
            confined[index] = gene.confine(genes[index]);
        }
        confined
    }

    /// The point of weights that are in units of their own. They are taken to the size of
    /// `like` over the genes that are tuned.
    pub fn adopt(&self, genes: &[f64], like: &[f64]) -> Option<Vec<f64>> {
        let mut point = self.point(genes);
        let factor = size_of(like) / size_of(&point);
        point
            .iter_mut()
            .for_each(|coordinate| *coordinate *= factor);
        self.settle(&mut point);
        factor.is_normal().then_some(point)
    }

    /// Brings a point within the bounds or, where the overall size means nothing, to
    /// the size of the first start, so that a step always means the same.
    pub fn settle(&self, point: &mut Vec<f64>) {
        if self.meaning == Meaning::Options || !self.genes.iter().all(Gene::is_free) {
            *point = self.point(&self.genes(point));
        } else if size_of(point).is_normal() {
            let size = size_of(point);
            point.iter_mut().for_each(|coordinate| *coordinate /= size);
        }
    }
}

/// The root mean square of `hand`'s weights.
const TYPICAL_WEIGHT: f64 = 19.0;

/// The root mean square, safe from overflow.
fn size_of(values: &[f64]) -> f64 {
    values
        .iter()
        .fold(0.0, |length, &value| libm::hypot(length, value))
        / (values.len() as f64).sqrt()
}
