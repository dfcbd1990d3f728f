//! The names that conditions and tables use, and what each one's values mean.

use serde_json::Value as Json;

use crate::eval::pattern::{Kind, Pattern, Value};
use crate::hive::Bug;
use crate::hive::query::{ABSENT, Allowed, Anchor, Attribute, MOST_DISTANCE, STATES};
use crate::hive::query::{OfCell, OfPiece, OfPlayer};

/// What the byte of an attribute stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    Flag,
    /// From 0 to `most`. In a table, `top` stands for itself and all above it.
    Number {
        top: u8,
        most: u8,
    },
    Bug,
    /// One bit for each bug.
    Bugs,
    State,
}

const NEIGHBORS: Values = Values::Number { top: 6, most: 6 };
const GROUPS: Values = Values::Number { top: 3, most: 3 };
const MOVES: Values = Values::Number { top: 8, most: 66 };
const PIECES: Values = Values::Number { top: 8, most: 14 };
const DISTANCE: Values = Values::Number {
    top: 5,
    most: MOST_DISTANCE,
};

type Words<T> = &'static [(&'static str, T, Values)];

const ANCHORS: [(&str, Anchor); 4] = [
    ("own_queen_distance", Anchor::OwnQueen),
    ("enemy_queen_distance", Anchor::EnemyQueen),
    ("own_pillbug_distance", Anchor::OwnPillbug),
    ("enemy_pillbug_distance", Anchor::EnemyPillbug),
];

const OF_PIECE: Words<OfPiece> = &[
    ("bug", OfPiece::Bug, Values::Bug),
    ("state", OfPiece::State, Values::State),
    ("in_play", OfPiece::InPlay, Values::Flag),
    ("locked", OfPiece::Locked, Values::Flag),
    ("covered", OfPiece::Covered, Values::Flag),
    ("climbing", OfPiece::Climbing, Values::Flag),
    ("moved_last", OfPiece::MovedLast, Values::Flag),
    ("pinning", OfPiece::Pinning, Values::Flag),
    ("throwable", OfPiece::Throwable, Values::Flag),
    ("moves", OfPiece::Moves, MOVES),
    ("noisy_moves", OfPiece::NoisyMoves, NEIGHBORS),
    ("quiet_moves", OfPiece::QuietMoves, MOVES),
    ("neighbors", OfPiece::Neighbors, NEIGHBORS),
    ("friendly_neighbors", OfPiece::FriendlyNeighbors, NEIGHBORS),
    ("enemy_neighbors", OfPiece::EnemyNeighbors, NEIGHBORS),
    ("neighbor_groups", OfPiece::NeighborGroups, GROUPS),
    ("bug_below", OfPiece::BugBelow, Values::Bug),
    ("on_enemy", OfPiece::OnEnemy, Values::Flag),
];

const OF_CELL: Words<OfCell> = &[
    ("neighbors", OfCell::Neighbors, NEIGHBORS),
    ("friendly_neighbors", OfCell::FriendlyNeighbors, NEIGHBORS),
    ("enemy_neighbors", OfCell::EnemyNeighbors, NEIGHBORS),
    ("neighbor_groups", OfCell::NeighborGroups, GROUPS),
    ("can_place", OfCell::CanPlace, Values::Flag),
    ("enemy_can_place", OfCell::EnemyCanPlace, Values::Flag),
    ("open", OfCell::Open, Values::Flag),
];

const OF_PLAYER: Words<OfPlayer> = &[
    ("to_move", OfPlayer::ToMove, Values::Flag),
    ("in_hand", OfPlayer::InHand, Values::Bugs),
    ("pieces_in_hand", OfPlayer::PiecesInHand, PIECES),
    ("spots", OfPlayer::Spots, MOVES),
    ("mobile_pieces", OfPlayer::MobilePieces, PIECES),
    ("attackers", OfPlayer::Attackers, PIECES),
    (
        "holes",
        OfPlayer::Holes,
        Values::Number { top: 2, most: 14 },
    ),
];

pub const OF_PLAYER_IN_WORDS: &str = "to_move, in_hand, pieces_in_hand, spots, mobile_pieces, \
    attackers, holes, and queen_ before any attribute of a piece, each also with enemy_ before it";

#[derive(Clone, Copy)]
pub struct Word {
    pub attribute: Attribute,
    pub values: Values,
}

fn with_distances<T: Copy>(
    words: Words<T>,
    distance: fn(Anchor) -> T,
) -> impl Iterator<Item = (&'static str, T, Values)> {
    let distances = ANCHORS.map(|(name, anchor)| (name, distance(anchor), DISTANCE));
    words.iter().copied().chain(distances)
}

fn find<T>(
    mut words: impl Iterator<Item = (&'static str, T, Values)>,
    name: &str,
    attribute: impl Fn(T) -> Attribute,
) -> Option<Word> {
    let (_, found, values) = words.find(|word| word.0 == name)?;
    Some(Word {
        attribute: attribute(found),
        values,
    })
}

pub fn of_piece(name: &str) -> Option<Word> {
    find(
        with_distances(OF_PIECE, OfPiece::Distance),
        name,
        Attribute::Piece,
    )
}

pub fn of_cell(name: &str) -> Option<Word> {
    find(
        with_distances(OF_CELL, OfCell::Distance),
        name,
        Attribute::Cell,
    )
}

pub fn of_player(name: &str) -> Option<Word> {
    let (name, whose): (_, fn(OfPlayer) -> Attribute) = match name.strip_prefix("enemy_") {
        Some(name) => (name, Attribute::Enemy),
        None => (name, Attribute::Player),
    };
    match name.strip_prefix("queen_") {
        Some(name) => find(
            with_distances(OF_PIECE, OfPiece::Distance),
            name,
            |attribute| whose(OfPlayer::Queen(attribute)),
        ),
        None => find(OF_PLAYER.iter().copied(), name, whose),
    }
}

pub fn of_piece_in_words() -> String {
    with_distances(OF_PIECE, OfPiece::Distance)
        .map(|word| word.0)
        .collect::<Vec<_>>()
        .join(", ")
}

pub fn of_cell_in_words() -> String {
    with_distances(OF_CELL, OfCell::Distance)
        .map(|word| word.0)
        .collect::<Vec<_>>()
        .join(", ")
}

impl Values {
    /// The highest value that is not [`ABSENT`].
    pub fn most(self) -> u8 {
        match self {
            Values::Flag => 1,
            Values::Number { most, .. } => most,
            Values::Bug => Bug::ALL.len() as u8 - 1,
            Values::Bugs => u8::MAX,
            Values::State => STATES.len() as u8 - 1,
        }
    }

    /// The value of the last entry of a table.
    pub fn top(self) -> u8 {
        match self {
            Values::Number { top, .. } => top,
            other => other.most(),
        }
    }

    /// The bytes that match a condition's right side.
    pub fn matching(self, written: &Json) -> Result<Allowed, String> {
        let kind = match self {
            Values::Flag => Kind::Flag,
            Values::Number { .. } => Kind::Number,
            Values::Bug | Values::Bugs => Kind::Names(|name| match name.parse::<Bug>() {
                Ok(bug) => Ok(bug.name().to_owned()),
                Err(error) => Err(error.to_string()),
            }),
            Values::State => Kind::Names(|name| {
                if STATES.contains(&name) {
                    Ok(name.to_owned())
                } else {
                    Err(format!("{name:?} is not one of {}", STATES.join(", ")))
                }
            }),
        };
        let pattern = Pattern::parse(&kind, written)?;
        let mut matching = [false; 256];
        for byte in 0..=self.most() {
            matching[usize::from(byte)] = pattern.matches(&self.value(byte));
        }
        // Bytes that never occur go with their neighbour, so that they cost no further range.
        let most = usize::from(self.most());
        let of_most = matching[most];
        matching[most..usize::from(ABSENT).max(most)].fill(of_most);
        Ok(matching)
    }

    fn value(self, byte: u8) -> Value {
        match self {
            Values::Flag | Values::Number { .. } => Value::Number(byte.into()),
            Values::Bug | Values::State => Value::Names(vec![self.label("", byte)]),
            Values::Bugs => {
                let bugs = Bug::ALL
                    .into_iter()
                    .filter(|bug| byte >> bug.index() & 1 == 1);
                Value::Names(bugs.map(|bug| bug.name().to_owned()).collect())
            }
        }
    }

    /// What an entry of a table by the attribute `name` adds to its feature's name.
    pub fn label(self, name: &str, byte: u8) -> String {
        match self {
            Values::Flag if byte == 0 => format!("not_{name}"),
            Values::Flag => name.to_owned(),
            Values::Number { top, most } if byte == top && top < most => format!("{byte}+"),
            Values::Number { .. } | Values::Bugs => byte.to_string(),
            Values::Bug => Bug::ALL[usize::from(byte)].name().to_owned(),
            Values::State => STATES[usize::from(byte)].to_owned(),
        }
    }
}
