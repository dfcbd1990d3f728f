//! Simultaneous perturbation stochastic approximation (SPSA).
//!
//! A generation is a batch of twins, each one step up or down in every coordinate that mutates.
//! The differences between twins estimate the slope. Where some rest at the centre, the games
//! also tell a peak from a plain.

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
    /// For each two twins, which coordinates both have at the centre. It is empty if none can be.
    #[serde(default)]
    rests: Vec<Vec<bool>>,
}

impl Method for Spsa {
    fn new(mut starts: Vec<Vec<f64>>, _: &Settings) -> Spsa {
        Spsa {
            centre: starts.swap_remove(0),
            ups: Vec::new(),
            rests: Vec::new(),
        }
    }

    /// An odd population has the centre itself as its last member.
    fn ask(&mut self, round: &Round, stream: &mut Stream) -> Vec<Proposal> {
        let wanted = round.settings.population as usize;
        let mut draw = |_| self.centre.iter().map(|_| stream.random()).collect();
        self.ups = (0..wanted / 2).map(&mut draw).collect();
        let rate = round.settings.mutation_rate;
        if rate < 1.0 {
            let mut draw = |_| {
                self.centre
                    .iter()
                    .map(|_| !stream.random_bool(rate))
                    .collect()
            };
            self.rests = (0..wanted / 2).map(&mut draw).collect();
        }
        let steps = round.steps();
        let twin = |twins: usize, sign: f64| {
            let changes = self.directions(twins).zip(&steps);
            let changes = changes.map(|(direction, step)| sign * direction * step);
            changes
                .zip(&self.centre)
                .map(|(change, value)| value + change)
                .collect()
        };
        let twins = (0..wanted / 2).flat_map(|twins| [twin(twins, 1.0), twin(twins, -1.0)]);
        let points = twins.chain([self.centre.clone()]).take(wanted);
        points
            .map(|point| Proposal {
                point,
                origin: Origin::Child,
                parents: round.parents.to_vec(),
            })
            .collect()
    }

    /// The slope that the twins show is taken to hold where the centre is now.
    fn take_up(&mut self, branch: Spsa, _delay: u32) {
        (self.ups, self.rests) = (branch.ups, branch.rests);
    }

    fn tell(&mut self, round: &Round, fitness: &[f64]) -> (Vec<f64>, Vec<usize>) {
        let leads: Vec<_> = fitness
            .as_chunks()
            .0
            .iter()
            .map(|[first, second]| first - second)
            .collect();
        // Dividing by the leads' own size makes the gain independent of the units of fitness.
        let size = (leads.iter().map(|lead| lead * lead).sum::<f64>() * leads.len() as f64).sqrt();
        if size > 0.0 {
            let (rate, steps) = (round.learning_rate(), round.steps());
            let mut centre = self.centre.clone();
            for (twins, lead) in leads.iter().enumerate() {
                let directions = self.directions(twins).zip(&steps);
                for (value, (direction, step)) in centre.iter_mut().zip(directions) {
                    *value += direction * (rate * step * lead / size);
                }
            }
            self.centre = centre;
        }
        round.space.settle(&mut self.centre);
        let winners = leads
            .iter()
            .enumerate()
            .map(|(twins, &lead)| 2 * twins + usize::from(lead < 0.0));
        (self.centre.clone(), winners.collect())
    }
}

impl Spsa {
    /// For each coordinate 1, −1 or 0: where the first of these twins is, seen from the centre.
    fn directions(&self, twins: usize) -> impl Iterator<Item = f64> {
        let rests = self.rests.get(twins);
        let direction = move |(place, &is_up): (usize, &bool)| match is_up {
            _ if rests.is_some_and(|rests| rests[place]) => 0.0,
            true => 1.0,
            false => -1.0,
        };
        self.ups[twins].iter().enumerate().map(direction)
    }
}
