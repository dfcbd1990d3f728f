//! Where the builder's candidates come from.

use std::ops::RangeInclusive;

use rand::RngExt;

use super::{Rules, Value};
use crate::eval::Evaluator;
use crate::hive::{Board, GameType, Move};
use crate::search::{Limits, Searcher};
use crate::seed::Stream;

/// The longest candidate that rules on `plies` can ask for.
const LONGEST: u32 = 60;

pub enum Candidates {
    Random,
    /// Random play for the first half of the plies, then this player at depth 2.
    SelfPlay(Box<Evaluator>),
    /// Whole games, each of which gives one candidate.
    Games {
        /// For the report, such as "game records".
        origin: String,
        games: Vec<(GameType, Vec<Move>)>,
    },
}

impl Candidates {
    /// How many there are, if they are not made on demand.
    pub(super) fn count(&self) -> Option<usize> {
        match self {
            Candidates::Games { games, .. } => Some(games.len()),
            _ => None,
        }
    }

    /// The lengths to draw from: the usual ones that `rules` allow, or else the
    /// allowed ones nearest to those.
    pub(super) fn lengths(&self, rules: &Rules) -> Vec<u32> {
        let usual: RangeInclusive<u32> = match self {
            Candidates::Random => 4..=8,
            Candidates::SelfPlay(_) => 8..=12,
            // A stored game has to get past the opening that it was given.
            Candidates::Games { .. } => 10..=14,
        };
        let distance = |plies: u32| plies.abs_diff(plies.clamp(*usual.start(), *usual.end()));
        let mut allowed: Vec<u32> = (1..=LONGEST)
            .filter(|&plies| rules.allow("plies", &Value::Number(plies as i32)))
            .collect();
        match allowed.iter().map(|&plies| distance(plies)).min() {
            // The rules stage will drop them all, and name the rule.
            None => return usual.collect(),
            Some(0) => allowed.retain(|plies| usual.contains(plies)),
            Some(nearest) => allowed.retain(|&plies| distance(plies) <= nearest + 2),
        }
        allowed
    }

    pub(super) fn describe(&self, lengths: &[u32]) -> String {
        let origin = match self {
            Candidates::Random => "random play",
            Candidates::SelfPlay(_) => "self-play",
            Candidates::Games { origin, .. } => origin,
        };
        match lengths {
            [shortest, .., longest] => format!("{origin}, {shortest} to {longest} plies"),
            [plies] => format!("{origin}, {plies} plies"),
            [] => origin.to_owned(),
        }
    }

    /// The candidate at `index`. It is shorter than `plies` if its game was, and
    /// of another game type if it cannot be played in this one.
    pub(super) fn get(
        &self,
        index: usize,
        game_type: GameType,
        plies: u32,
        random: &mut Stream,
        searcher: &mut Searcher,
    ) -> Board {
        let mut board = Board::new(game_type);
        match self {
            Candidates::Random => play_randomly(&mut board, plies, random),
            Candidates::SelfPlay(player) => {
                play_randomly(&mut board, plies.div_ceil(2), random);
                let limits = Limits::depth(2, 0);
                while board.ply() < plies
                    && let Some(found) = searcher.search(&mut board, player, limits, &mut || false)
                {
                    board.play_unchecked(found.best);
                }
            }
            Candidates::Games { games, .. } => {
                let (own_type, moves) = &games[index];
                let cut = |game_type| {
                    Board::from_recorded_moves(
                        game_type,
                        moves.iter().copied().take(plies as usize),
                    )
                };
                board = cut(game_type).or_else(|_| cut(*own_type)).unwrap_or(board);
            }
        }
        board
    }
}

/// Plays uniformly random moves, and stops early if a queen is surrounded.
pub(super) fn play_randomly(board: &mut Board, plies: u32, random: &mut Stream) {
    for _ in 0..plies {
        let mut moves = board.legal_moves().to_vec();
        if moves.is_empty() {
            return;
        }
        // Picked by rank, so that the generator's order of moves is free to change.
        let rank = random.random_range(0..moves.len() as u32);
        board.play_unchecked(*moves.select_nth_unstable(rank as usize).1);
    }
}
