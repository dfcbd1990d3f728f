//! The genetic algorithm: selection by rank, crossover, scaled mutation and elitism.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::method::{Method, Proposal, Round};
use super::ranking::{blend, select, shares};
use super::settings::{Crossover, Noise};
use super::{Origin, Settings};
use crate::seed::Stream;

/// How much each other generation that judges a step to the immigrant shortens it. In simulations,
/// more is slow to follow a good immigrant, and less swings about a poor one.
const WEIGHT_OF_ANOTHER_JUDGE: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genetic {
    /// The starts, until the first generation is asked for.
    population: Vec<Vec<f64>>,
    /// The places in `population` that may become parents, the fittest first.
    selected: Vec<usize>,
    /// The best guess, from the last generation told.
    centre: Vec<f64>,
    /// The latest vector from outside, and whether it has yet to play.
    immigrant: Option<(Vec<f64>, bool)>,
    #[serde(default)]
    has_several_starts: bool,
    /// How far each of the population has stepped towards it, as a share of the distance.
    #[serde(default)]
    pulls: Vec<f64>,
    /// There is one if the centre has moved since the population was bred.
    #[serde(default)]
    delay: Option<Delay>,
}

/// What turns the average of a population that was bred early into a step from today's centre.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Delay {
    /// How far the centre has moved.
    drift: Vec<f64>,
    /// The part of a whole step to the immigrant that is not taken. The generations that played
    /// at the same time all judged that step, and each taking it in full would overshoot. What is
    /// taken leads to the newest immigrant, since the centre may have passed an older one.
    surplus: Vec<f64>,
}

impl Method for Genetic {
    fn new(starts: Vec<Vec<f64>>, _: &Settings) -> Genetic {
        Genetic {
            centre: starts[0].clone(),
            has_several_starts: starts.len() > 1,
            population: starts,
            selected: Vec::new(),
            immigrant: None,
            pulls: Vec::new(),
            delay: None,
        }
    }

    fn add_immigrant(&mut self, point: Vec<f64>) {
        self.immigrant = Some((point, true));
    }

    fn move_to_immigrant(&mut self) {
        if let Some((point, _)) = &self.immigrant {
            self.centre.clone_from(point);
        }
    }

    fn ask(&mut self, round: &Round, stream: &mut Stream) -> Vec<Proposal> {
        let settings = round.settings;
        let wanted = settings.population as usize;
        let elite = |&place: &usize| Proposal {
            point: self.population[place].clone(),
            origin: Origin::Elite,
            parents: vec![place],
        };
        let start = |(place, point): (usize, &Vec<f64>)| Proposal {
            point: point.clone(),
            origin: Origin::Start(place),
            parents: Vec::new(),
        };
        let mut generation = Vec::new();
        if self.selected.is_empty() {
            generation.extend(self.population.iter().enumerate().map(start));
        }
        generation.extend(
            self.selected
                .iter()
                .take(settings.elites as usize)
                .map(elite),
        );
        let mut pulls = vec![0.0; generation.len()];
        if let Some((point, is_new @ true)) = &mut self.immigrant {
            *is_new = false;
            pulls.push(1.0);
            generation.push(Proposal {
                point: point.clone(),
                origin: Origin::Immigrant,
                parents: Vec::new(),
            });
        }
        generation.truncate(wanted);
        pulls.truncate(wanted);
        let brood = if settings.mirrored { 2 } else { 1 };
        while generation.len() < wanted {
            let (mut point, parents) = if self.selected.is_empty() {
                (
                    self.population[generation.len() / brood % self.population.len()].clone(),
                    Vec::new(),
                )
            } else {
                self.cross(round, stream)
            };
            round.space.settle(&mut point);
            let mut mutation = mutation(round, &point, stream);
            // As many children step away from the immigrant as towards it. So the population
            // follows it only as far as that wins games, and a poor one does no harm.
            let mut pull = 0.0;
            if let Some((immigrant, _)) = &self.immigrant {
                pull = settings.immigration * if stream.random() { 1.0 } else { -1.0 };
                for ((change, there), here) in mutation.iter_mut().zip(immigrant).zip(&point) {
                    *change += pull * (there - here);
                }
            }
            for sign in [1.0, -1.0]
                .into_iter()
                .take(brood.min(wanted - generation.len()))
            {
                let point = point
                    .iter()
                    .zip(&mutation)
                    .map(|(value, change)| value + sign * change)
                    .collect();
                pulls.push(sign * pull);
                generation.push(Proposal {
                    point,
                    origin: Origin::Child,
                    parents: parents.clone(),
                });
            }
        }
        self.population = generation
            .iter()
            .map(|proposal| proposal.point.clone())
            .collect();
        self.pulls = pulls;
        generation
    }

    fn note_branch(&mut self) {
        if let Some((_, is_new)) = &mut self.immigrant {
            *is_new = false;
        }
    }

    fn take_up(&mut self, branch: Genetic, delay: u32) {
        // A population that was bred from several starts had no centre.
        let had_a_centre = !(branch.selected.is_empty() && self.has_several_starts);
        self.delay = (delay > 0 && had_a_centre).then(|| self.delay(&branch, delay));
        (self.population, self.pulls) = (branch.population, branch.pulls);
    }

    fn tell(&mut self, round: &Round, fitness: &[f64]) -> (Vec<f64>, Vec<usize>) {
        self.selected = select(fitness, round.settings.selection);
        let shares = shares(self.selected.len());
        let mut average = blend(&self.population, &self.selected, &shares);
        if let Some(Delay { drift, surplus }) = self.delay.take() {
            let selected = self.selected.iter().zip(&shares);
            let pull: f64 = selected
                .map(|(&place, share)| share * self.pulls[place])
                .sum();
            for ((average, drift), surplus) in average.iter_mut().zip(drift).zip(surplus) {
                *average += drift - pull * surplus;
            }
        }
        // Later generations differ by less than their luck, so each is trusted less.
        let trust = round.learning_rate();
        for (centre, average) in self.centre.iter_mut().zip(average) {
            *centre += trust * (average - *centre);
        }
        round.space.settle(&mut self.centre);
        (self.centre.clone(), self.selected.clone())
    }
}

impl Genetic {
    fn delay(&self, branch: &Genetic, generations: u32) -> Delay {
        let centres = || self.centre.iter().zip(&branch.centre);
        let [judged, newest] = [branch, self].map(|method| {
            let immigrant = method.immigrant.as_ref();
            immigrant.map_or(&method.centre, |(point, _)| point)
        });
        let judges = 1.0 + WEIGHT_OF_ANOTHER_JUDGE * f64::from(generations);
        Delay {
            drift: centres().map(|(now, then)| now - then).collect(),
            surplus: centres()
                .zip(judged.iter().zip(newest))
                .map(|((now, then), (judged, newest))| (judged - then) - (newest - now) / judges)
                .collect(),
        }
    }

    /// Draws parents from the selected, and combines them.
    fn cross(&self, round: &Round, stream: &mut Stream) -> (Vec<f64>, Vec<usize>) {
        let mut parents = self.selected.clone();
        let count = parents.len().min(round.settings.parents as usize);
        if count > 0 {
            for place in 0..count {
                let drawn = stream.random_range(place as u32..parents.len() as u32);
                parents.swap(place, drawn as usize);
            }
            parents.truncate(count);
        }
        let point = match round.settings.crossover {
            Crossover::Average if count == 0 => self.centre.clone(),
            Crossover::Average => {
                blend(&self.population, &parents, &vec![1.0 / count as f64; count])
            }
            Crossover::Uniform => {
                let group = round.space.group();
                let from_a_parent = |first| {
                    let parent = parents[stream.random_range(0..parents.len() as u32) as usize];
                    self.population[parent]
                        .iter()
                        .skip(first)
                        .take(group)
                        .copied()
                };
                (0..self.centre.len())
                    .step_by(group)
                    .flat_map(from_a_parent)
                    .collect()
            }
        };
        (point, parents)
    }
}

fn mutation(round: &Round, point: &[f64], stream: &mut Stream) -> Vec<f64> {
    let settings = round.settings;
    let mut changes = Vec::with_capacity(point.len());
    let least = round.space.least_mutations();
    let (group, steps) = (round.space.group(), round.steps());
    for (values, steps) in point.chunks(group).zip(steps.chunks(group)) {
        let step = if stream.random::<f64>() < settings.mutation_rate {
            steps[0]
        } else {
            0.0
        };
        let shared = settings.coupling.sqrt() * stream.sample::<f64, _>(StandardNormal);
        for value in values {
            let is_rounded = least[changes.len()] > 0.0;
            let own = (1.0 - settings.coupling).sqrt() * stream.sample::<f64, _>(StandardNormal);
            changes.push(match settings.noise {
                Noise::Scaled => step * (shared + own),
                // A weight of 0 would stay 0 for ever, and a small option would keep its value.
                Noise::Proportional => {
                    let least_size = if is_rounded { 1.0 } else { 0.001 };
                    step * stream.random_range(-1.0..1.0) * value.abs().max(least_size)
                }
            });
        }
    }
    changes
}
