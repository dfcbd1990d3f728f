//! The integer scores that the search works with.

use std::ops::Neg;

/// How good a position is for the player to move, in an [`super::Evaluator`]'s units.
/// Any win outranks every heuristic score, and a faster win a slower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

const WIN: i32 = 1 << 30;

impl Score {
    pub(crate) const DRAW: Score = Score(0);
    pub(crate) const ABOVE_ALL: Score = Score(WIN + 1);
    /// No heuristic score is further from 0, rounding aside.
    pub(super) const HEURISTIC_LIMIT: f64 = (WIN / 2) as f64;

    #[inline]
    pub(crate) const fn win_in(plies: usize) -> Score {
        Score(WIN - plies as i32)
    }

    /// For a forced win, the plies until it; for a forced loss, their negative.
    #[inline]
    pub const fn plies_to_end(self) -> Option<i32> {
        let plies = WIN - self.0.abs();
        if plies < 1000 {
            Some(plies * self.0.signum())
        } else {
            None
        }
    }

    /// The same result with its end `plies` later.
    #[inline]
    pub(crate) const fn delayed(self, plies: i32) -> Score {
        match self.plies_to_end() {
            Some(_) => Score(self.0 - plies * self.0.signum()),
            None => self,
        }
    }

    /// This heuristic score with `change` added, short of any forced result.
    #[inline]
    pub fn plus(self, change: i64) -> Score {
        let most = i64::from(WIN - WIN / 4);
        Score((i64::from(self.0) + change).clamp(-most, most) as i32)
    }

    #[inline]
    pub(crate) const fn is_forced(self) -> bool {
        self.plies_to_end().is_some()
    }

    pub(crate) const fn is_win(self) -> bool {
        self.is_forced() && self.0 > 0
    }

    pub(crate) const fn is_loss(self) -> bool {
        self.is_forced() && self.0 < 0
    }

    /// The next better score, which closes a null window.
    #[inline]
    pub(crate) const fn next_up(self) -> Score {
        Score(self.0 + 1)
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}
