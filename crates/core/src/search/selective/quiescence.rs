//! The selective search beyond its horizon.

use super::Selective;
use super::gains::Key;
use crate::eval::Appraisal;
use crate::hive::MoveList;
use crate::search::Score;
use crate::search::line::MOST_PLIES;
use crate::search::tree::Stopped;

impl Selective<'_, '_> {
    /// The better of standing still and of each promising noisy move, `depth` plies deep.
    /// A move that may surround the enemy queen is tried at any depth.
    pub(super) fn quiesce(
        &mut self,
        ply: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped> {
        if let Some(score) = self.tree.enter(ply)? {
            return Ok(score);
        }
        let Appraisal {
            score: standing,
            attackers,
        } = self.tree.appraisal();
        if standing >= beta || ply >= MOST_PLIES {
            return Ok(standing);
        }
        let may_win = self
            .tree
            .board
            .queen_neighbors(self.tree.board.turn().other())
            == 5;
        if depth <= 0 && !may_win {
            return Ok(standing);
        }
        let mut moves = MoveList::default();
        self.tree.board.list_noisy_moves(attackers, &mut moves);
        self.tree.ordering.sort_noisy(ply, &mut moves);
        let may_skip = self.margins.quiescence_margin > 0 && !may_win;
        let margin = self.worth(self.margins.quiescence_margin);
        let (mut best, mut alpha) = (standing, alpha.max(standing));
        for &mv in &moves {
            let key = Key::new(self.tree.board, mv);
            let hope = self.hope(standing, self.gains.guess(key), margin);
            if may_skip && hope <= alpha {
                best = best.max(hope);
                continue;
            }
            self.play(mv, key, standing);
            let reply = self.quiesce(ply + 1, depth - 1, -beta, -alpha);
            self.tree.board.undo();
            let score = -reply?;
            best = best.max(score);
            if score > alpha {
                alpha = score;
                self.tree.ordering.reward(mv, ply, 0);
                if score >= beta {
                    break;
                }
                self.tree.lines.extend(ply, mv);
            }
        }
        Ok(best)
    }
}
