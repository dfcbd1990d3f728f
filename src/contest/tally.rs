//! The running counts of two players' games.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::arena::{PairResult, TimeUsed};
use crate::stats::Pentanomial;

#[derive(Clone, Copy, Default, Serialize, Deserialize, ToSchema)]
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

/// Results are from the side of A. This is a stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub pairs: Pentanomial,
    /// With A as White, and as Black.
    pub by_color: [Results; 2],
    /// Games by the name of their ending.
    pub endings: BTreeMap<String, u64>,
    /// Those of A and those of B, by the name of the fault.
    pub forfeits: [BTreeMap<String, u64>; 2],
    pub plies: u64,
    /// Pairs whose two games had the same moves.
    pub identical_pairs: u64,
    /// That of A and that of B, in the games in which either played on time.
    #[serde(default)]
    pub time_used: [TimeUsed; 2],
}

impl Tally {
    pub fn add(&mut self, result: &PairResult) {
        self.pairs.add(result.total());
        self.identical_pairs += u64::from(result.is_one_game_twice());
        for (sum, more) in self
            .time_used
            .iter_mut()
            .zip(result.time_used.unwrap_or_default())
        {
            sum.add(more);
        }
        let games = result.games.iter().zip(result.half_points());
        for ((game, half_points), results) in games.zip(&mut self.by_color) {
            match half_points {
                0 => results.losses += 1,
                1 => results.draws += 1,
                _ => results.wins += 1,
            }
            self.plies += game.moves.len() as u64;
            *self
                .endings
                .entry(game.ending.name().to_owned())
                .or_default() += 1;
            if let Some(fault) = game.ending.fault() {
                let loser = usize::from(half_points > 0);
                *self.forfeits[loser]
                    .entry(fault.kind.name().to_owned())
                    .or_default() += 1;
            }
        }
    }

    pub fn overall(&self) -> Results {
        self.by_color.into_iter().sum()
    }
}
