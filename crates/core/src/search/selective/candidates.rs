//! Which moves of a position are worth a search, and in what order.

use arrayvec::ArrayVec;

use super::gains::{Key, Likeness};
use super::node::Node;
use super::{Selective, reduction};
use crate::hive::{Move, MoveList, cpu};

/// A hope or a promise beyond any other.
const BOUNDLESS: i32 = 30_000;
const MOST_DOUBT: i32 = 3000;
/// The doubt of a move whose chance is a tenth. Less makes a move no more hopeful.
const SLIGHT_DOUBT: i32 = 230;
/// A move that is skipped for its doubt counts as falling so far short.
const SHORTFALL_OF_THE_DOUBTED: i32 = 50;
const PLACE_BITS: u32 = MoveList::CAPACITY.next_power_of_two().ilog2();

/// A move that has not been searched yet.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// The most that it is likely to gain, as a margin. None if it must not be skipped.
    pub hope: Option<i16>,
    /// The policy's. None if it was not asked.
    pub doubt: Option<i16>,
}

/// Most positions are refuted by one of their first moves, so these are picked and not sorted.
#[derive(Default)]
pub struct Candidates {
    moves: ArrayVec<Candidate, { MoveList::CAPACITY }>,
    /// Each one's promise, above its place in `moves`.
    ranks: ArrayVec<i32, { MoveList::CAPACITY }>,
}

impl Candidate {
    /// A move that is tried whatever the policy and its gains say.
    #[inline]
    pub fn sure(mv: Move) -> Candidate {
        Candidate {
            mv,
            hope: None,
            doubt: None,
        }
    }
}

impl Candidates {
    #[inline(always)]
    fn push(&mut self, candidate: Candidate, promise: i32) {
        let promise = promise.clamp(-BOUNDLESS, BOUNDLESS);
        self.ranks
            .push(promise << PLACE_BITS | self.moves.len() as i32);
        self.moves.push(candidate);
    }

    /// Takes out the most promising.
    #[inline]
    pub fn pop(&mut self) -> Option<Candidate> {
        let best = cpu::fastest(
            #[inline(always)]
            || {
                self.ranks
                    .iter()
                    .fold(i32::MIN, |best, &rank| best.max(rank))
            },
        );
        (best > i32::MIN).then(|| {
            let place = best as usize % (1 << PLACE_BITS);
            self.ranks[place] = i32::MIN;
            self.moves[place]
        })
    }
}

impl Selective<'_, '_> {
    /// Adds those of `moves` that are neither `tried` nor futile. A futile one counts for the node
    /// with the score that was hoped of it. The policy is asked only about the others.
    #[inline(always)]
    pub(super) fn choose_candidates(
        &self,
        node: &mut Node,
        moves: &[Move],
        tried: [Move; 2],
        candidates: &mut Candidates,
    ) {
        let (margins, board) = (self.margins, &*self.tree.board);
        let may_skip = node.depth <= margins.futility_depth && !node.is_threatened;
        let margin = margins.futility_margin
            + margins.futility_per_ply * (node.depth - 1)
            + margins.futility_on_line * i32::from(node.is_on_line)
            + margins.futility_root * i32::from(node.ply == 0);
        let most_doubt = margins.policy_cut
            + margins.policy_cut_per_ply * (node.depth - 1)
            + margins.policy_cut_root * i32::from(node.ply == 0);
        // By likeness.
        let allowances = [0, margins.futility_elsewhere, margins.futility_unknown];
        let distrust = [
            margins.futility_policy,
            margins.futility_policy,
            margins.futility_policy_unknown,
        ];
        let trust = [margins.order_gain, margins.order_gain_elsewhere, 0];

        let need = self.lead(node.alpha, node.standing);
        let queen = board.enemy_queen();
        let noisy_moves_win = board.queen_neighbors(board.turn().other()) == 5;
        let mut opinion = self.policy.opinion(board);
        let mut best_skipped = None;
        for &mv in moves {
            if mv != Move::PASS && (mv == tried[0]) | (mv == tried[1]) {
                continue;
            }
            let is_noisy = board.is_noisy_at(queen, mv);
            if is_noisy && noisy_moves_win || mv == Move::PASS {
                candidates.push(Candidate::sure(mv), BOUNDLESS);
                continue;
            }
            let (record, likeness) = self.gains.guess(Key::new(board, mv));
            let (gain, rate) = (i32::from(record.gain), i32::from(record.rate));
            let mut hope = gain
                + margin
                + allowances[likeness as usize]
                + margins.futility_noisy * i32::from(is_noisy)
                + margins.futility_rate * rate / 1024;
            if may_skip && hope <= need {
                best_skipped = best_skipped.max(Some(hope));
                continue;
            }
            let doubt = opinion.doubt(mv).clamp(0, MOST_DOUBT);
            hope -= (doubt - SLIGHT_DOUBT).max(0) * distrust[likeness as usize] / 100;
            if doubt > most_doubt {
                hope = hope.min(need - SHORTFALL_OF_THE_DOUBTED).max(-BOUNDLESS);
            }
            if may_skip && hope <= need {
                best_skipped = best_skipped.max(Some(hope));
                continue;
            }
            let history = reduction::logarithm(1 + usize::from(record.history));
            let hundredths = gain * trust[likeness as usize] + history * margins.order_history
                - doubt * margins.order_policy;
            let promise = hundredths / 100
                + margins.order_rate * rate / 1024
                + margins.order_unknown * i32::from(likeness == Likeness::Unknown);
            let candidate = Candidate {
                mv,
                hope: may_skip.then_some(hope.clamp(-BOUNDLESS, BOUNDLESS) as i16),
                doubt: Some(doubt as i16),
            };
            candidates.push(candidate, promise);
        }
        if let Some(hope) = best_skipped {
            let hoped = node.standing.plus(self.worth(hope));
            node.score = node.score.max(hoped.min(node.alpha));
        }
    }
}
