//! Simultaneous perturbation stochastic approximation (SPSA).
//!
//! A generation is a batch of twins, each one step up or down in every coordinate.
//! The differences between twins estimate the slope.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::method::{Method, Proposal, Round};
use super::{Origin, Settings};
use crate::seed::Stream;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spsa {
    centre: Vec<f64>,
    /// For each two twins, which coordinates the first has above the centre.
    ups: Vec<Vec<bool>>,
}

impl Method for Spsa {
    fn new(mut starts: Vec<Vec<f64>>, _: &Settings) -> Spsa {
        Spsa {
            centre: starts.swap_remove(0),
            ups: Vec::new(),
        }
    }

    /// An odd population has the centre itself as its last member.
    fn ask(&mut self, round: &Round, stream: &mut Stream) -> Vec<Proposal> {
        let wanted = round.settings.population as usize;
        let mut draw = |_| self.centre.iter().map(|_| stream.random()).collect();
        self.ups = (0..wanted / 2).map(&mut draw).collect();
        let twin = |ups: &[bool], step: f64| {
            self.centre
                .iter()
                .zip(ups)
                .map(|(value, &up)| if up { value + step } else { value - step })
                .collect()
        };
        let twins = self
            .ups
            .iter()
            .flat_map(|ups| [twin(ups, round.step()), twin(ups, -round.step())]);
        let points = twins.chain([self.centre.clone()]).take(wanted);
        points
            .map(|point| Proposal {
                point,
                origin: Origin::Child,
                parents: round.parents.to_vec(),
            })
            .collect()
    }

    fn tell(&mut self, round: &Round, fitness: &[f64]) -> (Vec<f64>, Vec<usize>) {
        let leads = Vec::from_iter(
            fitness
                .as_chunks()
                .0
                .iter()
                .map(|[first, second]| first - second),
        );
        // Dividing by the leads' own size makes the gain independent of the units of fitness.
        let size = (leads.iter().map(|lead| lead * lead).sum::<f64>() * leads.len() as f64).sqrt();
        if size > 0.0 {
            for (ups, lead) in self.ups.iter().zip(&leads) {
                let change = round.learning_rate() * round.step() * lead / size;
                for (value, &up) in self.centre.iter_mut().zip(ups) {
                    *value += if up { change } else { -change };
                }
            }
        }
        round.space.settle(&mut self.centre);
        let winners = leads
            .iter()
            .enumerate()
            .map(|(twins, &lead)| 2 * twins + usize::from(lead < 0.0));
        (self.centre.clone(), winners.collect())
    }
}
