//! Proves short wins, with no evaluation.
//!
//! A move fills at most one cell beside a queen, unless it throws her. So her empty neighbours
//! bound how soon she can be surrounded, provided that her player is not forced to help. Every
//! defence is tried, so a proof is always sound; the bound only decides which attacks are.

use super::tree::{Stopped, Tree};
use super::{Found, Score};
use crate::hive::{Attackers, Move, MoveList};

/// A player with no more moves than this may have only bad ones.
const FEW_MOVES: usize = 12;
const DEFENCES_KEPT: usize = 4;

/// Which wins to look for, and when.
pub struct Goal {
    plies: usize,
    /// Whether to try the attacks that the bound speaks against too. No win is missed then.
    is_thorough: bool,
    /// A search that has had so many nodes can afford it.
    nodes: u64,
}

impl Goal {
    /// In the order in which they fall due.
    pub const ALL: &[Goal] = &[
        Goal::new(1, true, 0),
        Goal::new(3, false, 500),
        Goal::new(3, true, 2000),
        Goal::new(5, false, 2000),
        Goal::new(5, true, 150_000),
    ];

    const fn new(plies: usize, is_thorough: bool, nodes: u64) -> Goal {
        Goal {
            plies,
            is_thorough,
            nodes,
        }
    }
}

impl Tree<'_> {
    /// Takes the `goals` that are due before the iteration to `depth`. For the last iteration,
    /// those are all that its depth covers but the dearest. Returns whether it has made `found` a win.
    pub fn prove(
        &mut self,
        goals: &mut &[Goal],
        moves: &[Move],
        depth: u8,
        is_last: bool,
        found: &mut Found,
    ) -> Result<bool, Stopped> {
        while let [goal, later @ ..] = goals
            && goal.plies <= depth.into()
            && (self.nodes >= goal.nodes || is_last && !later.is_empty())
        {
            *goals = later;
            let is_cramped =
                goal.plies > 1 && (goal.is_thorough || self.board.replies() <= FEW_MOVES);
            let mut proof = Proof {
                tree: self,
                is_thorough: goal.is_thorough,
                attacks: [Move::PASS, Move::PASS, found.best],
                defences: [[Move::PASS; DEFENCES_KEPT]; 3],
            };
            if let Some(plies) = proof.attack_with(moves, 0, goal.plies, is_cramped)? {
                found.prefer(self.lines.of_root(), Score::win_in(plies));
                return Ok(true);
            }
        }
        Ok(false)
    }
}

struct Proof<'a, 'b> {
    tree: &'a mut Tree<'b>,
    is_thorough: bool,
    /// By the attacker's moves that are left after it: the attack that won last, and the defences
    /// that held last, the latest first. Most positions of a proof differ in nothing that matters.
    attacks: [Move; 3],
    defences: [[Move; DEFENCES_KEPT]; 3],
}

/// The ply at which the attacker has won at the latest, if a win is proved.
type Won = Result<Option<usize>, Stopped>;

impl Proof<'_, '_> {
    /// The attacker is to move at `ply`, and has to win by the ply `last`. The defender
    /// `is_cramped` if it may be forced to harm itself.
    fn attack(&mut self, ply: usize, last: usize, is_cramped: bool) -> Won {
        let board = &*self.tree.board;
        let (defender, moves_left) = (board.turn().other(), (last - ply).div_ceil(2) as u32);
        let gaps = 6 - board.queen_neighbors(defender);
        let is_bounded =
            !board.is_queen_beside_thrower(defender) && (!is_cramped || moves_left == 1);
        let mut moves = MoveList::default();
        if !is_bounded || gaps < moves_left {
            board.list_moves(&mut moves);
        } else if gaps == moves_left {
            board.list_noisy_moves(Attackers::ANY, &mut moves);
        }
        self.attack_with(&moves, ply, last, is_cramped)
    }

    fn attack_with(&mut self, moves: &[Move], ply: usize, last: usize, is_cramped: bool) -> Won {
        let (defender, moves_left) = (self.tree.board.turn().other(), (last - ply).div_ceil(2));
        let gaps = 6 - self.tree.board.queen_neighbors(defender) as usize;
        let may_throw = moves_left > 1 && self.tree.board.may_come_to_throw(defender);
        let tries_all = moves_left > 1 && (is_cramped || may_throw) || gaps < moves_left;
        if !tries_all && gaps > moves_left && !self.tree.board.is_queen_beside_thrower(defender) {
            return Ok(None);
        }
        let won_last = self.attacks[moves_left - 1];
        for rank in 0..3 {
            for &mv in moves {
                let board = &*self.tree.board;
                let throws_queen = board.moves_queen_of(defender, mv);
                let is_forcing = throws_queen || board.is_noisy(mv);
                let own_rank = if mv == won_last {
                    0
                } else {
                    2 - u8::from(is_forcing)
                };
                if own_rank != rank
                    || !(tries_all || throws_queen || is_forcing && gaps == moves_left)
                {
                    continue;
                }
                self.tree.board.play_unchecked(mv);
                let won = self.defend(ply + 1, last);
                self.tree.board.undo();
                if let Some(plies) = won? {
                    self.attacks[moves_left - 1] = mv;
                    self.tree.lines.extend(ply, mv);
                    return Ok(Some(plies));
                }
            }
        }
        Ok(None)
    }

    /// The defender is to move.
    fn defend(&mut self, ply: usize, last: usize) -> Won {
        if let Some(score) = self.tree.enter(ply)? {
            return Ok(score.is_loss().then_some(ply));
        }
        if ply == last {
            return Ok(None);
        }
        let moves_left = (last - ply) / 2;
        let is_cramped = self.is_thorough || self.tree.board.move_count() <= FEW_MOVES;
        let (held, mut longest) = (self.defences[moves_left], 0);
        for (place, mv) in held.into_iter().enumerate() {
            let is_possible = mv != Move::PASS && self.tree.board.is_legal(mv);
            if is_possible && !self.try_defence(mv, ply, last, is_cramped, &mut longest)? {
                self.defences[moves_left][..=place].rotate_right(1);
                return Ok(None);
            }
        }
        let (defender, mut moves) = (self.tree.board.turn(), MoveList::default());
        self.tree.board.list_moves(&mut moves);
        for makes_room in [true, false] {
            for &mv in &moves {
                if self.tree.board.leaves_queen_of(defender, mv) == makes_room
                    && (mv == Move::PASS || !held.contains(&mv))
                    && !self.try_defence(mv, ply, last, is_cramped, &mut longest)?
                {
                    self.defences[moves_left].rotate_right(1);
                    self.defences[moves_left][0] = mv;
                    return Ok(None);
                }
            }
        }
        Ok(Some(longest))
    }

    /// Whether the defence `mv` loses. The line follows the one that lasts `longest`.
    fn try_defence(
        &mut self,
        mv: Move,
        ply: usize,
        last: usize,
        is_cramped: bool,
        longest: &mut usize,
    ) -> Result<bool, Stopped> {
        self.tree.board.play_unchecked(mv);
        let won = match self.tree.enter(ply + 1) {
            Ok(None) => self.attack(ply + 1, last, is_cramped),
            Ok(Some(score)) => Ok(score.is_win().then_some(ply + 1)),
            Err(stopped) => Err(stopped),
        };
        self.tree.board.undo();
        let Some(plies) = won? else {
            return Ok(false);
        };
        if plies > *longest {
            *longest = plies;
            self.tree.lines.extend(ply, mv);
        }
        Ok(true)
    }
}
