//! A contest: a numbered series of pairs. Tournaments, challenges, proofs and matches are all one.
//!
//! A [`Contest`] gives pair number `i`. A [`Scoreboard`] takes the results in the order of their
//! numbers and says when the contest is settled, so nothing depends on who played what, or when.
//! The module has no I/O and no clock.

mod forfeit;
mod label;
mod matches;
mod opening_sequence;
pub mod report;
mod scoreboard;
mod tally;
#[cfg(test)]
pub mod tests;

use rand::RngExt;

pub use label::label;
pub use matches::{Entrant, Format, Match, MatchSettings, search_in_words, tell_apart};
pub use opening_sequence::OpeningSequence;
pub use report::Report;
pub use scoreboard::{Missing, Scoreboard};
pub use tally::{Results, Tally};

use crate::{
    arena::{EngineSpec, GameRules, Pair, Player, Training},
    seed,
    stats::Sprt,
};

pub struct Contest {
    pub rules: GameRules,
    pub players: Vec<Player>,
    pub pairings: Pairings,
    pub openings: OpeningSequence,
    /// Decides the moves of random players.
    pub seed: u64,
    /// Settles the contest as soon as it has a verdict on the first player.
    pub sprt: Option<Sprt>,
}

/// Who plays in each pair.
pub enum Pairings {
    /// In each round every meeting plays one pair, and all play the same opening.
    Rounds {
        meetings: Vec<[u32; 2]>,
        rounds: u32,
    },
    Listed(Vec<Pairing>),
    /// The first player meets itself for training data, in games that bring their own openings.
    Training(Vec<Training>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Places among the contest's players.
    pub a: u32,
    pub b: u32,
    /// A place among the openings. It never falls from one pair to the next.
    pub opening: u32,
}

impl Pairings {
    /// The first player against the second.
    pub fn duel(pairs: u32) -> Self {
        Self::Rounds {
            meetings: vec![[0, 1]],
            rounds: pairs,
        }
    }
}

impl Contest {
    /// How many pairs it has, unless the sequential test settles it sooner.
    pub fn pairs(&self) -> u32 {
        match &self.pairings {
            Pairings::Rounds { meetings, rounds } => rounds.saturating_mul(meetings.len() as u32),
            Pairings::Listed(pairings) => pairings.len() as u32,
            Pairings::Training(pairs) => pairs.len() as u32,
        }
    }

    pub fn pairing(&self, index: u32) -> Pairing {
        match &self.pairings {
            Pairings::Rounds { meetings, .. } => {
                let count = meetings.len() as u32;
                let [a, b] = meetings[(index % count) as usize];
                let opening = index / count;
                Pairing { a, b, opening }
            }
            Pairings::Listed(pairings) => pairings[index as usize],
            Pairings::Training(_) => Pairing {
                a: 0,
                b: 0,
                opening: index,
            },
        }
    }

    /// A and B of one pair.
    pub fn sides(&self, index: u32) -> [&Player; 2] {
        let Pairing { a, b, .. } = self.pairing(index);
        [a, b].map(|place| &self.players[place as usize])
    }

    pub fn pair(&self, index: u32) -> Pair {
        let (opening, seed, training) = match &self.pairings {
            Pairings::Training(pairs) => {
                let training = pairs[index as usize].clone();
                (Vec::new(), training.scripts[0].seed, Some(training))
            }
            Pairings::Rounds { .. } | Pairings::Listed(_) => {
                let mut seeds = seed::stream(self.seed, "match", [0, 0]);
                // Each seed takes two words of the stream.
                seeds.set_word_pos(2 * u128::from(index));
                let opening = self.openings.get(self.pairing(index).opening);
                (opening.moves, seeds.random(), None)
            }
        };
        Pair {
            rules: self.rules.clone(),
            opening,
            players: self.sides(index).map(Player::clone),
            seed,
            training,
        }
    }

    pub fn engines(&self) -> impl Iterator<Item = &EngineSpec> {
        self.players
            .iter()
            .filter_map(|player| player.agent.engine())
    }

    pub fn is_portable(&self) -> bool {
        are_portable(&self.players)
    }
}

/// Whether remote workers may play these players' games. Any machine would play the same ones,
/// or else they go only to workers whose operators have listed their engines.
pub fn are_portable(players: &[Player]) -> bool {
    players.iter().all(Player::is_pure)
        || players.iter().any(|player| player.agent.engine().is_some())
}
