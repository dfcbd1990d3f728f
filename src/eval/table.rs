//! The feature table: every feature is declared here, once.
//!
//! Stored weights are lists in the order of their set, so a released set only
//! ever grows at its end, and a released feature never changes its meaning.

use std::sync::LazyLock;

use super::feature::{Feature, FeatureSet, Owner};
use crate::hive::{Bug, Metric};

/// A quantity that a set measures for one bug or for all of a player's pieces.
struct Row {
    metric: &'static str,
    sums: &'static [Metric],
    /// `{}` stands for the pieces measured.
    meaning: &'static str,
    /// The typical size of the weight, for the queen and for the other bugs.
    scale: [f64; 2],
}

const fn row(
    metric: &'static str,
    sums: &'static [Metric],
    meaning: &'static str,
    scale: [f64; 2],
) -> Row {
    Row {
        metric,
        sums,
        meaning,
        scale,
    }
}

const IN_PLAY: Row = row(
    "InPlayWeight",
    &[Metric::InPlay],
    "{} on the board",
    [30.0, 30.0],
);
const IN_HAND: Row = row(
    "InHandWeight",
    &[Metric::InHand],
    "{} still in hand",
    [30.0, 30.0],
);
const PINNED: Row = row(
    "IsPinnedWeight",
    &[Metric::Pinned],
    "{} with no move, on the board or in hand",
    [50.0, 20.0],
);
const COVERED: Row = row(
    "IsCoveredWeight",
    &[Metric::Covered],
    "{} under another piece",
    [80.0, 40.0],
);
const NOISY: Row = row(
    "NoisyMoveWeight",
    &[Metric::NoisyMoves],
    "moves that bring {} beside the enemy queen",
    [15.0, 15.0],
);
const QUIET: Row = row(
    "QuietMoveWeight",
    &[Metric::QuietMoves],
    "other moves and placements of {}",
    [10.0, 2.0],
);
const MOVES: Row = row(
    "ValidMoveWeight",
    &[Metric::NoisyMoves, Metric::QuietMoves],
    "moves and placements of {}",
    [10.0, 2.0],
);
const FRIENDS: Row = row(
    "FriendlyNeighborWeight",
    &[Metric::FriendlyNeighbors],
    "pieces of the same colour beside {}",
    [30.0, 10.0],
);
const ENEMIES: Row = row(
    "EnemyNeighborWeight",
    &[Metric::EnemyNeighbors],
    "pieces of the other colour beside {}",
    [30.0, 10.0],
);
const NEIGHBORS: Row = row(
    "NeighborWeight",
    &[Metric::FriendlyNeighbors, Metric::EnemyNeighbors],
    "pieces beside {}",
    [30.0, 10.0],
);

pub fn features(set: FeatureSet) -> &'static [Feature] {
    static CLASSIC: LazyLock<Vec<Feature>> = LazyLock::new(classic);
    static MZINGA: LazyLock<Vec<Feature>> = LazyLock::new(mzinga);
    match set {
        FeatureSet::Classic => &CLASSIC,
        FeatureSet::Mzinga => &MZINGA,
    }
}

fn classic() -> Vec<Feature> {
    let mut features = Vec::new();
    for owner in [Owner::Player, Owner::Opponent] {
        features.extend([MOVES, IN_PLAY, IN_HAND, PINNED].map(|row| row.feature(owner, None)));
        for bug in Bug::ALL {
            features.extend(
                [MOVES, NEIGHBORS, PINNED, IN_PLAY].map(|row| row.feature(owner, Some(bug))),
            );
        }
    }
    features
}

fn mzinga() -> Vec<Feature> {
    let of_bug = |bug| {
        [IN_PLAY, PINNED, COVERED, NOISY, QUIET, FRIENDS, ENEMIES]
            .map(|row| row.feature(Owner::Both, Some(bug)))
    };
    Bug::ALL.into_iter().flat_map(of_bug).collect()
}

impl Row {
    fn feature(&self, owner: Owner, bug: Option<Bug>) -> Feature {
        let (prefix, whose) = match owner {
            Owner::Both => (None, ""),
            Owner::Player => (Some("Player"), "the moving player's "),
            Owner::Opponent => (Some("Opponent"), "the opponent's "),
        };
        let name = [prefix, bug.map(Bug::name), Some(self.metric)];
        let pieces = bug.map_or("pieces".to_owned(), |bug| format!("{bug} pieces"));
        Feature {
            name: name.into_iter().flatten().collect::<Vec<_>>().join("."),
            meaning: self.meaning.replace("{}", &format!("{whose}{pieces}")),
            bug,
            metric: self.metric,
            scale: self.scale[usize::from(bug != Some(Bug::QueenBee))],
            hand: self.hand(owner, bug),
            owner,
            sums: self.sums,
        }
    }

    /// `hand` is the zero of every Elo figure, so it never changes: −100 for each
    /// neighbour of one's own queen and +1 for each move, mirrored for the opponent.
    fn hand(&self, owner: Owner, bug: Option<Bug>) -> f64 {
        let weight = match self.sums[0] {
            Metric::FriendlyNeighbors | Metric::EnemyNeighbors if bug == Some(Bug::QueenBee) => {
                -100.0
            }
            Metric::NoisyMoves | Metric::QuietMoves if owner == Owner::Both || bug.is_none() => 1.0,
            _ => return 0.0,
        };
        if owner == Owner::Opponent {
            -weight
        } else {
            weight
        }
    }
}
