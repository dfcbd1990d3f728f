//! The eight kinds of piece.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Bug {
    QueenBee,
    Spider,
    Beetle,
    Grasshopper,
    SoldierAnt,
    Mosquito,
    Ladybug,
    Pillbug,
}

/// Text that names no bug.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a bug; the bugs are {names}", names = Bug::ALL.map(Bug::name).join(", "))]
pub struct ParseBugError(String);

impl Bug {
    pub const ALL: [Bug; 8] = [
        Bug::QueenBee,
        Bug::Spider,
        Bug::Beetle,
        Bug::Grasshopper,
        Bug::SoldierAnt,
        Bug::Mosquito,
        Bug::Ladybug,
        Bug::Pillbug,
    ];

    /// The place in [`Bug::ALL`].
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The name in weights files, such as `QueenBee`.
    pub const fn name(self) -> &'static str {
        match self {
            Bug::QueenBee => "QueenBee",
            Bug::Spider => "Spider",
            Bug::Beetle => "Beetle",
            Bug::Grasshopper => "Grasshopper",
            Bug::SoldierAnt => "SoldierAnt",
            Bug::Mosquito => "Mosquito",
            Bug::Ladybug => "Ladybug",
            Bug::Pillbug => "Pillbug",
        }
    }

    /// The letter in move strings.
    pub const fn letter(self) -> char {
        b"QSBGAMLP"[self.index()] as char
    }

    /// How many of these each player has.
    #[inline]
    pub const fn copies(self) -> u8 {
        [1, 2, 2, 3, 3, 1, 1, 1][self.index()]
    }
}

impl fmt::Display for Bug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Bug {
    type Err = ParseBugError;

    /// Reads a name, a letter, `Queen` or `Ant`, in any letter case.
    fn from_str(text: &str) -> Result<Bug, ParseBugError> {
        let name = text
            .trim()
            .replace([' ', '_', '-'], "")
            .to_ascii_uppercase();
        match name.as_str() {
            "QUEEN" => Ok(Bug::QueenBee),
            "ANT" => Ok(Bug::SoldierAnt),
            _ => Bug::ALL
                .into_iter()
                .find(|bug| {
                    name.eq_ignore_ascii_case(bug.name()) || name.chars().eq([bug.letter()])
                })
                .ok_or_else(|| ParseBugError(super::excerpt(text))),
        }
    }
}

/// Repeats its body for each bug. Unlike a loop, it makes sure that each copy is
/// compiled for its own bug, with the other bugs' branches gone.
macro_rules! for_each_bug {
    (|$bug:ident| $body:expr) => {
        for_each_bug!($bug, $body, QueenBee Spider Beetle Grasshopper SoldierAnt Mosquito Ladybug Pillbug)
    };
    ($bug:ident, $body:expr, $($name:ident)*) => {{$({
        let $bug = Bug::$name;
        $body;
    })*}};
}
pub(super) use for_each_bug;
