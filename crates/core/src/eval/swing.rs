//! How much a move matters to an evaluator, which gives a search's margins their scale.

use rand::RngExt;

use super::{Evaluator, Score};
use crate::hive::{Board, GameType};
use crate::seed;

const PLIES: u32 = 48;
/// Few pieces can move before this ply.
const FIRST_MEASURED: u32 = 12;
/// The mover takes the best of so many random moves, so the game is not a senseless one.
const MOVES_TRIED: usize = 8;

/// The mean difference in score between two random moves, over one fixed game. It is
/// at least 1.
pub(super) fn measure(evaluator: &Evaluator, game_type: GameType) -> Score {
    let mut stream = seed::stream(0, "swing", [0, 0]);
    let mut board = Board::new(game_type);
    let (mut sum, mut count) = (0_i64, 0_i64);
    while board.ply() < PLIES && board.outcome().is_none() {
        // Sorted, so that the order of generation does not change the game.
        let mut moves = board.legal_moves();
        moves.sort_unstable();
        let tried = [(); MOVES_TRIED].map(|()| {
            let mv = moves[stream.random_range(0..moves.len() as u32) as usize];
            board.play_unchecked(mv);
            let score = evaluator.evaluate(&board);
            board.undo();
            (score, mv)
        });
        if board.ply() >= FIRST_MEASURED {
            for (one, _) in tried {
                for (other, _) in tried {
                    sum += i64::from(one.0.abs_diff(other.0));
                    count += 1;
                }
            }
        }
        let (_, best) = tried.into_iter().fold(tried[0], Ord::min);
        board.play_unchecked(best);
    }
    Score((sum / count.max(1)).max(1) as i32)
}
