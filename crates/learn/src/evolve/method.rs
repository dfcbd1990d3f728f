//! What a way of searching has to provide, and the list of them.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Origin, Settings, Space};
use crate::seed::Stream;

/// It works on the points of a [`Space`]. Its serialised form is a stored format.
pub(super) trait Method {
    /// There is at least one start.
    fn new(starts: Vec<Vec<f64>>, settings: &Settings) -> Self
    where
        Self: Sized;

    /// As many points as the population has individuals.
    fn ask(&mut self, round: &Round, stream: &mut Stream) -> Vec<Proposal>;

    /// Returns the new best guess, and the places that it comes from.
    fn tell(&mut self, round: &Round, fitness: &[f64]) -> (Vec<f64>, Vec<usize>);

    /// A copy has been made, which will be asked for a generation.
    fn note_branch(&mut self) {}

    /// Takes the generation of such a copy for its own. It has been told `delay` others since.
    fn take_up(&mut self, branch: Self, delay: u32)
    where
        Self: Sized;

    /// Offers a point that was found some other way.
    fn add_immigrant(&mut self, _point: Vec<f64>) {}

    /// Goes on from the latest such point.
    fn move_to_immigrant(&mut self) {}
}

macro_rules! methods {
    ($($module:ident::$name:ident),*) => {
        /// `genetic` is the genetic algorithm. The others begin from the first start alone, and
        /// ignore the settings about parents, crossover, elites, noise, coupling and immigrants.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "snake_case")]
        #[schema(as = StrategyKind)]
        pub enum Kind {
            $($name),*
        }

        #[cfg(test)]
        pub const KINDS: &[Kind] = &[$(Kind::$name),*];

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(super) enum State {
            $($name(super::$module::$name)),*
        }

        impl State {
            pub fn new(starts: Vec<Vec<f64>>, settings: &Settings) -> State {
                match settings.strategy {
                    $(Kind::$name => State::$name(Method::new(starts, settings))),*
                }
            }

            pub fn take_up(&mut self, branch: State, delay: u32) {
                match (self, branch) {
                    $((State::$name(ours), State::$name(branch)) => ours.take_up(branch, delay),)*
                    _ => panic!("a branch has the method of its strategy"),
                }
            }

            pub fn method(&mut self) -> &mut dyn Method {
                match self {
                    $(State::$name(method) => method),*
                }
            }
        }
    };
}

methods!(genetic::Genetic, cma_es::CmaEs, spsa::Spsa);

/// An [`super::Offspring`] as a point of the [`Space`].
pub(super) struct Proposal {
    pub point: Vec<f64>,
    pub origin: Origin,
    pub parents: Vec<usize>,
}

/// What a method needs to know of the generation at hand.
pub(super) struct Round<'a> {
    pub settings: &'a Settings,
    pub space: &'a Space,
    pub generation: u32,
    /// The places that the last best guess came from.
    pub parents: &'a [usize],
}

impl Round<'_> {
    fn step(&self) -> f64 {
        self.settings.mutation * self.fading(self.settings.mutation_half_life)
    }

    /// The size of a mutation of each coordinate.
    pub fn steps(&self) -> Vec<f64> {
        let (step, least) = (self.step(), self.space.least_mutations());
        least.into_iter().map(|least| step.max(least)).collect()
    }

    pub fn learning_rate(&self) -> f64 {
        self.settings.learning_rate * self.fading(self.settings.learning_half_life)
    }

    /// It falls with the square root of time, so a long run never freezes.
    fn fading(&self, half_life: u32) -> f64 {
        let age = if half_life == 0 {
            0.0
        } else {
            f64::from(self.generation) / f64::from(half_life)
        };
        1.0 / (1.0 + 3.0 * age).sqrt()
    }
}
