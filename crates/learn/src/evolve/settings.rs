//! The `[evolution]` table of a run file.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::method::Kind;

/// How a run breeds each generation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = EvolutionConfig)]
pub struct Settings {
    pub strategy: Kind,
    /// Individuals in each generation.
    #[schema(minimum = 2, maximum = 1000)]
    pub population: u32,
    /// The share of a generation, from the top, that may become parents.
    #[schema(minimum = 0.001, maximum = 1)]
    pub selection: f64,
    /// How many parents a child has; 0 for all the selected ones.
    pub parents: u32,
    /// How a child's weights come from its parents'.
    pub crossover: Crossover,
    /// The size of a mutation at first, as a share of each weight's typical size.
    #[schema(minimum = 0, maximum = 10)]
    pub mutation: f64,
    /// The generations after which mutations are half as large; 0 keeps their size.
    pub mutation_half_life: u32,
    pub noise: Noise,
    /// The chance that a feature of a child mutates.
    #[schema(minimum = 0, maximum = 1)]
    pub mutation_rate: f64,
    /// How much a weight's start and end mutate together, from 0 (apart) to 1 (as one).
    #[schema(minimum = 0, maximum = 1)]
    pub coupling: f64,
    /// Whether children come in twins with opposite mutations.
    pub mirrored: bool,
    /// How far children step towards the weights fitted to the run's games, or away from
    /// them, as a share of the distance.
    #[schema(minimum = 0, maximum = 2)]
    pub immigration: f64,
    /// How many of the best pass to the next generation unchanged.
    pub elites: u32,
    /// How far the best guess moves towards a generation's best at first; 1 is all the way.
    #[schema(minimum = 0, maximum = 10)]
    pub learning_rate: f64,
    /// The generations after which it moves half as far; 0 keeps the rate.
    pub learning_half_life: u32,
    /// The generations that the challenger for the title is averaged over.
    #[schema(minimum = 1, maximum = 10_000)]
    pub smoothing: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Crossover {
    /// The average of the parents, which cancels much of the luck in their results.
    Average,
    /// Each feature from one parent, drawn at random.
    Uniform,
}

/// `scaled` mutations are normal, and sized by each feature's typical weight.
/// `proportional` ones are uniform, and sized by the weight itself, as in Mzinga's Trainer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Noise {
    Scaled,
    Proportional,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            strategy: Kind::Genetic,
            noise: Noise::Scaled,
            learning_rate: 1.0,
            learning_half_life: 0,
            population: 64,
            selection: 0.5,
            parents: 0,
            crossover: Crossover::Average,
            mutation: 0.4,
            mutation_half_life: 100,
            mutation_rate: 1.0,
            coupling: 0.7,
            mirrored: true,
            immigration: 0.7,
            elites: 1,
            smoothing: 50,
        }
    }
}

impl Settings {
    pub fn takes_immigrants(&self) -> bool {
        self.strategy == Kind::Genetic
    }

    /// Whether it learns as much from a generation that was bred a few generations early. That
    /// holds where a generation only shows the way from one centre. Children of their own parents
    /// would form separate lines, and CMA-ES would take the repeated steps for a long slope.
    pub fn can_breed_ahead(&self) -> bool {
        match self.strategy {
            Kind::Genetic => self.parents == 0 && self.crossover == Crossover::Average,
            Kind::Spsa => true,
            Kind::CmaEs => false,
        }
    }
}
