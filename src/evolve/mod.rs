//! Strategies that breed plain vectors, as ask/tell state machines.
//!
//! The caller asks for a generation, measures it however it likes and tells the
//! fitness. A strategy's whole state is serialisable, and all chance comes from
//! the stream that it is handed, so it resumes to the same result.

mod genetic;
mod settings;

use serde::{Deserialize, Serialize};

use crate::seed::Stream;
use genetic::Genetic;
pub use settings::{SettingError, Settings};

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
    /// One of the starting vectors, unchanged.
    Start(usize),
    /// One of the best of the generation before, unchanged.
    Elite,
    /// Bred and mutated. In the first generation it is a mutated start, with no parents.
    Child,
    /// An average of the best, with no mutation.
    Average,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Strategy {
    Genetic(Genetic),
}

impl Strategy {
    /// `scales` has each gene's typical size; genes come in pairs of start and end.
    pub fn new(settings: &Settings, scales: Vec<f64>, starts: &[Vec<f64>]) -> Strategy {
        Strategy::Genetic(Genetic::new(settings, scales, starts))
    }

    /// The next generation.
    pub fn ask(&mut self, stream: &mut Stream) -> Vec<Offspring> {
        let Strategy::Genetic(genetic) = self;
        genetic.ask(stream)
    }

    /// The fitness of each vector of the last [`Strategy::ask`]; higher is better.
    pub fn tell(&mut self, fitness: &[f64]) {
        let Strategy::Genetic(genetic) = self;
        genetic.tell(fitness);
    }

    /// The best guess so far. Its parents are places in the last generation told.
    pub fn recommend(&self) -> Offspring {
        let Strategy::Genetic(genetic) = self;
        genetic.recommend()
    }
}
