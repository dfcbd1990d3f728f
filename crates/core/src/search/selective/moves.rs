//! The search of one position's moves.

use arrayvec::ArrayVec;

use super::candidates::{Candidate, Candidates};
use super::gains::Key;
use super::node::Node;
use super::{Selective, reduction};
use crate::eval::Appraisal;
use crate::hive::{Move, MoveList, cpu};
use crate::search::tree::Stopped;
use crate::search::{Found, Score};

/// A shallower search is over before another thread could be kept from repeating it.
const LEAST_DEPTH_FOR_CLAIMS: i32 = 3;
const MOST_MOVES_WAITING: usize = 32;

impl Selective<'_, '_> {
    /// Tries the best move so far, if there has been a search, and then the others.
    pub(super) fn try_root_moves(
        &mut self,
        root: &mut Node,
        moves: &[Move],
        found: &mut Found,
    ) -> Result<(), Stopped> {
        let mut first = Move::PASS;
        if found.depth > 0 && found.best != Move::PASS {
            first = found.best;
            self.try_move(root, Candidate::sure(first), &mut Some(found))?;
        }
        if !root.is_refuted() {
            self.try_others(root, moves, [first; 2], Some(found))?;
        }
        Ok(())
    }

    /// Tries `hint` and the killer first: most refuted positions never have their moves listed.
    pub(super) fn try_moves(&mut self, node: &mut Node, hint: Move) -> Result<(), Stopped> {
        let guesses = [hint, self.tree.ordering.killer(node.ply)];
        for (index, &mv) in guesses.iter().enumerate() {
            if mv != Move::PASS && !guesses[..index].contains(&mv) && self.tree.board.is_legal(mv) {
                self.try_move(node, Candidate::sure(mv), &mut None)?;
                if node.is_refuted() {
                    return Ok(());
                }
            }
        }
        let mut moves = MoveList::default();
        self.tree.board.list_moves(&mut moves);
        self.try_others(node, &moves, guesses, None)
    }

    /// Tries the promising ones of `moves`. Any that another thread is searching waits until the
    /// end, when its result is likely to be in the table.
    fn try_others(
        &mut self,
        node: &mut Node,
        moves: &[Move],
        tried: [Move; 2],
        mut found: Option<&mut Found>,
    ) -> Result<(), Stopped> {
        let mut candidates = Candidates::default();
        cpu::fastest(
            #[inline(always)]
            || self.choose_candidates(node, moves, tried, &mut candidates),
        );
        let shares = self.is_shared && node.depth >= LEAST_DEPTH_FOR_CLAIMS;
        let mut waiting = ArrayVec::<Candidate, MOST_MOVES_WAITING>::new();
        while !node.is_refuted()
            && !self.has_tried_enough(node)
            && let Some(candidate) = candidates.pop()
        {
            // A move may have raised alpha since the candidates were chosen.
            let is_futile = |hope| i32::from(hope) <= self.lead(node.alpha, node.standing);
            if node.tried > 0 && !node.score.is_loss() && candidate.hope.is_some_and(is_futile) {
                continue;
            }
            let mut _claim = None;
            if shares && node.tried > 0 {
                _claim = self.tree.table.claim(self.tree.board.hash(), candidate.mv);
                if _claim.is_none() && waiting.try_push(candidate).is_ok() {
                    continue;
                }
            }
            self.try_move(node, candidate, &mut found)?;
        }
        for candidate in waiting {
            if !node.is_refuted() {
                self.try_move(node, candidate, &mut found)?;
            }
        }
        Ok(())
    }

    /// Whether so many moves have fallen short that the rest are unlikely to do better.
    #[inline]
    fn has_tried_enough(&self, node: &Node) -> bool {
        let margins = self.margins;
        let enough = margins.late_moves + margins.late_moves_growth * node.depth * node.depth / 10;
        node.tried as i32 >= enough && node.ply > 0 && !node.score.is_loss() && !node.is_threatened
    }

    /// Plays `mv` at `ply`, notes what it gains over `standing`, and appraises the new position.
    #[inline]
    pub(super) fn play(&mut self, mv: Move, key: Key, ply: usize, standing: Score) -> Appraisal {
        self.tree.board.play_unchecked(mv);
        let after = self.appraisal(ply + 1);
        self.gains.note_gain(key, self.lead(-after.score, standing));
        after
    }

    /// At the root, a better move goes into `found`.
    fn try_move(
        &mut self,
        node: &mut Node,
        Candidate { mv, doubt, .. }: Candidate,
        found: &mut Option<&mut Found>,
    ) -> Result<(), Stopped> {
        if found.is_some() {
            self.tree.root_move = mv;
        }
        let is_noisy = self.tree.board.is_noisy(mv);
        let after = self.play(mv, Key::new(self.tree.board, mv), node.ply, node.standing);
        let mut reduction = 0;
        if node.tried > 0 && node.depth > 1 {
            let mut shortfall = 0;
            if !node.alpha.is_forced() {
                shortfall = self.lead(node.alpha, -after.score);
            }
            let record = self.gains.record(mv);
            reduction = reduction::of_move(self.margins, node, is_noisy, shortfall, doubt, record);
        }
        let score = self.score_reply(node, after, reduction);
        self.tree.board.undo();
        let score = score?;
        node.tried += 1;
        let surprise = self.lead(score, -after.score);
        self.gains
            .note_search(mv, node.depth, surprise, score > node.alpha);
        if score > node.score {
            (node.best, node.score) = (mv, score);
        }
        if score > node.alpha {
            node.alpha = score;
            self.tree.ordering.set_killer(mv, node.ply);
            if node.is_on_line {
                self.tree.lines.extend(node.ply, mv);
            }
            if let Some(found) = found {
                found.prefer(self.tree.lines.of_root(), score);
            }
        }
        Ok(())
    }

    /// A move after the first must beat alpha in a shallow search, and then in a narrow one,
    /// before it gets a full one.
    #[inline]
    fn score_reply(
        &mut self,
        node: &Node,
        after: Appraisal,
        reduction: i32,
    ) -> Result<Score, Stopped> {
        let (ply, depth, alpha) = (node.ply + 1, node.depth - 1, node.alpha);
        let narrow = [-alpha.next_up(), -alpha];
        if reduction > 0 {
            let score = -self.search(ply, depth - reduction, narrow, after, true)?;
            if score <= alpha {
                return Ok(score);
            }
        }
        if node.is_on_line && node.tried > 0 && depth > 0 {
            let score = -self.search(ply, depth, narrow, after, true)?;
            if score <= alpha || score >= node.beta {
                return Ok(score);
            }
        }
        let expects_cut = !node.is_on_line && !node.expects_cut;
        Ok(-self.search(ply, depth, [-node.beta, -alpha], after, expects_cut)?)
    }
}
