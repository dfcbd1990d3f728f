//! The positions of some games, reduced to their features.

use crate::eval::{FeatureSet, Meter};
use crate::hive::{Board, Color, GameType, Outcome};

/// Only the last so many positions of a game count, so that a long shuffle weighs no more.
const MOST_POSITIONS: usize = 200;

pub struct Sample {
    pub(super) set: FeatureSet,
    pub(super) game_type: GameType,
    meter: Meter,
    games: Vec<Game>,
}

pub(super) struct Game {
    /// White's score: 0, 0.5 or 1.
    pub result: f64,
    /// For each position, its phase: the number of pieces in hand.
    phases: Vec<u8>,
    /// For each position, a byte for each feature. Only a lead of more than 127 ant
    /// moves is too large for one.
    values: Vec<i8>,
}

impl Game {
    /// The phase and the features of each position, the last first.
    pub fn positions(&self) -> impl Iterator<Item = (usize, &[i8])> {
        let width = self.values.len() / self.phases.len();
        let phases = self.phases.iter().map(|&phase| usize::from(phase));
        phases.zip(self.values.chunks_exact(width))
    }
}

impl Sample {
    pub fn new(set: FeatureSet, game_type: GameType) -> Sample {
        Sample {
            set,
            game_type,
            meter: Meter::new(set, game_type),
            games: Vec::new(),
        }
    }

    /// Adds the positions of a game of the sample's type, from the end of its opening on.
    pub fn add(&mut self, mut board: Board, opening_plies: u32, outcome: Outcome) {
        let plies = (board.ply().saturating_sub(opening_plies.max(1)) as usize).min(MOST_POSITIONS);
        let mut game = Game {
            result: (outcome.winner()).map_or(0.5, |winner| f64::from(winner == Color::White)),
            phases: Vec::with_capacity(plies),
            values: Vec::with_capacity(plies * self.features()),
        };
        for _ in 0..plies {
            board.undo();
            game.phases.push(board.pieces_in_hand() as u8);
            let values = self.meter.values(&board).into_iter();
            (game.values).extend(values.map(|value| value.clamp(-127, 127) as i8));
        }
        if plies > 0 {
            self.games.push(game);
        }
    }

    /// The numbers of games and of positions.
    pub fn size(&self) -> (usize, usize) {
        let positions = self.games.iter().map(|game| game.phases.len());
        (self.games.len(), positions.sum())
    }

    pub(super) fn games(&self) -> impl Iterator<Item = &Game> {
        self.games.iter()
    }

    pub(super) fn features(&self) -> usize {
        self.set.features_of(self.game_type).count()
    }

    /// For each phase, the share of a weight that is its start value.
    pub(super) fn start_shares(&self) -> Vec<f64> {
        let pieces = self.game_type.pieces().count();
        Vec::from_iter((0..=pieces).map(|in_hand| in_hand as f64 / pieces as f64))
    }
}
