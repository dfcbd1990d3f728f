//! Which expansion bugs a game is played with.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::piece::Pieces;
use super::{Bug, Piece};

/// Base with any of the Mosquito, the Ladybug and the Pillbug, written as in `Base+MP`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct GameType(u8);

/// Text that names no game type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a game type: write Base, or Base+ and any of M, L and P, as in Base+MLP")]
pub struct ParseGameTypeError(String);

const EXPANSIONS: [Bug; 3] = [Bug::Mosquito, Bug::Ladybug, Bug::Pillbug];

impl GameType {
    pub const BASE: GameType = GameType(0);
    pub const MLP: GameType = GameType(7);
    pub const ALL: [GameType; 8] = [
        GameType(0),
        GameType(1),
        GameType(2),
        GameType(4),
        GameType(3),
        GameType(5),
        GameType(6),
        GameType(7),
    ];

    #[inline]
    pub const fn has(self, bug: Bug) -> bool {
        (self.0 << 5 | 0b1_1111) >> bug.index() & 1 != 0
    }

    pub fn bugs(self) -> impl Iterator<Item = Bug> + Clone {
        Bug::ALL.into_iter().filter(move |&bug| self.has(bug))
    }

    /// The game type with the fewest expansions that has all of `bugs`.
    pub fn smallest_with(bugs: impl IntoIterator<Item = Bug>) -> GameType {
        let place = |bug| EXPANSIONS.iter().position(|&expansion| expansion == bug);
        let places = bugs.into_iter().filter_map(place);
        GameType(places.fold(0, |bits, place| bits | 1 << place))
    }

    /// White's pieces, then Black's.
    pub fn pieces(self) -> impl Iterator<Item = Piece> + Clone {
        self.piece_set()
    }

    pub(super) fn piece_set(self) -> Pieces {
        self.bugs()
            .fold(Pieces::NONE, |set, bug| set | Pieces::of_bug(bug))
    }
}

impl fmt::Display for GameType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = String::from(if *self == GameType::BASE {
            "Base"
        } else {
            "Base+"
        });
        name.extend(
            EXPANSIONS
                .into_iter()
                .filter(|&bug| self.has(bug))
                .map(Bug::letter),
        );
        f.pad(&name)
    }
}

impl fmt::Debug for GameType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for GameType {
    type Err = ParseGameTypeError;

    /// Reads a name in any letter case, with the expansions in any order.
    fn from_str(text: &str) -> Result<GameType, ParseGameTypeError> {
        read(text).ok_or_else(|| ParseGameTypeError(super::excerpt(text)))
    }
}

fn read(text: &str) -> Option<GameType> {
    let (base, letters) = match text.split_once('+') {
        Some((_, letters)) if letters.trim().is_empty() => return None,
        Some(parts) => parts,
        None => (text, ""),
    };
    if !base.trim().eq_ignore_ascii_case("Base") {
        return None;
    }
    letters
        .trim()
        .chars()
        .try_fold(GameType::BASE, |so_far, letter| {
            let place = EXPANSIONS
                .iter()
                .position(|bug| bug.letter().eq_ignore_ascii_case(&letter))?;
            (!so_far.has(EXPANSIONS[place])).then_some(GameType(so_far.0 | 1 << place))
        })
}

impl From<GameType> for String {
    fn from(game_type: GameType) -> String {
        game_type.to_string()
    }
}

impl TryFrom<String> for GameType {
    type Error = ParseGameTypeError;

    fn try_from(text: String) -> Result<GameType, ParseGameTypeError> {
        text.parse()
    }
}
