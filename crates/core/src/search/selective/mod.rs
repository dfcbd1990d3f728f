//! The selective search: principal-variation search that skips or shortens what is unpromising.
//!
//! A forced result is always a true one, since whatever is skipped counts with a heuristic
//! score. The short wins that it may skip are left to [`super::proof`]. So it skips as boldly where
//! a forced result is known, since ruling out a faster one would take an exact search.

mod candidates;
mod gains;
mod moves;
mod node;
mod quiescence;
mod reduction;

use super::table::{Bound, Entry};
use super::tree::{Stopped, Tree};
use super::{Found, MAX_DEPTH, Score};
use crate::eval::{Appraisal, Margins, Policy};
use crate::hive::Move;
pub use gains::Gains;
use node::Node;

/// Until both queens must be placed, a pass would lead to positions that the rules do not have.
const FIRST_PLY_FOR_PASSES: u32 = 8;
const LEAST_DEPTH_FOR_PASSES: i32 = 2;
const LEAST_DEPTH_FOR_ASPIRATION: u8 = 3;
/// After so many misses, the window is opened altogether.
const WIDER_WINDOWS: u32 = 3;

/// Alpha and beta.
type Window = [Score; 2];

/// One iteration of the search.
pub struct Selective<'a, 'b> {
    tree: &'a mut Tree<'b>,
    gains: &'a mut Gains,
    margins: &'b Margins,
    policy: &'b Policy,
    swing: i64,
    /// 100 ÷ the swing, with 30 binary places.
    per_swing: i64,
    /// Whether other threads search the same root.
    is_shared: bool,
}

impl<'a, 'b> Selective<'a, 'b> {
    pub fn new(tree: &'a mut Tree<'b>, gains: &'a mut Gains, is_shared: bool) -> Self {
        let swing = i64::from(tree.evaluator.swing().0);
        Selective {
            margins: tree.evaluator.margins(),
            policy: tree.evaluator.policy(),
            swing,
            per_swing: (100 << 30) / swing,
            is_shared,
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
        let mut misses = 0;
        loop {
            let standing = self.appraisal(0).score;
            let mut root = self.node(0, depth.into(), [alpha, beta], standing, false);
            self.try_root_moves(&mut root, moves, found)?;
            misses += 1;
            let opens = misses > WIDER_WINDOWS || root.score.is_forced();
            match Bound::of(root.score, alpha, beta) {
                Bound::AtMost if opens => alpha = -Score::ABOVE_ALL,
                Bound::AtLeast if opens => beta = Score::ABOVE_ALL,
                Bound::AtMost => alpha = root.score.plus(-margin << misses),
                Bound::AtLeast => beta = root.score.plus(margin << misses),
                Bound::Exact => return Ok(()),
            }
        }
    }

    /// A margin in the evaluator's units.
    #[inline]
    fn worth(&self, margin: i32) -> i64 {
        self.swing * i64::from(margin) / 100
    }

    /// By what margin `score` exceeds `other`. It is beyond any margin if one is a forced result.
    #[inline]
    fn lead(&self, score: Score, other: Score) -> i32 {
        const BEYOND: i64 = 1 << 20;
        let difference = i64::from(score.0) - i64::from(other.0);
        if score.is_forced() || other.is_forced() {
            return (BEYOND * difference.signum()) as i32;
        }
        (difference.saturating_mul(self.per_swing) >> 30).clamp(-BEYOND, BEYOND) as i32
    }

    /// The static score, corrected by what searches of similar positions found.
    #[inline]
    fn appraisal(&mut self, ply: usize) -> Appraisal {
        let appraisal = self.tree.appraisal(ply);
        let correction = self.gains.correction(self.tree.board) * self.margins.correction / 400;
        Appraisal {
            score: appraisal.score.plus(self.worth(correction)),
            ..appraisal
        }
    }

    #[inline]
    fn node(
        &mut self,
        ply: usize,
        depth: i32,
        [alpha, beta]: Window,
        standing: Score,
        expects_cut: bool,
    ) -> Node {
        Node {
            ply,
            depth,
            alpha,
            beta,
            standing,
            is_on_line: alpha.next_up() < beta,
            expects_cut,
            is_threatened: self.tree.board.is_threatened(),
            best: Move::PASS,
            score: -Score::ABOVE_ALL,
            tried: 0,
        }
    }

    /// Most positions are settled here, with no move tried.
    #[inline]
    fn search(
        &mut self,
        ply: usize,
        depth: i32,
        [alpha, beta]: Window,
        appraisal: Appraisal,
        expects_cut: bool,
    ) -> Result<Score, Stopped> {
        if depth <= 0 || ply >= MAX_DEPTH.into() {
            return self.quiesce(ply, self.tree.quiescence.into(), [alpha, beta], appraisal);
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
        let node = self.node(ply, depth, [alpha, beta], appraisal.score, expects_cut);
        match self.reverse_futility(&node) {
            Some(score) => Ok(score),
            None => self.search_moves(node),
        }
    }

    #[inline(never)]
    fn search_moves(&mut self, mut node: Node) -> Result<Score, Stopped> {
        let (ply, depth, alpha, beta) = (node.ply, node.depth, node.alpha, node.beta);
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
        let is_above = node.score > node.standing;
        let shows_error = bound == Bound::Exact || (bound == Bound::AtLeast) == is_above;
        if shows_error && !node.score.is_forced() {
            let error = self.lead(node.score, node.standing);
            self.gains.note_error(self.tree.board, depth, error);
        }
        let entry = Entry {
            score: node.score.delayed(-(ply as i32)),
            // Where every move fell short, their scores do not say which is the best.
            best: if bound == Bound::AtMost {
                hint
            } else {
                node.best
            },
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
        if node.is_on_line || node.is_threatened || node.depth > margins.reverse_futility_depth {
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
            && self.lead(node.standing, node.beta) >= self.margins.null_move_margin
            && !node.is_on_line
            && !node.is_threatened
            && board.ply() >= FIRST_PLY_FOR_PASSES
            && !board.has_just_passed();
        if !is_worth_trying {
            return Ok(None);
        }
        let depth = node.depth - 1 - reduction::of_pass(self.margins, node.depth);
        self.tree.board.play_unchecked(Move::PASS);
        let (ply, window) = (node.ply + 1, [-node.beta, -node.alpha]);
        let appraisal = self.appraisal(ply);
        let reply = self.search(ply, depth, window, appraisal, false);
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
