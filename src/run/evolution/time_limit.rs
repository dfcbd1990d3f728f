//! How a run with `stop.minutes` divides its time, so that its ending lies inside the limit. Pure.
//!
//! Times are seconds of the run, without its pauses. The ending is the last fit, the last
//! challenges and the final proof. A part of it that overruns its share is cut short.

/// The ending is given at most this share of the limit.
const MOST_FOR_THE_ENDING: f64 = 0.25;
/// It has this share even if it begins late, as it does when a limit is lowered.
const LEAST_FOR_THE_ENDING: f64 = 0.05;
/// About the share of a run's time that its last fit takes.
const LAST_FIT: f64 = 0.04;

/// Of the time that is left when each begins.
pub const SHARE_OF_A_CHALLENGE: f64 = 0.25;
pub const SHARE_OF_THE_LAST_FIT: f64 = 0.6;

/// What a run has used, and has still to do, in the schedule's units of work.
#[derive(Clone, Copy)]
pub struct Forecast {
    pub seconds: f64,
    pub work: u64,
    pub work_of_a_tournament: u64,
    pub work_of_the_ending: u64,
    pub has_a_last_fit: bool,
}

#[derive(Clone, Copy)]
pub struct TimeLimit {
    seconds: f64,
    /// The part of it that shares are of: all, or what a finished run has been extended by.
    stretch: f64,
}

impl TimeLimit {
    /// `finished_at` is 0 unless the run has had an ending before.
    pub fn new(minutes: f64, finished_at: f64) -> Self {
        let seconds = 60.0 * minutes;
        Self {
            seconds,
            stretch: (seconds - finished_at).max(0.0),
        }
    }

    /// When the ending has to begin.
    pub fn end_of_tuning(self, forecast: Forecast) -> f64 {
        let most = MOST_FOR_THE_ENDING * self.stretch;
        let Some(games) = forecast.seconds_for(forecast.work_of_the_ending) else {
            return self.seconds - most;
        };
        let fit = if forecast.has_a_last_fit {
            LAST_FIT * self.seconds
        } else {
            0.0
        };
        self.seconds - most.min(games + fit)
    }

    /// Whether less than half of another tournament could be played.
    pub fn is_reached(self, forecast: Forecast) -> bool {
        let next = forecast.seconds_for(forecast.work_of_a_tournament / 2);
        forecast.seconds + next.unwrap_or(0.0) >= self.end_of_tuning(forecast)
    }

    /// When an ending that begins at `now` has to be over.
    pub fn end_of_run(self, now: f64) -> f64 {
        self.seconds.max(now + LEAST_FOR_THE_ENDING * self.stretch)
    }
}

impl Forecast {
    /// At the pace so far, if there is one.
    fn seconds_for(self, work: u64) -> Option<f64> {
        (self.work > 0).then(|| self.seconds * work as f64 / self.work as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a run that does 100 units of work a second.
    fn after(seconds: u64, work_of_the_ending: u64) -> Forecast {
        Forecast {
            seconds: seconds as f64,
            work: 100 * seconds,
            work_of_a_tournament: 1000,
            work_of_the_ending,
            has_a_last_fit: false,
        }
    }

    #[test]
    fn tuning_ends_in_time_for_the_ending_but_keeps_three_quarters_of_the_limit() {
        let limit = TimeLimit::new(10.0, 0.0);
        assert_eq!(limit.end_of_tuning(after(100, 3000)), 570.0);
        assert!(!limit.is_reached(after(564, 3000)) && limit.is_reached(after(565, 3000)));
        assert_eq!(limit.end_of_tuning(after(100, 1_000_000)), 450.0);
        assert_eq!(limit.end_of_tuning(after(0, 3000)), 450.0);
    }

    #[test]
    fn a_short_extension_is_mostly_tuning_too() {
        let limit = TimeLimit::new(11.0, 600.0);
        assert_eq!(limit.end_of_tuning(after(600, 10_000)), 645.0);
    }

    #[test]
    fn an_ending_that_begins_late_is_short() {
        let limit = TimeLimit::new(10.0, 0.0);
        assert_eq!(
            [450.0, 590.0].map(|now| limit.end_of_run(now)),
            [600.0, 620.0]
        );
    }
}
