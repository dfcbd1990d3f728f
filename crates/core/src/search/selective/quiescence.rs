//! The selective search beyond its horizon.

use super::gains::Key;
use super::{Selective, Window};
use crate::eval::Appraisal;
use crate::hive::MoveList;
use crate::search::Score;
use crate::search::line::MOST_PLIES;
use crate::search::tree::Stopped;

impl Selective<'_, '_> {
    /// The better of standing still and of each promising noisy move, `depth` plies deep.
    /// A move that may surround the enemy queen is tried at any depth.
    #[inline]
    pub(super) fn quiesce(
        &mut self,
        ply: usize,
        depth: i32,
        [alpha, beta]: Window,
        appraisal: Appraisal,
    ) -> Result<Score, Stopped> {
        if let Some(score) = self.tree.enter(ply)? {
            return Ok(score);
        }
        if appraisal.score >= beta || ply >= MOST_PLIES || depth <= 0 && !self.may_win() {
            return Ok(appraisal.score);
        }
        self.try_noisy_moves(ply, depth, [alpha, beta], appraisal)
    }

    #[inline]
    fn may_win(&self) -> bool {
        let board = &*self.tree.board;
        board.queen_neighbors(board.turn().other()) == 5
    }

    #[inline(never)]
    fn try_noisy_moves(
        &mut self,
        ply: usize,
        depth: i32,
        [alpha, beta]: Window,
        appraisal: Appraisal,
    ) -> Result<Score, Stopped> {
        let (standing, margins) = (appraisal.score, self.margins);
        let mut moves = MoveList::default();
        self.tree
            .board
            .list_noisy_moves(appraisal.attackers, &mut moves);
        self.tree.ordering.sort_noisy(ply, &mut moves);
        let may_skip = margins.quiescence_margin > 0 && !self.may_win();
        // By likeness.
        let allowances = [0, margins.quiescence_elsewhere, margins.quiescence_unknown];
        let (mut best, mut alpha) = (standing, alpha.max(standing));
        for &mv in &moves {
            let key = Key::new(self.tree.board, mv);
            let (record, likeness) = self.gains.guess(key);
            let margin = margins.quiescence_margin + allowances[likeness as usize];
            let hope = standing.plus(self.worth(i32::from(record.gain) + margin));
            if may_skip && hope <= alpha {
                best = best.max(hope);
                continue;
            }
            let after = self.play(mv, key, ply, standing);
            let reply = self.quiesce(ply + 1, depth - 1, [-beta, -alpha], after);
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
