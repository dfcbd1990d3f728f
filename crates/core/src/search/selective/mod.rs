//! The selective search: principal-variation search that skips or shortens what is unpromising.
//!
//! A forced result is always a true one, since whatever is skipped counts with a heuristic
//! score. Every forced win is found in the end, since nothing is skipped far from the horizon,
//! and reductions grow more slowly than the depth.

mod gains;
mod moves;
mod node;
mod quiescence;
mod reduction;

use super::table::{Bound, Entry};
use super::tree::{Stopped, Tree};
use super::{Found, MAX_DEPTH, Score};
use crate::eval::Margins;
use crate::hive::Move;
pub use gains::Gains;
use node::Node;

/// Until both queens must be placed, a pass would lead to positions that the rules do not have.
const FIRST_PLY_FOR_PASSES: u32 = 8;
const LEAST_DEPTH_FOR_PASSES: i32 = 3;
const LEAST_DEPTH_FOR_ASPIRATION: u8 = 3;

/// One iteration of the search.
pub struct Selective<'a, 'b> {
    tree: &'a mut Tree<'b>,
    gains: &'a mut Gains,
    margins: &'b Margins,
    swing: i64,
}

impl<'a, 'b> Selective<'a, 'b> {
    pub fn new(tree: &'a mut Tree<'b>, gains: &'a mut Gains) -> Self {
        Selective {
            margins: tree.evaluator.margins(),
            swing: tree.evaluator.swing().0.into(),
            tree,
            gains,
        }
    }

    /// Searches the root's `moves` to `depth`, and keeps the best so far in `found`.
    pub fn iterate(&mut self, moves: &[Move], depth: u8, found: &mut Found) -> Result<(), Stopped> {
        let (mut alpha, mut beta) = (-Score::ABOVE_ALL, Score::ABOVE_ALL);
        let margin = self.worth(self.margins.aspiration_margin);
        if margin > 0 && depth >= LEAST_DEPTH_FOR_ASPIRATION && !found.score.is_forced() {
            (alpha, beta) = (found.score.plus(-margin), found.score.plus(margin));
        }
        loop {
            let mut root = self.node(0, depth.into(), alpha, beta);
            self.try_root_moves(&mut root, moves, found)?;
            match Bound::of(root.score, alpha, beta) {
                Bound::AtMost => alpha = -Score::ABOVE_ALL,
                Bound::AtLeast => beta = Score::ABOVE_ALL,
                Bound::Exact => return Ok(()),
            }
        }
    }

    /// A margin in the evaluator's units.
    #[inline]
    fn worth(&self, margin: i32) -> i64 {
        self.swing * i64::from(margin) / 100
    }

    #[inline]
    fn node(&mut self, ply: usize, depth: i32, alpha: Score, beta: Score) -> Node {
        Node {
            ply,
            depth,
            alpha,
            beta,
            standing: self.tree.standing(),
            is_on_line: alpha.next_up() < beta,
            is_threatened: self.tree.board.is_threatened(),
            best: Move::PASS,
            score: -Score::ABOVE_ALL,
            tried: 0,
        }
    }

    fn search(
        &mut self,
        ply: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped> {
        if depth <= 0 || ply >= MAX_DEPTH.into() {
            return self.quiesce(ply, self.tree.quiescence.into(), alpha, beta);
        }
        if let Some(score) = self.tree.enter(ply)? {
            return Ok(score);
        }
        // Nothing from here can be faster than a result that is known already.
        if alpha >= Score::win_in(ply + 1) {
            return Ok(alpha);
        }
        if beta <= -Score::win_in(ply + 1) {
            return Ok(beta);
        }
        let mut node = self.node(ply, depth, alpha, beta);
        if let Some(score) = self.reverse_futility(&node) {
            return Ok(score);
        }
        let hash = self.tree.board.position_hash();
        let known = self.tree.table.get(hash);
        let depths = depth..=depth + self.margins.table_extra_depth;
        let usable = known.filter(|entry| !node.is_on_line && depths.contains(&entry.depth.into()));
        if let Some(score) = usable.and_then(|entry| entry.settles(ply, alpha, beta)) {
            return Ok(score);
        }
        if let Some(score) = self.null_move(&node)? {
            return Ok(score);
        }
        if known.is_none() && (1..=depth).contains(&self.margins.reduction_unknown_depth) {
            node.depth = (depth - 1).max(1);
        }
        let hint = known.map_or(Move::PASS, |entry| entry.best);
        self.try_moves(&mut node, hint)?;

        let bound = Bound::of(node.score, alpha, beta);
        // Where every move fell short, their scores do not say which is the best.
        let keeps_hint = bound == Bound::AtMost && hint != Move::PASS;
        let entry = Entry {
            score: node.score.delayed(-(ply as i32)),
            best: if keeps_hint { hint } else { node.best },
            depth: node.depth as u8,
            bound,
        };
        self.tree.table.put(hash, entry);
        Ok(node.score)
    }

    /// The score of a position that stands so well that no reply is likely to undo it.
    #[inline]
    fn reverse_futility(&self, node: &Node) -> Option<Score> {
        let margins = self.margins;
        if node.is_on_line
            || !node.may_guess(node.beta)
            || node.depth > margins.reverse_futility_depth
        {
            return None;
        }
        let margin =
            margins.reverse_futility_margin + margins.reverse_futility_per_ply * (node.depth - 1);
        if node.standing.plus(-self.worth(margin)) < node.beta {
            None
        } else if node.beta.is_forced() {
            Some(node.standing)
        } else {
            Some(Score(node.standing.0.midpoint(node.beta.0)))
        }
    }

    /// The score of a position that is good enough even after a pass.
    #[inline]
    fn null_move(&mut self, node: &Node) -> Result<Option<Score>, Stopped> {
        let board = &*self.tree.board;
        let is_worth_trying = self.margins.null_move_reduction > 0
            && node.depth >= LEAST_DEPTH_FOR_PASSES
            && node.standing >= node.beta
            && !node.is_on_line
            && node.may_guess(node.beta)
            && board.ply() >= FIRST_PLY_FOR_PASSES
            && !board.has_just_passed();
        if !is_worth_trying {
            return Ok(None);
        }
        let depth = node.depth - 1 - reduction::of_pass(self.margins, node.depth);
        self.tree.board.play_unchecked(Move::PASS);
        let reply = self.search(node.ply + 1, depth, -node.beta, -node.alpha);
        self.tree.board.undo();
        let score = -reply?;
        Ok(if score < node.beta {
            None
        } else if score.is_forced() {
            // The rules do not allow the pass, so it proves no win.
            Some(node.beta)
        } else {
            Some(score)
        })
    }
}
