//! What is measured of an opening, for rules to ask about.

use super::condition::{Feature, Kind, Value};
use super::rules::Subject;
use crate::hive::{Board, Bug, Color, Hex, Placed};

/// An opening, ready to have its features read.
#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    plies: u32,
    first_bugs: [Option<Bug>; 2],
    layout: Vec<Placed>,
    mobility: usize,
    tags: Vec<String>,
    /// It takes a search, so it is filled in only where it is wanted.
    pub balance: Option<i32>,
}

impl Measured {
    pub fn of(board: &Board, tags: &[String]) -> Measured {
        let first_bug = |ply| Some(board.moves().nth(ply)?.piece()?.bug());
        Measured {
            plies: board.ply(),
            first_bugs: [0, 1].map(first_bug),
            layout: board.layout(),
            mobility: board.legal_moves().len(),
            tags: tags.to_vec(),
            balance: None,
        }
    }

    /// How many cells are taken around the more crowded queen.
    pub fn most_queen_neighbors(&self) -> usize {
        let queens = Color::ALL.into_iter().filter_map(|color| self.queen(color));
        let crowd = |queen: Hex| {
            self.ground()
                .filter(|&hex| queen.distance(hex) == 1)
                .count()
        };
        queens.map(crowd).max().unwrap_or(0)
    }

    pub fn queen_distance(&self) -> Option<u32> {
        Some(
            self.queen(Color::White)?
                .distance(self.queen(Color::Black)?),
        )
    }

    fn queen(&self, color: Color) -> Option<Hex> {
        let queen = self
            .side(color)
            .find(|placed| placed.piece.bug() == Bug::QueenBee);
        queen.map(|placed| placed.hex)
    }

    fn side(&self, color: Color) -> impl Iterator<Item = &Placed> {
        let pieces = self.layout.iter();
        pieces.filter(move |placed| placed.piece.color() == color)
    }

    fn ground(&self) -> impl Iterator<Item = Hex> {
        let ground = self.layout.iter().filter(|placed| placed.level == 0);
        ground.map(|placed| placed.hex)
    }

    /// The evaluator's "pinned" depends on which piece moved last. This does not.
    pub fn pinned(&self) -> usize {
        let holds_the_hive_together = |&lifted: &Hex| {
            let mut unreached: Vec<Hex> = self.ground().filter(|&hex| hex != lifted).collect();
            let mut frontier: Vec<_> = unreached.pop().into_iter().collect();
            while let Some(from) = frontier.pop() {
                frontier.extend(unreached.extract_if(.., |hex| from.distance(*hex) == 1));
            }
            !unreached.is_empty()
        };
        self.ground().filter(holds_the_hive_together).count()
    }
}

/// A tag as it is compared: trimmed and in lower case.
pub fn tag(written: &str) -> Result<String, String> {
    let tag = written.trim().to_lowercase();
    if tag.is_empty() || tag.contains(" and ") || tag.contains(char::is_control) {
        return Err(format!(
            "{written:?} cannot be a tag: write one line of text without the word \"and\""
        ));
    }
    Ok(tag)
}

pub(super) fn bug_names(bugs: impl IntoIterator<Item = Bug>) -> Value {
    let mut names: Vec<_> = bugs.into_iter().map(|bug| bug.name().to_owned()).collect();
    names.sort_unstable();
    names.dedup();
    Value::Names(names)
}

fn bugs_of<'a>(pieces: impl IntoIterator<Item = &'a Placed>) -> Value {
    bug_names(pieces.into_iter().map(|placed| placed.piece.bug()))
}

fn number(value: Option<impl TryInto<i32>>) -> Value {
    let value = value.and_then(|value| value.try_into().ok());
    value.map_or(Value::Absent, Value::Number)
}

const fn numeric(name: &'static str, value: fn(&Measured) -> Value) -> Feature<Measured> {
    let kind = Kind::Number;
    Feature { name, kind, value }
}

const fn bugs(name: &'static str, value: fn(&Measured) -> Value) -> Feature<Measured> {
    let kind = Kind::Names(|name| match name.parse::<Bug>() {
        Ok(bug) => Ok(bug.name().to_owned()),
        Err(_) => Err(format!(
            "{name:?} is not a bug; the bugs are {}",
            Bug::ALL.map(Bug::name).join(", ")
        )),
    });
    Feature { name, kind, value }
}

impl Subject for Measured {
    const FEATURES: &'static [Feature<Self>] = &[
        numeric("plies", |opening| number(Some(opening.plies))),
        bugs("white_first", |opening| bug_names(opening.first_bugs[0])),
        bugs("black_first", |opening| bug_names(opening.first_bugs[1])),
        bugs("bugs_in_play", |opening| bugs_of(&opening.layout)),
        bugs("white_bugs", |opening| bugs_of(opening.side(Color::White))),
        bugs("black_bugs", |opening| bugs_of(opening.side(Color::Black))),
        numeric("pieces", |opening| number(Some(opening.layout.len()))),
        numeric("queen_distance", |opening| number(opening.queen_distance())),
        numeric("queen_neighbors", |opening| {
            number(Some(opening.most_queen_neighbors()))
        }),
        numeric("pinned", |opening| number(Some(opening.pinned()))),
        numeric("mobility", |opening| number(Some(opening.mobility))),
        numeric("balance", |opening| number(opening.balance)),
        Feature {
            name: "tags",
            kind: Kind::Names(tag),
            value: |opening| Value::Names(opening.tags.clone()),
        },
    ];
}
