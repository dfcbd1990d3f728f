//! What a feature is, and the sets that a player chooses between.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::table;
use crate::hive::{Bug, Color, GameType, Metric};

/// A number measured of a position, which one weight multiplies.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct Feature {
    /// The key in weights files, such as `QueenBee.EnemyNeighborWeight`.
    pub name: String,
    pub meaning: String,
    /// The bug that it measures; none for a feature of a player as a whole.
    pub bug: Option<Bug>,
    /// The last part of the name.
    pub metric: &'static str,
    /// The typical size of its weight, beside the 100 that `hand` gives a queen's neighbour.
    pub scale: f64,
    /// Its weight in the built-in player `hand`.
    pub(super) hand: f64,
    pub(super) owner: Owner,
    /// The metrics that it adds up.
    pub(super) sums: &'static [Metric],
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

impl Feature {
    pub fn applies_to(&self, game_type: GameType) -> bool {
        self.bug.is_none_or(|bug| game_type.has(bug))
    }

    /// The tallies that make up the feature's value, each with its sign.
    pub(super) fn parts(&self, turn: Color) -> impl Iterator<Item = (Color, Bug, Metric, i32)> {
        let sign = move |color| match self.owner {
            Owner::Both => Some(if color == Color::White { 1 } else { -1 }),
            Owner::Player => (color == turn).then_some(1),
            Owner::Opponent => (color != turn).then_some(1),
        };
        let bugs = match &self.bug {
            Some(bug) => std::slice::from_ref(bug),
            None if self.sums[0].is_of_player() => &Bug::ALL[..1],
            None => &Bug::ALL,
        };
        let colors = Color::ALL
            .into_iter()
            .filter_map(move |color| Some((color, sign(color)?)));
        colors.flat_map(move |(color, sign)| {
            bugs.iter().flat_map(move |&bug| {
                self.sums
                    .iter()
                    .map(move |&metric| (color, bug, metric, sign))
            })
        })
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

/// A selection of features. `docs/features.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[non_exhaustive]
pub enum FeatureSet {
    /// Totals and per-bug counts, weighted apart for the player to move and the opponent.
    Classic,
    /// Seven metrics for each bug, scored exactly as Mzinga 0.16 does.
    Mzinga,
    /// The `mzinga` features and more, about the queens' safety and about pins.
    Rich,
    /// The `rich` features with a neural network beside them. [`super::Weights`] are always
    /// linear, so those that are asked for in this set are in the `rich` one.
    Network,
}

/// Text that names no feature set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a feature set; the sets are {names}", names = FeatureSet::TUNABLE.map(FeatureSet::name).join(", "))]
pub struct ParseFeatureSetError(String);

impl FeatureSet {
    /// The linear sets.
    pub const ALL: [FeatureSet; 3] = [FeatureSet::Classic, FeatureSet::Mzinga, FeatureSet::Rich];

    /// Every set, the weakest first.
    pub(crate) const TUNABLE: [FeatureSet; 4] = [
        FeatureSet::Classic,
        FeatureSet::Mzinga,
        FeatureSet::Rich,
        FeatureSet::Network,
    ];

    /// The set of a model's linear weights.
    pub(crate) fn linear(self) -> FeatureSet {
        match self {
            FeatureSet::Network => FeatureSet::Rich,
            linear => linear,
        }
    }

    fn name(self) -> &'static str {
        match self {
            FeatureSet::Classic => "classic",
            FeatureSet::Mzinga => "mzinga",
            FeatureSet::Rich => "rich",
            FeatureSet::Network => "network",
        }
    }

    /// The features of all game types. A [`super::Weights`] has one weight for each.
    pub fn features(self) -> &'static [Feature] {
        table::features(self)
    }

    /// The place in [`FeatureSet::features`] of a name in any letter case.
    pub fn find(self, name: &str) -> Option<usize> {
        self.features()
            .iter()
            .position(|feature| feature.name.eq_ignore_ascii_case(name))
    }

    /// The features that apply to `game_type`.
    pub(crate) fn features_of(self, game_type: GameType) -> impl Iterator<Item = &'static Feature> {
        (self.features().iter()).filter(move |feature| feature.applies_to(game_type))
    }
}

impl fmt::Display for FeatureSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for FeatureSet {
    type Err = ParseFeatureSetError;

    fn from_str(text: &str) -> Result<FeatureSet, ParseFeatureSetError> {
        let found = FeatureSet::TUNABLE
            .into_iter()
            .find(|set| set.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| ParseFeatureSetError(text.chars().take(40).collect()))
    }
}

impl From<FeatureSet> for String {
    fn from(set: FeatureSet) -> String {
        set.to_string()
    }
}

impl TryFrom<String> for FeatureSet {
    type Error = ParseFeatureSetError;

    fn try_from(text: String) -> Result<FeatureSet, ParseFeatureSetError> {
        text.parse()
    }
}
