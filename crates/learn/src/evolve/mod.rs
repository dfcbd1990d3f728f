//! Strategies that breed plain vectors, as ask/tell state machines.
//!
//! The caller asks for a generation, measures it however it likes and tells the
//! fitness. A strategy's whole state is serialisable, and all chance comes from
//! the stream that it is handed, so it resumes to the same result.
//!
//! To measure several generations at once, ask a [`Strategy::branch`] for each, and
//! [`Strategy::take_up`] the branches in their order.

mod cma_es;
mod evidence;
mod genetic;
mod method;
mod ranking;
mod settings;
mod space;
mod spsa;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::seed::Stream;
pub use evidence::{Evidence, Measure};
pub use method::Kind;
use method::{Proposal, Round, State};
pub use settings::Settings;
use space::Space;
pub use space::{Gene, Meaning};

/// A vector to be measured, and where it came from.
#[derive(Clone, Debug, PartialEq)]
pub struct Offspring {
    pub genes: Vec<f64>,
    pub origin: Origin,
    /// Places in the generation before.
    pub parents: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One of the starting vectors, unchanged but for its frozen and bounded genes.
    Start(usize),
    /// One of the best of the generation before, unchanged.
    Elite,
    /// Bred and mutated. In the first generation it is a mutated start, with no parents.
    Child,
    /// A vector from outside, given to [`Strategy::add_immigrant`].
    Immigrant,
    /// An average of the best, with no mutation.
    Average,
}

/// A strategy with its whole state. This is a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strategy {
    settings: Settings,
    space: Space,
    method: State,
    /// The generations told so far.
    generation: u32,
    /// The starts, until the first generation is asked for.
    starts: Vec<Vec<f64>>,
    /// A moving average of the method's best guesses, and the places that the last came from.
    guess: Vec<f64>,
    parents: Vec<usize>,
}

impl Strategy {
    /// At least one of the `genes` must have a scale. With no start, all begin at 0.
    pub fn new(
        settings: &Settings,
        genes: Vec<Gene>,
        meaning: Meaning,
        starts: &[Vec<f64>],
    ) -> Strategy {
        let starts = if starts.is_empty() {
            vec![vec![0.0; genes.len()]]
        } else {
            starts.to_vec()
        };
        let space = Space::new(genes, meaning, starts[0].clone());
        let mut points: Vec<_> = starts.iter().map(|genes| space.point(genes)).collect();
        points.iter_mut().for_each(|point| space.settle(point));
        let guess = points[0].clone();
        let method = State::new(points, settings);
        Strategy {
            settings: settings.clone(),
            space,
            method,
            generation: 0,
            starts,
            guess,
            parents: Vec::new(),
        }
    }

    /// The next generation.
    pub fn ask(&mut self, stream: &mut Stream) -> Vec<Offspring> {
        let (settings, space) = (&self.settings, &self.space);
        let round = Round {
            settings,
            space,
            generation: self.generation,
            parents: &self.parents,
        };
        let starts = std::mem::take(&mut self.starts);
        let proposals = self.method.method().ask(&round, stream);
        let born = |Proposal {
                        point,
                        origin,
                        parents,
                    }| {
            let genes = match origin {
                Origin::Start(place) => space.confine(&starts[place]),
                _ => space.genes(&point),
            };
            Offspring {
                genes,
                origin,
                parents,
            }
        };
        proposals.into_iter().map(born).collect()
    }

    /// A copy to ask for a later generation, before the ones in between have been told.
    pub fn branch(&mut self) -> Strategy {
        let branch = self.clone();
        self.method.method().note_branch();
        branch
    }

    /// Makes the generation that a branch was asked for the one that is told next. If others have
    /// been told since it branched, see [`Settings::can_breed_ahead`].
    pub fn take_up(&mut self, branch: Strategy) {
        self.starts.clear();
        let delay = self.generation - branch.generation;
        self.method.take_up(branch.method, delay);
    }

    /// The fitness of each vector that was last asked for or taken up; higher is better.
    pub fn tell(&mut self, fitness: &[f64]) {
        assert_eq!(
            fitness.len(),
            self.settings.population as usize,
            "one fitness for each individual"
        );
        let (settings, space) = (&self.settings, &self.space);
        let round = Round {
            settings,
            space,
            generation: self.generation,
            parents: &self.parents,
        };
        let (latest, parents) = self.method.method().tell(&round, fitness);
        self.generation += 1;
        self.parents = parents;
        // Early generations improve fast, and an average over many of them would lag.
        let window = self.settings.smoothing.min(1 + self.generation / 6);
        for (guess, latest) in self.guess.iter_mut().zip(latest) {
            *guess += (latest - *guess) / f64::from(window);
        }
    }

    /// Weights that are in units of their own, at the size of the population and within its
    /// bounds. There are none if all that are tuned are 0.
    pub fn adopt(&self, genes: &[f64]) -> Option<Vec<f64>> {
        let point = self.space.adopt(genes, &self.guess)?;
        Some(self.space.genes(&point))
    }

    /// Offers genes that were found some other way. Only the genetic algorithm takes them.
    pub fn add_immigrant(&mut self, genes: &[f64]) {
        self.method.method().add_immigrant(self.space.point(genes));
    }

    /// Breeds from the latest immigrant from now on, without waiting for games to speak for it.
    /// Call it only when the last generation has been told.
    pub fn move_to_immigrant(&mut self) {
        self.method.method().move_to_immigrant();
    }

    /// The best guess so far. Its parents are places in the last generation told.
    pub fn recommend(&self) -> Offspring {
        Offspring {
            genes: self.space.genes(&self.guess),
            origin: Origin::Average,
            parents: self.parents.clone(),
        }
    }
}
