//! Ends a game that both players see as decided.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{hive::Outcome, search::SearchScore};

const DEFAULT_MOVES: u32 = 3;

/// Written as `SCORE` or `SCORE,MOVES`, which is also how it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Adjudication {
    /// The lead that counts as decided, in each player's own units. It may be infinite,
    /// and then only forced wins count.
    score: f64,
    /// For how many moves in a row each player must see it.
    moves: u32,
}

impl Adjudication {
    /// The winner, if the last of a game's `scores` all name the same one.
    pub(super) fn verdict(self, scores: &[SearchScore]) -> Option<Outcome> {
        let first = scores.len().checked_sub(2 * self.moves as usize)?;
        let all_favour = |side: usize| {
            (first..scores.len()).all(|ply| {
                let sign = if ply % 2 == side { 1.0 } else { -1.0 };
                let score = scores[ply].value();
                score.is_some_and(|score| sign * score >= self.score)
            })
        };
        if all_favour(0) {
            Some(Outcome::WhiteWins)
        } else {
            all_favour(1).then_some(Outcome::BlackWins)
        }
    }

    pub fn in_words(self) -> String {
        let Self { score, moves } = self;
        if score.is_finite() {
            format!("adjudicated after {moves} moves each at a score of {score}")
        } else {
            format!("adjudicated after {moves} moves each with a forced win")
        }
    }
}

impl FromStr for Adjudication {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (score, moves) = match text.split_once(',') {
            Some((score, moves)) => (score, moves.trim().parse().ok()),
            None => (text, Some(DEFAULT_MOVES)),
        };
        let score = score.trim().parse().ok().filter(|&score| score > 0.0);
        let moves = moves.filter(|moves| (1..=100).contains(moves));
        Ok(Self {
            score: score.ok_or("expected SCORE or SCORE,MOVES, with a score above 0 or `inf`")?,
            moves: moves.ok_or("expected from 1 to 100 moves after the comma")?,
        })
    }
}

impl fmt::Display for Adjudication {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.score, self.moves)
    }
}

impl TryFrom<String> for Adjudication {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Adjudication> for String {
    fn from(adjudication: Adjudication) -> Self {
        adjudication.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_players_must_see_the_same_winner_for_long_enough() {
        const NONE: f64 = f64::NAN;
        const WON: f64 = f64::INFINITY;
        let (white, black) = (Some(Outcome::WhiteWins), Some(Outcome::BlackWins));
        for (rule, scores, expected) in [
            ("100,2", &[0.0, -100.0, 200.0, -300.0, WON][..], white),
            ("100,2", &[-100.0, 200.0, -300.0, 400.0], black),
            ("100,2", &[200.0, -300.0, 400.0], None),
            ("100,2", &[200.0, -99.0, 400.0, -400.0], None),
            ("100,1", &[200.0, 200.0], None),
            ("100,1", &[200.0, NONE], None),
            ("inf,1", &[1e30, -WON], None),
            ("inf,1", &[WON, -WON], white),
        ] {
            let scores: Vec<_> = scores
                .iter()
                .map(|&score| SearchScore::new(score))
                .collect();
            let rule: Adjudication = rule.parse().unwrap();
            assert_eq!(rule.verdict(&scores), expected, "{rule} {scores:?}");
        }
    }
}
