//! The run file's tables.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{PlayerSource, SearchConfig};

/// Ways to finish besides `generations`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct StopConfig {
    /// Finish once this many games have been played.
    #[schema(minimum = 1, maximum = 1_000_000_000_000u64)]
    pub games: Option<u64>,
    /// Finish within this long, the last fit and the final proof included. Pauses do not count.
    #[schema(minimum = 0.001, maximum = 1_000_000)]
    pub minutes: Option<f64>,
    /// Finish when a challenge fails this many generations after the last new champion.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub plateau: Option<u32>,
    /// Finish once the last doubling of the run's work has surely gained less than this many Elo.
    #[schema(minimum = 5, maximum = 1000)]
    pub gain: Option<f64>,
}

/// The network of a run whose `features` are `network`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkConfig {
    /// The units of its hidden layer: 16, 32, 64 or 128. A larger start keeps its size.
    pub units: usize,
}

/// The fits to the run's own games. Each enters the population and challenges the champion.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FitConfig {
    /// Generations from one fit to the next, though fewer at first; 0 for no fits.
    #[schema(maximum = 1_000_000)]
    pub every: u32,
    /// The most games that a fit reads, the newest first.
    #[schema(minimum = 100, maximum = 500_000)]
    pub games: u32,
    /// 1 fits each position to its game's result; less, partly to the positions that followed.
    #[schema(minimum = 0, maximum = 1)]
    pub lambda: f64,
}

/// The games that rank each generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TournamentConfig {
    pub format: TournamentFormat,
    /// Game pairs for each individual; in a round robin, for each two players.
    #[schema(minimum = 1, maximum = 10_000)]
    pub pairs: u32,
    /// The part of the population that meets an anchor (`hand` or a champion) in each
    /// sampled round, while the rest meet each other.
    #[schema(minimum = 0, maximum = 1)]
    pub anchor_share: f64,
    /// How many champions join `hand` as anchors: the newest two, then older ones at random.
    #[schema(maximum = 20)]
    pub hall_of_fame: u32,
    /// Game pairs between each two anchors. They add up over the generations, and tie the
    /// ratings to `hand` when the population has left it far behind.
    #[schema(minimum = 1, maximum = 1000)]
    pub ladder_pairs: u32,
    /// A tournament game is a draw at this many plies, or at `max_plies` if that is less.
    /// Shallow searches shuffle for long, and short games tell more for their time.
    #[schema(minimum = 20, maximum = 2000)]
    pub max_plies: u32,
    /// Whether all pairs of a round have the same opening.
    pub shared_openings: bool,
}

/// `sampled` draws new opponents for each round; in `round_robin` everyone meets everyone. In
/// `twins` most individuals meet their twin, from which `spsa` learns the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TournamentFormat {
    Sampled,
    RoundRobin,
    Twins,
}

/// The sequential test that a new champion has to pass against the reigning one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ChallengeConfig {
    /// Generations from one challenge to the next. The last generation always has one.
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub every: u32,
    /// The most game pairs of a challenge. If they do not settle it, the likelier side wins.
    #[schema(minimum = 1, maximum = 100_000)]
    pub pairs: u32,
    /// The two Elo leads that the test tells apart: not worth a new champion, and worth one.
    #[schema(value_type = Vec<f64>, min_items = 2, max_items = 2)]
    pub sprt: [f64; 2],
    pub search: SearchConfig,
}

/// The fresh games from which a champion's published Elo comes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProofConfig {
    /// The fixed opponents that each champion is measured against.
    pub yardsticks: Vec<PlayerSource>,
    /// Game pairs for each new champion against each yardstick, and against each of the two
    /// earlier champions that place it on the ladder.
    #[schema(maximum = 100_000)]
    pub pairs: u32,
    /// Game pairs for the last champion against each yardstick.
    #[schema(maximum = 100_000)]
    pub final_pairs: u32,
    pub search: SearchConfig,
}
