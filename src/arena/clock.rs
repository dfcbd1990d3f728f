//! A game clock: a player's time for all of its moves.

use std::{fmt, str::FromStr, time::Duration};

use serde::{Deserialize, Serialize};

/// A move may end this long after the time is up, since the time of a pipe or of the
/// system's scheduler is not the player's.
const GRACE: Duration = Duration::from_millis(100);
/// A player plans for so many more moves.
const MOVES_TO_GO: u32 = 20;
const LEAST_FOR_A_MOVE: Duration = Duration::from_millis(1);
const SHORTEST_CLOCK: Duration = Duration::from_millis(10);
const MOST_SECONDS: f64 = 86_400.0;
/// What a move costs an engine that cannot be given less than a second.
const WHOLE_SECOND_MOVE: Duration = Duration::from_millis(1020);

/// Written as `BASE+INCREMENT` or `BASE`, in seconds or as `MINUTES:SECONDS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    base: Duration,
    /// Added after each move.
    increment: Duration,
}

impl TimeControl {
    /// What the first move of a game is given.
    pub fn first_move(self) -> Duration {
        Clock::new(self, 0).for_this_move()
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.contains('/') {
            return Err(
                "a clock for a number of moves is not kept; give BASE+INCREMENT, such as 60+1",
            );
        }
        let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
        match (parse_time(base), parse_time(increment)) {
            (Some(base), Some(increment)) if base.max(increment) >= SHORTEST_CLOCK => {
                Ok(Self { base, increment })
            }
            _ => Err(
                "expected BASE+INCREMENT in seconds, such as 60+1 or 1:30+0.5, from 0.01 to 86400",
            ),
        }
    }
}

/// `90`, `90s`, `1:30` or `0:01:30`.
fn parse_time(text: &str) -> Option<Duration> {
    let text = text.trim();
    let mut seconds = 0.0;
    for part in text.strip_suffix('s').unwrap_or(text).splitn(3, ':') {
        let part: f64 = part.parse().ok()?;
        if part.is_sign_negative() {
            return None;
        }
        seconds = 60.0 * seconds + part;
    }
    (seconds <= MOST_SECONDS).then(|| Duration::from_secs_f64(seconds))
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (base, increment) = (self.base.as_secs_f64(), self.increment.as_secs_f64());
        write!(f, "{base}+{increment}")
    }
}

/// One player's clock in one game.
pub(super) struct Clock {
    left: Duration,
    increment: Duration,
    /// The most that the player may still have to make, the present one included.
    moves_left: u32,
}

impl Clock {
    /// For a game that may last so many more `plies`. A clock with no base begins with one increment.
    pub fn new(control: TimeControl, plies: u32) -> Self {
        let TimeControl { base, increment } = control;
        Self {
            left: if base < SHORTEST_CLOCK {
                base + increment
            } else {
                base
            },
            increment,
            moves_left: plies.div_ceil(2),
        }
    }

    /// In whole milliseconds, and never so much that a slow answer loses the game.
    pub fn for_this_move(&self) -> Duration {
        let time = (self.left / MOVES_TO_GO + self.increment * 3 / 4).min(self.left / 2);
        Duration::from_millis(time.as_millis() as u64).max(LEAST_FOR_A_MOVE)
    }

    /// The same for an engine that takes no fraction. It leaves a second for each later move, and
    /// is never 0, which some engines take for no limit.
    pub fn whole_seconds_for_this_move(&self) -> Duration {
        let spare = self.left.saturating_sub(self.least_for_whole_seconds());
        let time = self.for_this_move().min(spare + Duration::from_secs(1));
        Duration::from_secs(time.as_secs().max(1))
    }

    /// Whether a second for every move lasts to the end of the longest game.
    pub fn suits_whole_seconds(&self) -> bool {
        self.left >= self.least_for_whole_seconds()
    }

    fn least_for_whole_seconds(&self) -> Duration {
        let loss = WHOLE_SECOND_MOVE.saturating_sub(self.increment);
        WHOLE_SECOND_MOVE + loss * self.moves_left.saturating_sub(1)
    }

    /// A move that takes longer loses the game.
    pub fn most_for_this_move(&self) -> Duration {
        self.left + GRACE
    }

    pub fn press(&mut self, used: Duration) {
        self.left = self.left.saturating_sub(used) + self.increment;
        self.moves_left = self.moves_left.saturating_sub(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_that_takes_what_it_is_given_uses_its_time_and_never_runs_out() {
        for (control, first, least_used) in [
            ("60+1", 3.75, 140.0),
            ("10", 0.5, 9.9),
            ("1+5", 0.5, 360.0),
            ("0+0.05", 0.025, 4.0),
        ] {
            let control: TimeControl = control.parse().unwrap();
            assert_eq!(control.first_move().as_secs_f64(), first);
            let (mut clock, mut used) = (Clock::new(control, 200), Duration::ZERO);
            for _ in 0..100 {
                let time = clock.for_this_move();
                assert!(time < clock.left, "{control}");
                clock.press(time);
                used += time;
            }
            assert!(used.as_secs_f64() > least_used, "{control}: {used:?}");
        }
    }

    #[test]
    fn whole_seconds_last_a_whole_game_on_any_clock_that_suits_them() {
        for (control, suits) in [
            ("10+0.1", false),
            ("60", false),
            ("110", true),
            ("300", true),
            ("60+0.5", true),
            ("5+1", true),
        ] {
            let mut clock = Clock::new(control.parse().unwrap(), 200);
            assert_eq!(clock.suits_whole_seconds(), suits, "{control}");
            let lasts = (0..100).all(|_| {
                let used = clock.whole_seconds_for_this_move() + Duration::from_millis(15);
                let is_in_time = used <= clock.left;
                clock.press(used);
                is_in_time
            });
            assert_eq!(lasts, suits, "{control}");
        }
    }

    #[test]
    fn a_clock_is_read_as_other_match_runners_write_it() {
        for (text, expected) in [
            ("0:02+0.01", "2+0.01"),
            ("0+0.05", "0+0.05"),
            ("1:30", "90+0"),
            ("1:00:00+30", "3600+30"),
            ("10s+0.1s", "10+0.1"),
        ] {
            assert_eq!(text.parse::<TimeControl>().unwrap().to_string(), expected);
        }
        for text in [
            "0", "0+0", "", "1:-30", "-0:30", "1:2:3:4", "NaN", "inf+1", "40/60", "1+",
        ] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
