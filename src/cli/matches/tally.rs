//! The running counts of two players' games.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;

use serde::Serialize;

use crate::arena::{FaultKind, PairResult};
use crate::stats::Pentanomial;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn flipped(self) -> Self {
        Self {
            wins: self.losses,
            losses: self.wins,
            ..self
        }
    }

    pub fn percent(self) -> f64 {
        (100 * self.wins + 50 * self.draws) as f64 / self.games().max(1) as f64
    }
}

impl Sum for Results {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            wins: sum.wins + part.wins,
            draws: sum.draws + part.draws,
            losses: sum.losses + part.losses,
        })
    }
}

impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "+{} ={} -{}", self.wins, self.draws, self.losses)
    }
}

pub type Forfeits = BTreeMap<FaultKind, u64>;

/// Results are from the side of player `a`.
#[derive(Default)]
pub struct Tally {
    pub a: usize,
    pub b: usize,
    pub pairs: Pentanomial,
    /// With `a` as White, and as Black.
    pub by_color: [Results; 2],
    pub endings: BTreeMap<&'static str, u64>,
    /// Those of `a`, and those of `b`.
    pub forfeits: [Forfeits; 2],
    pub plies: u64,
}

impl Tally {
    pub fn new(a: usize, b: usize) -> Self {
        Self {
            a,
            b,
            ..Self::default()
        }
    }

    pub fn add(&mut self, result: &PairResult) {
        self.pairs.add(result.total());
        let games = result.games.iter().zip(result.half_points());
        for ((game, half_points), results) in games.zip(&mut self.by_color) {
            match half_points {
                0 => results.losses += 1,
                1 => results.draws += 1,
                _ => results.wins += 1,
            }
            self.plies += game.moves.len() as u64;
            *self.endings.entry(game.ending.name()).or_default() += 1;
            if let Some(fault) = game.ending.fault() {
                let loser = usize::from(half_points > 0);
                *self.forfeits[loser].entry(fault.kind).or_default() += 1;
            }
        }
    }

    pub fn overall(&self) -> Results {
        self.by_color.into_iter().sum()
    }

    pub fn mean_plies(&self) -> f64 {
        self.plies as f64 / self.overall().games().max(1) as f64
    }

    /// One player's share of this tally, if it has one.
    pub fn side_of(&self, player: usize) -> Option<(Results, &Forfeits)> {
        if player == self.a {
            Some((self.overall(), &self.forfeits[0]))
        } else {
            (player == self.b).then(|| (self.overall().flipped(), &self.forfeits[1]))
        }
    }
}
