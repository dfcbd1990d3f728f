//! The exact search: principal-variation search of every move, then quiescence.

use std::cmp::Reverse;

use super::table::{Bound, Entry};
use super::tree::{Stopped, Tree};
use super::{Found, Score};
use crate::eval::Appraisal;
use crate::hive::{Attackers, Move, MoveList};

/// The root's moves, with the score and place of each in the last iteration.
pub struct RootMoves(Vec<(Reverse<Score>, usize, Move)>);

impl RootMoves {
    pub fn new() -> RootMoves {
        RootMoves(Vec::with_capacity(MoveList::CAPACITY))
    }

    pub fn reset(&mut self, moves: &[Move]) {
        self.0.clear();
        for (place, &mv) in moves.iter().enumerate() {
            self.0.push((Reverse(Score::DRAW), place, mv));
        }
    }

    /// Searches them to `depth`, and keeps the best so far in `found`.
    pub fn iterate(
        &mut self,
        tree: &mut Tree<'_>,
        depth: u8,
        found: &mut Found,
    ) -> Result<(), Stopped> {
        self.0.sort_unstable();
        let mut root = Node::new(0, depth, -Score::ABOVE_ALL, Score::ABOVE_ALL);
        for (place, ranked) in self.0.iter_mut().enumerate() {
            let mv = ranked.2;
            tree.root_move = mv;
            let score = tree.try_move(&mut root, mv)?;
            *ranked = (Reverse(score), place, mv);
            if root.best == Some(mv) {
                found.prefer(tree.lines.of_root(), score);
            }
        }
        Ok(())
    }
}

/// The state of the search of one position's moves.
struct Node {
    ply: usize,
    depth: u8,
    alpha: Score,
    beta: Score,
    /// The best move so far.
    best: Option<Move>,
    score: Score,
}

impl Node {
    fn new(ply: usize, depth: u8, alpha: Score, beta: Score) -> Node {
        Node {
            ply,
            depth,
            alpha,
            beta,
            best: None,
            score: -Score::ABOVE_ALL,
        }
    }

    #[inline]
    fn record(&mut self, mv: Move, score: Score) {
        if score > self.score {
            (self.best, self.score) = (Some(mv), score);
            self.alpha = self.alpha.max(score);
        }
    }

    #[inline]
    fn is_refuted(&self) -> bool {
        self.alpha >= self.beta
    }
}

impl Tree<'_> {
    /// Searches one move of `node`, and returns its score or a bound on it.
    #[inline]
    fn try_move(&mut self, node: &mut Node, mv: Move) -> Result<Score, Stopped> {
        self.board.play_unchecked(mv);
        let score = self.score_reply(node);
        self.board.undo();
        let score = score?;
        if node.ply > 0 && score > node.alpha {
            self.ordering.reward(mv, node.ply, node.depth);
        }
        if score > node.alpha {
            self.lines.extend(node.ply, mv);
        }
        node.record(mv, score);
        Ok(score)
    }

    #[inline]
    fn score_reply(&mut self, node: &Node) -> Result<Score, Stopped> {
        let (ply, depth) = (node.ply + 1, node.depth - 1);
        // A null window shows cheaply that a later move is no better than the first. Near
        // the leaves the repeated searches cost more than that saves.
        if node.best.is_some() && depth > 1 && node.alpha.next_up() < node.beta {
            let score = -self.search(ply, depth, -node.alpha.next_up(), -node.alpha)?;
            if score <= node.alpha || score >= node.beta {
                return Ok(score);
            }
        }
        Ok(-self.search(ply, depth, -node.beta, -node.alpha)?)
    }

    #[inline]
    fn search(
        &mut self,
        ply: usize,
        depth: u8,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped> {
        match depth {
            0 => self.quiesce(ply, self.quiescence, alpha, beta),
            _ => self.search_all_moves(Node::new(ply, depth, alpha, beta)),
        }
    }

    fn search_all_moves(&mut self, mut node: Node) -> Result<Score, Stopped> {
        if let Some(score) = self.enter(node.ply)? {
            return Ok(score);
        }
        let (hash, alpha) = (self.board.position_hash(), node.alpha);
        // The root's replies are new in the second iteration, and a miss is slow.
        let is_new = node.ply == 1 && node.depth == 1;
        let known = if is_new { None } else { self.table.get(hash) };
        // A deeper result would be as good a guess, but not the value at this depth.
        let usable = known.filter(|entry| entry.depth == node.depth);
        if let Some(score) = usable.and_then(|entry| entry.settles(node.ply, alpha, node.beta)) {
            return Ok(score);
        }
        let hint = known.map_or(Move::PASS, |entry| entry.best);
        let killer = self.ordering.killer(node.ply);
        self.try_moves(&mut node, [hint, killer])?;

        let best = node.best.unwrap_or(Move::PASS);
        let bound = Bound::of(node.score, alpha, node.beta);
        let score = node.score.delayed(-(node.ply as i32));
        self.table.put(
            hash,
            Entry {
                score,
                best,
                depth: node.depth,
                bound,
            },
        );
        Ok(node.score)
    }

    /// Tries `guesses` first: most refuted positions never have their moves listed.
    #[inline]
    fn try_moves(&mut self, node: &mut Node, guesses: [Move; 2]) -> Result<(), Stopped> {
        for (index, &mv) in guesses.iter().enumerate() {
            if mv != Move::PASS && !guesses[..index].contains(&mv) && self.board.is_legal(mv) {
                self.try_move(node, mv)?;
                if node.is_refuted() {
                    return Ok(());
                }
            }
        }
        let mut moves = MoveList::default();
        self.board.list_moves(&mut moves);
        self.ordering.sort(self.board, &mut moves);
        for &mv in &moves {
            if mv == Move::PASS || !guesses.contains(&mv) {
                self.try_move(node, mv)?;
                if node.is_refuted() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The better of standing still and of each noisy move, `depth` plies deep.
    #[inline]
    fn quiesce(
        &mut self,
        ply: usize,
        depth: u8,
        alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped> {
        if let Some(score) = self.enter(ply)? {
            return Ok(score);
        }
        let Appraisal {
            score: standing,
            attackers,
        } = self.appraisal(ply);
        if depth == 0 || standing >= beta {
            return Ok(standing);
        }
        self.search_noisy_moves(
            Node {
                score: standing,
                ..Node::new(ply, depth, alpha.max(standing), beta)
            },
            attackers,
        )
    }

    fn search_noisy_moves(
        &mut self,
        mut node: Node,
        attackers: Attackers,
    ) -> Result<Score, Stopped> {
        let alpha = node.alpha;
        let mut moves = MoveList::default();
        self.board.list_noisy_moves(attackers, &mut moves);
        self.ordering.sort_noisy(node.ply, &mut moves);
        for &mv in &moves {
            self.board.play_unchecked(mv);
            let reply = self.quiesce(node.ply + 1, node.depth - 1, -node.beta, -node.alpha);
            self.board.undo();
            let (score, alpha) = (-reply?, node.alpha);
            node.record(mv, score);
            if node.is_refuted() {
                break;
            }
            if score > alpha {
                self.lines.extend(node.ply, mv);
            }
        }
        if let Some(best) = node.best.filter(|_| node.score > alpha) {
            self.ordering.reward(best, node.ply, 0);
        }
        Ok(node.score)
    }
}
