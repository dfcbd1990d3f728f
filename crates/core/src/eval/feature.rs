//! What a feature is.

use super::Weight;
use crate::hive::{Bug, Color, GameType, Metric, Tallies};

/// A number measured of a position, which one weight multiplies.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feature {
    /// The key in weights files, such as `QueenBee.EnemyNeighborWeight`.
    pub name: String,
    pub meaning: String,
    /// The bug that it measures; none for a feature of a player as a whole.
    pub bug: Option<Bug>,
    /// The name without its bug, and without `Player` or `Opponent`.
    pub metric: String,
    /// The typical size of its weight, beside the 100 that `hand` gives a queen's neighbour.
    pub scale: f64,
    /// What it shares with the same quantity for other bugs, or with the rest of its table.
    pub group: String,
    /// A second bug without which it is always 0.
    pub(super) other_bug: Option<Bug>,
    /// Its weight in the built-in player `hand`.
    pub(super) hand: Weight,
    pub(super) owner: Owner,
    pub(super) source: Source,
}

/// Whose pieces a feature measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Owner {
    /// White's value less Black's; the term counts for White.
    Both,
    /// The player to move, for whom the term counts.
    Player,
    /// The other player; the term still counts for the player to move.
    Opponent,
}

impl Owner {
    /// The name of this owner's feature.
    pub(super) fn name(self, bug: Option<Bug>, metric: &str) -> String {
        let prefix = match self {
            Owner::Both => None,
            Owner::Player => Some("Player"),
            Owner::Opponent => Some("Opponent"),
        };
        let parts = [prefix, bug.map(Bug::name), Some(metric)];
        parts.into_iter().flatten().collect::<Vec<_>>().join(".")
    }
}

/// Where a colour's count comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// The sum of these metrics.
    Tallies(&'static [Metric]),
    /// A slot that one of a feature file's queries fills, with at most `most`.
    Query {
        query: usize,
        slot: usize,
        most: u32,
    },
}

impl Feature {
    pub fn applies_to(&self, game_type: GameType) -> bool {
        let mut bugs = self.bug.into_iter().chain(self.other_bug);
        bugs.all(|bug| game_type.has(bug))
    }

    /// Whether a feature file declares it.
    pub fn is_declared(&self) -> bool {
        matches!(self.source, Source::Query { .. })
    }

    /// What White's count and Black's are multiplied by in its value.
    pub(super) fn signs(&self, turn: Color) -> [i32; 2] {
        Color::ALL.map(|color| match self.owner {
            Owner::Both if color == Color::White => 1,
            Owner::Both => -1,
            Owner::Player => i32::from(color == turn),
            Owner::Opponent => i32::from(color != turn),
        })
    }

    /// The tallies that make up a colour's count. A declared feature has none.
    pub(super) fn tallies(&self) -> impl Iterator<Item = (Bug, Metric)> {
        let sums = match self.source {
            Source::Tallies(sums) => sums,
            Source::Query { .. } => &[],
        };
        let bugs = match &self.bug {
            Some(bug) => std::slice::from_ref(bug),
            None if sums.iter().any(|metric| metric.is_of_player()) => &Bug::ALL[..1],
            None => &Bug::ALL,
        };
        let of_bug = move |&bug| sums.iter().map(move |&metric| (bug, metric));
        bugs.iter().flat_map(of_bug)
    }

    /// The tallies that make up the feature's value, each with its sign.
    pub(super) fn parts(&self, turn: Color) -> impl Iterator<Item = (Color, Bug, Metric, i32)> {
        let signs = Color::ALL.into_iter().zip(self.signs(turn));
        let counted = signs.filter(|&(_, sign)| sign != 0);
        counted.flat_map(move |(color, sign)| {
            let tallies = self.tallies();
            tallies.map(move |(bug, metric)| (color, bug, metric, sign))
        })
    }

    /// White's count and Black's, given those in the slots of its file.
    pub(super) fn counts(&self, tallies: &Tallies, slots: &[[i32; 2]]) -> [i32; 2] {
        if let Source::Query { slot, .. } = self.source {
            return slots[slot];
        }
        Color::ALL.map(|color| {
            let count =
                |(bug, metric): (Bug, Metric)| tallies.word(color, metric.word(bug))[metric.byte()];
            self.tallies().map(count).map(i32::from).sum()
        })
    }

    /// The most that a query can count towards it, for both colours together.
    pub(super) fn most_counted(&self) -> u32 {
        match self.source {
            Source::Tallies(_) => 0,
            Source::Query { most, .. } => 2 * most,
        }
    }

    /// The player for whom a positive term is good.
    pub(super) fn counts_for(&self, turn: Color) -> Color {
        if self.owner == Owner::Both {
            Color::White
        } else {
            turn
        }
    }
}
