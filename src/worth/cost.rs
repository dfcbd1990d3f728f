//! How much longer one set of weights takes to score a position than another does.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::arena::thread_time;
use crate::eval::{Evaluator, Weights};
use crate::fit::TrainingGame;
use crate::hive::{Board, GameType, Move};

const POSITIONS: usize = 64;
/// The two take turns, and the fastest round of each counts, so that other load drops out.
const ROUNDS: usize = 15;

/// Positions from all stages of some games, with their moves.
pub struct Stopwatch {
    game_type: GameType,
    positions: Vec<(Board, Vec<Move>)>,
}

impl Stopwatch {
    /// The games' moves must be legal.
    pub fn new(games: &[TrainingGame], game_type: GameType) -> Self {
        let position = |(number, game): (usize, &TrainingGame)| {
            let mut board = Board::new(game_type);
            let plies = game.moves.len() * number / POSITIONS;
            game.moves[..plies]
                .iter()
                .for_each(|&next| board.play_unchecked(next));
            let moves = board.legal_moves().to_vec();
            (board, moves)
        };
        Self {
            game_type,
            positions: games
                .iter()
                .take(POSITIONS)
                .enumerate()
                .map(position)
                .collect(),
        }
    }

    /// The percent more CPU time that making, scoring and undoing a move takes `with` than `without`.
    pub fn extra_percent(&mut self, with: &Weights, without: &Weights) -> f64 {
        let evaluators = [with, without].map(|weights| Evaluator::new(weights, self.game_type));
        let mut fastest = [Duration::MAX; 2];
        for _ in 0..ROUNDS {
            for (evaluator, fastest) in evaluators.iter().zip(&mut fastest) {
                *fastest = self.time(evaluator).min(*fastest);
            }
        }
        100.0 * (fastest[0].div_duration_f64(fastest[1]) - 1.0)
    }

    fn time(&mut self, evaluator: &Evaluator) -> Duration {
        let (began, before) = (Instant::now(), thread_time());
        for (board, moves) in &mut self.positions {
            for &next in moves.iter() {
                board.play_unchecked(next);
                black_box(evaluator.evaluate(board));
                board.undo();
            }
        }
        // On Windows, a tick of CPU time is longer than a round.
        if cfg!(windows) {
            return began.elapsed();
        }
        thread_time().saturating_sub(before)
    }
}
