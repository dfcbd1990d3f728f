//! Which moves of a position are searched, in what order, and how deeply.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::gains::{Guess, Key};
use super::node::Node;
use super::{Selective, reduction};
use crate::hive::{Move, MoveList};
use crate::search::tree::Stopped;
use crate::search::{Found, Score};

/// A move that has not been searched yet. The most promising one sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    promise: Reverse<Score>,
    mv: Move,
    /// The most that it is likely to score.
    hope: Score,
}

type Candidates = ArrayVec<Candidate, { MoveList::CAPACITY }>;

impl Selective<'_, '_> {
    /// Tries the best move so far, and then all the others.
    pub(super) fn try_root_moves(
        &mut self,
        root: &mut Node,
        moves: &[Move],
        found: &mut Found,
    ) -> Result<(), Stopped> {
        let first = found.best;
        let others = self.candidates(root, moves, [first; 2]);
        for mv in [first]
            .into_iter()
            .chain(others.iter().map(|candidate| candidate.mv))
        {
            let alpha = root.alpha;
            self.tree.root_move = mv;
            self.try_move(root, mv)?;
            if root.alpha > alpha {
                found.prefer(self.tree.lines.of_root(), root.score);
            }
            if root.is_refuted() {
                break;
            }
        }
        Ok(())
    }

    /// Tries `hint` and the killer first: most refuted positions never have their moves listed.
    pub(super) fn try_moves(&mut self, node: &mut Node, hint: Move) -> Result<(), Stopped> {
        let guesses = [hint, self.tree.ordering.killer(node.ply)];
        for (index, &mv) in guesses.iter().enumerate() {
            if mv != Move::PASS && !guesses[..index].contains(&mv) && self.tree.board.is_legal(mv) {
                self.try_move(node, mv)?;
                if node.is_refuted() {
                    return Ok(());
                }
            }
        }
        let mut moves = MoveList::default();
        self.tree.board.list_moves(&mut moves);
        for candidate in &self.candidates(node, &moves, guesses) {
            // A move may have raised alpha since the candidates were chosen.
            if candidate.hope > node.alpha {
                self.try_move(node, candidate.mv)?;
                if node.is_refuted() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// The moves that are neither `tried` nor futile, in order. A futile one counts for the
    /// node with the score that was hoped of it.
    #[inline]
    fn candidates(&self, node: &mut Node, moves: &[Move], tried: [Move; 2]) -> Candidates {
        let (margins, board) = (self.margins, &*self.tree.board);
        let may_skip =
            node.ply > 0 && node.depth <= margins.futility_depth && node.may_guess(node.alpha);
        let margin = margins.futility_margin + margins.futility_per_ply * (node.depth - 1);
        let [quiet, noisy] =
            [margin, margin + margins.futility_noisy].map(|margin| self.worth(margin));
        let noisy_moves_win = board.queen_neighbors(board.turn().other()) == 5;
        let mut candidates = Candidates::new();
        for &mv in moves {
            if mv != Move::PASS && tried.contains(&mv) {
                continue;
            }
            let is_noisy = board.is_noisy(mv);
            let may_win = is_noisy && noisy_moves_win;
            let guess = self.gains.guess(Key::new(board, mv));
            let mut hope = Score::ABOVE_ALL;
            if may_skip && !may_win {
                hope = self.hope(node.standing, guess, if is_noisy { noisy } else { quiet });
            }
            if hope <= node.alpha {
                node.score = node.score.max(hope);
                continue;
            }
            let promise = if may_win {
                Score::ABOVE_ALL
            } else {
                self.promise(mv, guess)
            };
            candidates.push(Candidate {
                promise: Reverse(promise),
                mv,
                hope,
            });
        }
        candidates.sort_unstable_by_key(|candidate| (candidate.promise, candidate.mv));
        candidates
    }

    /// The most that a move is likely to score, from a position whose static score is `standing`.
    #[inline]
    pub(super) fn hope(&self, standing: Score, guess: Guess, margin: i64) -> Score {
        match guess {
            Guess::Unknown => Score::ABOVE_ALL,
            Guess::Alike(gain) => standing.plus(i64::from(gain) + margin),
            Guess::Elsewhere(gain) => {
                let doubt = self.worth(self.margins.futility_elsewhere);
                standing.plus(i64::from(gain) + margin + doubt)
            }
        }
    }

    #[inline]
    fn promise(&self, mv: Move, guess: Guess) -> Score {
        let gain = match guess {
            Guess::Unknown => 0,
            Guess::Alike(gain) | Guess::Elsewhere(gain) => i64::from(gain),
        };
        let history = reduction::logarithm(1 + usize::from(self.tree.ordering.history(mv)));
        let of_history = self.worth(history * self.margins.order_history / 100);
        Score::DRAW.plus(gain * i64::from(self.margins.order_gain) / 100 + of_history)
    }

    /// Plays `mv`, notes what it gains over `standing`, and returns the mover's static score.
    #[inline]
    pub(super) fn play(&mut self, mv: Move, key: Key, standing: Score) -> Score {
        self.tree.board.play_unchecked(mv);
        let after = -self.tree.standing();
        self.gains.note(key, after.0 - standing.0);
        after
    }

    #[inline]
    fn try_move(&mut self, node: &mut Node, mv: Move) -> Result<(), Stopped> {
        let is_noisy = self.tree.board.is_noisy(mv);
        let after = self.play(mv, Key::new(self.tree.board, mv), node.standing);
        let score = self.score_reply(node, after, is_noisy);
        self.tree.board.undo();
        let score = score?;
        node.tried += 1;
        if score > node.score {
            (node.best, node.score) = (mv, score);
        }
        if score > node.alpha {
            node.alpha = score;
            self.tree.ordering.reward(mv, node.ply, node.depth as u8);
            if node.is_on_line {
                self.tree.lines.extend(node.ply, mv);
            }
        }
        Ok(())
    }

    /// A move after the first must beat alpha in a shallow search, and then in a narrow one,
    /// before it gets a full one.
    #[inline]
    fn score_reply(&mut self, node: &Node, after: Score, is_noisy: bool) -> Result<Score, Stopped> {
        let (ply, depth, alpha) = (node.ply + 1, node.depth - 1, node.alpha);
        if node.tried > 0 && depth > 0 {
            let mut shortfall = 0;
            if !alpha.is_forced() {
                shortfall = 100 * (i64::from(alpha.0) - i64::from(after.0)) / self.swing;
            }
            let reduction = reduction::of_move(self.margins, node, is_noisy, shortfall);
            if reduction > 0 {
                let score = -self.search(ply, depth - reduction, -alpha.next_up(), -alpha)?;
                if score <= alpha {
                    return Ok(score);
                }
            }
            if node.is_on_line {
                let score = -self.search(ply, depth, -alpha.next_up(), -alpha)?;
                if score <= alpha || score >= node.beta {
                    return Ok(score);
                }
            }
        }
        Ok(-self.search(ply, depth, -node.beta, -alpha)?)
    }
}
