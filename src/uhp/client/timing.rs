//! How a time for a move is written. UHP has whole seconds only, and engines take a fraction
//! in one of two ways, or not at all.

use std::time::Duration;

#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// `bestmove time 00:00:01.5`
    Clock,
    /// `bestmove seconds 1.5`
    Seconds,
}

impl Spelling {
    pub const OF_FRACTIONS: [Self; 2] = [Self::Clock, Self::Seconds];

    pub fn command(self, time: Duration) -> String {
        let digits = format!(".{:09}", time.subsec_nanos());
        let fraction = digits.trim_end_matches('0').trim_end_matches('.');
        let seconds = time.as_secs();
        match self {
            Self::Clock => format!(
                "bestmove time {:02}:{:02}:{:02}{fraction}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            ),
            Self::Seconds => format!("bestmove seconds {seconds}{fraction}"),
        }
    }
}

/// Why an engine that takes no fraction cannot be given exactly `time`.
pub(super) fn refusal(time: Duration) -> String {
    let [first, second] = Spelling::OF_FRACTIONS.map(|spelling| spelling.command(time));
    format!("it refuses both `{first}` and `{second}`; give it a whole number of seconds")
}
