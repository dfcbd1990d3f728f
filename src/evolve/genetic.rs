//! The genetic algorithm: selection by rank, crossover, scaled mutation and elitism.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::settings::Crossover;
use super::{Offspring, Origin, Settings};
use crate::seed::Stream;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genetic {
    settings: Settings,
    scales: Vec<f64>,
    /// Multiplying all weights changes no move, so every parent is brought to this
    /// size, the first start's, and a mutation always means the same.
    size: f64,
    /// The generations told so far.
    generation: u32,
    /// The starts, until the first generation is asked for.
    population: Vec<Vec<f64>>,
    /// Places in `population`, the fittest first.
    ranking: Vec<usize>,
    /// A moving average of each generation's selected individuals.
    smoothed: Vec<f64>,
}

impl Genetic {
    pub fn new(settings: &Settings, scales: Vec<f64>, starts: &[Vec<f64>]) -> Genetic {
        let population = if starts.is_empty() {
            vec![vec![0.0; scales.len()]]
        } else {
            starts.to_vec()
        };
        let size = size_of(&population[0], &scales);
        Genetic {
            settings: settings.clone(),
            size: if size.is_normal() {
                size.min(1e150)
            } else {
                1.0
            },
            scales,
            generation: 0,
            smoothed: population[0].clone(),
            population,
            ranking: Vec::new(),
        }
    }

    pub fn ask(&mut self, stream: &mut Stream) -> Vec<Offspring> {
        let wanted = self.settings.population as usize;
        let mut generation = self.survivors();
        generation.truncate(wanted);
        let brood = if self.settings.mirrored { 2 } else { 1 };
        let of_all = self.average_of_selected();
        while generation.len() < wanted {
            let (mut genes, parents) = if self.ranking.is_empty() {
                let start = generation.len() / brood % self.population.len();
                (self.population[start].clone(), Vec::new())
            } else if self.settings.parents == 0 && self.settings.crossover == Crossover::Average {
                (of_all.clone(), self.selected().to_vec())
            } else {
                self.cross(stream)
            };
            self.normalise(&mut genes);
            let mutation = self.mutation(stream);
            for sign in [1.0, -1.0]
                .into_iter()
                .take(brood.min(wanted - generation.len()))
            {
                let genes = genes
                    .iter()
                    .zip(&mutation)
                    .map(|(gene, change)| gene + sign * change);
                generation.push(Offspring {
                    genes: genes.collect(),
                    origin: Origin::Child,
                    parents: parents.clone(),
                });
            }
        }
        self.population = generation
            .iter()
            .map(|offspring| offspring.genes.clone())
            .collect();
        generation
    }

    pub fn tell(&mut self, fitness: &[f64]) {
        assert_eq!(
            fitness.len(),
            self.population.len(),
            "one fitness for each individual"
        );
        self.ranking = (0..fitness.len()).collect();
        self.ranking
            .sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
        if self.generation == 0 {
            // Starts may come in any units.
            let mut population = std::mem::take(&mut self.population);
            population
                .iter_mut()
                .for_each(|genes| self.normalise(genes));
            self.population = population;
        }
        self.generation += 1;
        // Early generations improve fast, and an average over them would lag.
        let window = self.settings.smoothing.min(1 + self.generation / 8);
        let average = self.average_of_selected();
        for (smoothed, gene) in self.smoothed.iter_mut().zip(average) {
            *smoothed += (gene - *smoothed) / f64::from(window);
        }
    }

    pub fn recommend(&self) -> Offspring {
        Offspring {
            genes: self.smoothed.clone(),
            origin: Origin::Average,
            parents: self.selected().to_vec(),
        }
    }

    /// Those who enter the next generation unchanged: the starts, and later the elites.
    fn survivors(&self) -> Vec<Offspring> {
        let copy = |place: usize, origin, parents| Offspring {
            genes: self.population[place].clone(),
            origin,
            parents,
        };
        if self.ranking.is_empty() {
            (0..self.population.len())
                .map(|place| copy(place, Origin::Start(place), Vec::new()))
                .collect()
        } else {
            let elites = self.ranking.iter().take(self.settings.elites as usize);
            elites
                .map(|&place| copy(place, Origin::Elite, vec![place]))
                .collect()
        }
    }

    fn selected(&self) -> &[usize] {
        let count = (self.settings.selection * self.ranking.len() as f64).ceil() as usize;
        &self.ranking[..count]
    }

    /// A better rank counts for more, by the logarithmic weights usual in evolution strategies.
    fn average_of_selected(&self) -> Vec<f64> {
        let selected = self.selected();
        let share = |rank: usize| libm::log((selected.len() as f64 + 0.5) / (rank as f64 + 1.0));
        self.average(
            selected
                .iter()
                .enumerate()
                .map(|(rank, &place)| (place, share(rank))),
        )
    }

    fn average(&self, shares: impl Iterator<Item = (usize, f64)> + Clone) -> Vec<f64> {
        let total: f64 = shares.clone().map(|(_, share)| share).sum();
        let mut average = vec![0.0; self.scales.len()];
        for (place, share) in shares {
            for (sum, gene) in average.iter_mut().zip(&self.population[place]) {
                *sum += gene * (share / total);
            }
        }
        average
    }

    /// Draws parents from the selected, and combines them.
    fn cross(&self, stream: &mut Stream) -> (Vec<f64>, Vec<usize>) {
        let mut parents = self.selected().to_vec();
        if self.settings.parents > 0 {
            let count = parents.len().min(self.settings.parents as usize);
            for place in 0..count {
                let drawn = stream.random_range(place as u32..parents.len() as u32);
                parents.swap(place, drawn as usize);
            }
            parents.truncate(count);
        }
        let genes = match self.settings.crossover {
            Crossover::Average => self.average(parents.iter().map(|&place| (place, 1.0))),
            Crossover::Uniform => (0..self.scales.len())
                .step_by(2)
                .flat_map(|gene| {
                    let parent = parents[stream.random_range(0..parents.len() as u32) as usize];
                    self.population[parent].iter().skip(gene).take(2).copied()
                })
                .collect(),
        };
        (genes, parents)
    }

    fn normalise(&self, genes: &mut [f64]) {
        let size = size_of(genes, &self.scales);
        if size.is_normal() {
            genes
                .iter_mut()
                .for_each(|gene| *gene = *gene / size * self.size);
        }
    }

    fn mutation(&self, stream: &mut Stream) -> Vec<f64> {
        let Settings {
            mutation,
            mutation_half_life,
            mutation_rate,
            coupling,
            ..
        } = self.settings;
        let age = match mutation_half_life {
            0 => 0.0,
            half_life => f64::from(self.generation) / f64::from(half_life),
        };
        // It shrinks with the square root of time, so a long run never freezes.
        let step = self.size * mutation / (1.0 + 3.0 * age).sqrt();
        let mut changes = Vec::with_capacity(self.scales.len());
        for scales in self.scales.chunks(2) {
            let step = if stream.random::<f64>() < mutation_rate {
                step
            } else {
                0.0
            };
            let shared = coupling.sqrt() * stream.sample::<f64, _>(StandardNormal);
            for scale in scales {
                let own = (1.0 - coupling).sqrt() * stream.sample::<f64, _>(StandardNormal);
                changes.push(step * scale * (shared + own));
            }
        }
        changes
    }
}

/// The root mean square of the genes, each in units of its scale.
fn size_of(genes: &[f64], scales: &[f64]) -> f64 {
    let length = genes.iter().zip(scales).fold(0.0, |length, (gene, scale)| {
        libm::hypot(length, gene / scale)
    });
    length / (genes.len() as f64).sqrt()
}
