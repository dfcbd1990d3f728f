//! How a game ends.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Color;

/// The result of a finished game, displayed as the state field of a game string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Outcome {
    WhiteWins,
    BlackWins,
    Draw,
}

impl Outcome {
    #[inline]
    pub const fn winner(self) -> Option<Color> {
        match self {
            Outcome::WhiteWins => Some(Color::White),
            Outcome::BlackWins => Some(Color::Black),
            Outcome::Draw => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Outcome::WhiteWins => "WhiteWins",
            Outcome::BlackWins => "BlackWins",
            Outcome::Draw => "Draw",
        })
    }
}
