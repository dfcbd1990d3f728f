//! A run's state in words, for every command that shows one.

use std::fmt;

use indicatif::DecimalBytes;

use crate::{
    run::Activity,
    stats::Estimate,
    store::{ContestKind, DiskUse, RunState, query::Verdict},
};

/// Where a run stands. As a whole it reads `generation 3/80, 512 games, 40/s, 4m 05s left`.
pub struct RunStatus {
    pub state: RunState,
    pub activity: Option<String>,
    pub generation: u32,
    pub generations: Option<u32>,
    pub games: u64,
    pub games_per_second: f64,
    pub seconds_left: Option<f64>,
}

impl RunStatus {
    /// Such as `3/80`.
    pub fn generation(&self) -> String {
        match self.generations {
            Some(limit) => format!("{}/{limit}", self.generation),
            None => self.generation.to_string(),
        }
    }

    /// What there is to say beside the state: that it prepares, or plays its final proof.
    fn stage(&self) -> Option<&'static str> {
        let is = |activity: Activity| self.activity == Some(activity.to_string());
        if is(Activity::Preparing) {
            return Some("preparing");
        }
        is(Activity::Playing(ContestKind::Final)).then_some("final proof")
    }

    /// Such as `paused` or `stopped, final proof`.
    pub fn state(&self) -> String {
        match self.stage() {
            Some(stage) => format!("{}, {stage}", self.state),
            None => self.state.to_string(),
        }
    }

    pub fn time_left(&self) -> Option<String> {
        let is_advancing = self.state == RunState::Running && self.stage().is_none();
        let seconds = self.seconds_left.filter(|&left| is_advancing && left > 0.0);
        seconds.map(clock)
    }
}

impl fmt::Display for RunStatus {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (generation, games, speed) = (self.generation(), self.games, self.games_per_second);
        write!(f, "generation {generation}, {games} games, {speed:.0}/s")?;
        if self.state != RunState::Running {
            return write!(f, ", {}", self.state());
        }
        if let Some(stage) = self.stage() {
            return write!(f, ", {stage}");
        }
        match self.time_left() {
            Some(left) => write!(f, ", {left} left"),
            None => Ok(()),
        }
    }
}

/// Such as `12.16 MB used, about 3.10 GB at its limit, 65.02 GB free`.
pub fn disk_in_words(disk: &DiskUse) -> String {
    let mut words = format!("{} used", DecimalBytes(disk.used_bytes));
    if let Some(expected) = disk.expected_bytes {
        words += &format!(", about {} at its limit", DecimalBytes(expected));
    }
    if let Some(free) = disk.free_bytes {
        words += &format!(", {} free", DecimalBytes(free));
    }
    words
}

/// Whether a run has more to gain, and how much. A run with no prospect has decided no challenge.
pub fn verdict_in_words(prospect: Option<(Verdict, Estimate)>) -> String {
    let Some((verdict, Estimate { elo, low, high })) = prospect else {
        return "too short to have gained anything, since no challenge has been decided".to_owned();
    };
    let [elo, low, high] = [elo, low, high].map(|figure| figure.round() as i64);
    format!(
        "{}; another doubling of CPU time is likely to give {elo:+} [{low:+}, {high:+}] Elo",
        verdict.in_words()
    )
}

/// Such as `4m 05s` or `2h 10m`.
pub fn clock(seconds: f64) -> String {
    match seconds.round() as u64 {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_is_shown_only_while_the_generations_advance() {
        for (state, activity, ending) in [
            (RunState::Running, "tournament", "4m 05s left"),
            (RunState::Running, "final", "final proof"),
            (RunState::Paused, "", "paused"),
            (RunState::Stopped, "final", "stopped, final proof"),
        ] {
            let status = RunStatus {
                state,
                activity: Some(activity.to_owned()),
                generation: 3,
                generations: Some(80),
                games: 512,
                games_per_second: 40.2,
                seconds_left: Some(245.0),
            };
            assert_eq!(
                status.to_string(),
                format!("generation 3/80, 512 games, 40/s, {ending}")
            );
        }
    }
}
