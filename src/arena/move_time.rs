//! The time that a player takes for its moves, and when that is too much.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Fault, FaultKind};

/// A move is late if it ends after its time, a tenth of that, and this much for the pipes.
const SLACK: Duration = Duration::from_millis(20);
/// By how much a game's moves may be late in all, as when the machine is busy for a moment.
const RESERVE: Duration = Duration::from_secs(1);
/// So many late moves in a row are no accident.
const MOST_LATE_IN_A_ROW: u32 = 8;

/// This is a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeUsed {
    pub moves: u64,
    pub total: Duration,
    pub longest: Duration,
}

impl TimeUsed {
    pub fn of_one_move(time: Duration) -> Self {
        Self {
            moves: 1,
            total: time,
            longest: time,
        }
    }

    pub fn add(&mut self, more: Self) {
        self.moves = self.moves.saturating_add(more.moves);
        self.total = self.total.saturating_add(more.total);
        self.longest = self.longest.max(more.longest);
    }
}

/// Holds an engine to a fixed time for each move, through one game.
#[derive(Default)]
pub(super) struct Overshoot {
    /// Moves that are in time pay it off.
    debt: Duration,
    late_in_a_row: u32,
}

impl Overshoot {
    /// How long a single move is waited for.
    pub fn most_for(time: Duration) -> Duration {
        time + time / 10 + RESERVE
    }

    /// Counts a move that was given `time`.
    pub fn add(&mut self, time: Duration, used: Duration) -> Result<(), Fault> {
        let allowed = time + time / 10 + SLACK;
        self.debt = (self.debt + used).saturating_sub(allowed);
        self.late_in_a_row = if used > allowed {
            self.late_in_a_row + 1
        } else {
            0
        };
        if self.debt <= RESERVE && self.late_in_a_row < MOST_LATE_IN_A_ROW {
            return Ok(());
        }
        let (time, used) = (time.as_secs_f64(), used.as_secs_f64());
        Err(Fault {
            kind: FaultKind::Overrun,
            detail: format!(
                "it kept taking longer than its {time} s for a move, the last time {used:.3} s"
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_overshoot_forfeits_and_a_hiccup_does_not() {
        let forfeits_at = |millis: fn(u64) -> u64| {
            let mut overshoot = Overshoot::default();
            let time = Duration::from_millis(10);
            (1..=100).find(|&turn| {
                overshoot
                    .add(time, Duration::from_millis(millis(turn)))
                    .is_err()
            })
        };
        assert_eq!(forfeits_at(|_| 500), Some(3));
        assert_eq!(forfeits_at(|_| 40), Some(8));
        assert_eq!(forfeits_at(|turn| 300 * (turn % 2)), Some(9));
        assert_eq!(forfeits_at(|_| 25), None);
        assert_eq!(
            forfeits_at(|turn| if turn % 30 == 0 { 600 } else { 10 }),
            None
        );
    }
}
