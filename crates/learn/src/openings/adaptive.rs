//! Learning from a run's results which openings tell players apart.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Key;
use crate::hive::Outcome;

/// The results of one opening.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpeningRecord {
    pub pairs: u32,
    /// Wins and draws count games.
    pub white_wins: u32,
    pub black_wins: u32,
    pub draws: u32,
    /// Pairs that one colour won twice, or that were drawn twice. They say
    /// nothing about the players.
    pub alike: u32,
}

pub type OpeningRecords = BTreeMap<Key, OpeningRecord>;

impl OpeningRecord {
    pub fn add(&mut self, pair: [Outcome; 2]) {
        self.pairs += 1;
        self.alike += u32::from(pair[0] == pair[1]);
        for outcome in pair {
            match outcome {
                Outcome::WhiteWins => self.white_wins += 1,
                Outcome::BlackWins => self.black_wins += 1,
                Outcome::Draw => self.draws += 1,
            }
        }
    }

    /// How eagerly the opening is chosen, from 1 for an untried one down to a
    /// floor that lets an unlucky one recover.
    pub(super) fn weight(self) -> f64 {
        // Counting a few telling pairs in advance favours what is little tried.
        const HEAD_START: f64 = 4.0;
        const FLOOR: f64 = 0.02;
        let telling = 1.0 - f64::from(self.alike) / (f64::from(self.pairs) + HEAD_START);
        let squared = telling * telling;
        (squared * squared).max(FLOOR)
    }
}
