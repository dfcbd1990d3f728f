//! The feature table: every feature is declared here, once.
//!
//! Stored weights are lists in the order of their set, so a released set only
//! ever grows at its end, and a released feature never changes its meaning.

use std::sync::LazyLock;

use super::Weight;
use super::feature::{Feature, Owner, Source};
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

const GUARDING: Row = row(
    "BesideOwnQueenWeight",
    &[Metric::BesideOwnQueen],
    "{} on top of a cell beside their own queen",
    [0.0, 25.0],
);
const BESIEGING: Row = row(
    "BesideEnemyQueenWeight",
    &[Metric::BesideEnemyQueen],
    "{} on top of a cell beside the enemy queen",
    [25.0, 25.0],
);
const LOCKED: Row = row(
    "IsLockedWeight",
    &[Metric::Locked],
    "uncovered {} that hold the hive together",
    [30.0, 15.0],
);
const MOVED_LAST: Row = row(
    "MovedLastWeight",
    &[Metric::MovedLast],
    "{} placed, moved or thrown by the last move",
    [20.0, 20.0],
);
const CAN_ATTACK: Row = row(
    "CanAttackWeight",
    &[Metric::CanAttack],
    "{} on the board with a noisy move",
    [15.0, 15.0],
);
const PINNING: Row = row(
    "IsPinningWeight",
    &[Metric::Pinning],
    "{} alone on a cell whose one neighbour has an enemy at its bottom",
    [15.0, 15.0],
);
const CLIMBING: Row = row(
    "IsClimbingWeight",
    &[Metric::Climbing],
    "{} on top of another piece",
    [0.0, 40.0],
);
const CLOSENESS: Row = row(
    "ClosenessWeight",
    &[Metric::Closeness],
    "5 less the distance from {} to the enemy queen, or 0 if further",
    [0.0, 10.0],
);

const THREE: Row = row(
    "ThreeNeighborsWeight",
    &[Metric::ThreeNeighbors],
    "{} with exactly three neighbours",
    [25.0, 25.0],
);
const FOUR: Row = row(
    "FourNeighborsWeight",
    &[Metric::FourNeighbors],
    "{} with exactly four neighbours",
    [40.0, 40.0],
);
const FIVE: Row = row(
    "FiveNeighborsWeight",
    &[Metric::FiveNeighbors],
    "{} with exactly five neighbours",
    [60.0, 60.0],
);
const FREE_GUARDS: Row = row(
    "FreeGuardWeight",
    &[Metric::FreeGuards],
    "friends on the ground beside {} that have a move",
    [30.0, 30.0],
);
const FREE_BESIEGERS: Row = row(
    "FreeBesiegerWeight",
    &[Metric::FreeBesiegers],
    "enemies on top of a cell beside {} that are not locked",
    [15.0, 15.0],
);
const OPEN_CELLS: Row = row(
    "OpenCellWeight",
    &[Metric::OpenCells],
    "empty cells beside {} that a piece could slide from",
    [15.0, 15.0],
);
const UNDER_ENEMY: Row = row(
    "UnderEnemyWeight",
    &[Metric::UnderEnemy],
    "{} in a stack with an enemy on top",
    [60.0, 60.0],
);
const RESCUABLE: Row = row(
    "IsRescuableWeight",
    &[Metric::Rescuable],
    "{} that their own side could throw if they were neither locked nor moved last",
    [40.0, 40.0],
);
const STUCK: Row = row(
    "StuckNeighborWeight",
    &[Metric::StuckNeighbors],
    "pieces beside {} that have no move",
    [15.0, 15.0],
);
const SIEGE: Row = row(
    "SiegeWeight",
    &[Metric::Siege],
    "the square of: neighbours of {}, less free guards, plus enemies that can attack, capped at 6",
    [3.0, 3.0],
);

const SPOTS: Row = row(
    "SpotWeight",
    &[Metric::Spots],
    "cells on which {} in hand could be placed",
    [4.0, 4.0],
);
const STRANDED: Row = row(
    "StrandedWeight",
    &[Metric::Stranded],
    "{} in hand with no cell to be placed on",
    [10.0, 10.0],
);
const FREEDOM: Row = row(
    "FreedomWeight",
    &[Metric::Freedom],
    "4 × log₂(1 + spots + moves of {} on the board), rounded down and capped at 32",
    [10.0, 10.0],
);

pub static CLASSIC: LazyLock<Vec<Feature>> = LazyLock::new(classic);
pub static MZINGA: LazyLock<Vec<Feature>> = LazyLock::new(mzinga);
pub static RICH: LazyLock<Vec<Feature>> = LazyLock::new(rich);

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

fn rich() -> Vec<Feature> {
    let mut features = mzinga();
    let mut add =
        |rows: &[Row], owner, bug| features.extend(rows.iter().map(|row| row.feature(owner, bug)));
    for bug in Bug::ALL {
        if bug != Bug::QueenBee {
            add(&[GUARDING, BESIEGING], Owner::Both, Some(bug));
        }
        add(
            &[LOCKED, MOVED_LAST, CAN_ATTACK, PINNING],
            Owner::Both,
            Some(bug),
        );
        if matches!(bug, Bug::Beetle | Bug::Mosquito) {
            add(&[CLIMBING, CLOSENESS], Owner::Both, Some(bug));
        }
    }
    let safety = [
        THREE,
        FOUR,
        FIVE,
        FREE_GUARDS,
        FREE_BESIEGERS,
        OPEN_CELLS,
        UNDER_ENEMY,
        RESCUABLE,
        STUCK,
        SIEGE,
    ];
    add(&safety, Owner::Both, Some(Bug::QueenBee));
    add(&[SPOTS, STRANDED, FREEDOM], Owner::Both, None);
    features
}

impl Row {
    fn feature(&self, owner: Owner, bug: Option<Bug>) -> Feature {
        let whose = match owner {
            Owner::Both => "",
            Owner::Player => "the moving player's ",
            Owner::Opponent => "the opponent's ",
        };
        let pieces = bug.map_or("pieces".to_owned(), |bug| format!("{bug} pieces"));
        Feature {
            name: owner.name(bug, self.metric),
            meaning: self.meaning.replace("{}", &format!("{whose}{pieces}")),
            bug,
            metric: self.metric.to_owned(),
            scale: self.scale[usize::from(bug != Some(Bug::QueenBee))],
            group: self.metric.to_owned(),
            other_bug: None,
            hand: Weight::constant(self.hand(owner, bug)),
            owner,
            source: Source::Tallies(self.sums),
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
