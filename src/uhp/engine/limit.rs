//! The argument of `bestmove`.

use std::time::Duration;

use crate::search::{Limits, MAX_DEPTH};

/// A tenth of the time, within these bounds, is left for the reply to reach the client.
const MIN_MARGIN: Duration = Duration::from_millis(5);
const MAX_MARGIN: Duration = Duration::from_millis(50);

pub(super) struct MoveRequest {
    pub search: Limits,
    thinking_time: Option<Duration>,
    /// Whether nothing but that time ends the search.
    is_timed: bool,
}

/// A limit that the engine keeps to, whatever it is asked for.
#[derive(Clone, Copy)]
pub enum OwnLimit {
    Depth(u8),
    Nodes(u64),
    Time(Duration),
}

impl MoveRequest {
    pub fn parse(text: &str, quiescence: u8) -> Result<Self, String> {
        let untimed = |search| Self {
            search,
            thinking_time: None,
            is_timed: false,
        };
        let timed = |time: Duration| Self {
            search: Limits::depth(MAX_DEPTH, quiescence),
            thinking_time: Some(time.saturating_sub((time / 10).clamp(MIN_MARGIN, MAX_MARGIN))),
            is_timed: true,
        };
        let text = text.to_ascii_lowercase();
        match text.split_whitespace().take(3).collect::<Vec<_>>()[..] {
            ["depth", depth] => depth
                .parse()
                .ok()
                .filter(|depth| (1..=MAX_DEPTH).contains(depth))
                .map(|depth| untimed(Limits::depth(depth, quiescence)))
                .ok_or(format!("depth must be from 1 to {MAX_DEPTH}")),
            ["nodes", nodes] => nodes
                .parse()
                .ok()
                .filter(|&nodes| nodes > 0)
                .map(|nodes| untimed(Limits::nodes(nodes, quiescence)))
                .ok_or("nodes must be a whole number above 0".into()),
            ["time", time] => (parse_clock(time).map(timed)).ok_or("time must be hh:mm:ss".into()),
            ["seconds", seconds] => (parse_seconds(seconds).map(timed))
                .ok_or("seconds must be a number that is not negative".into()),
            _ => Err("bestmove needs depth N, time hh:mm:ss, seconds S or nodes N".into()),
        }
    }

    /// The `own` limit takes the place of the request's, but a time that was asked for still holds.
    pub fn under(mut self, own: Option<OwnLimit>) -> Self {
        let quiescence = self.search.quiescence;
        (self.search, self.is_timed) = match own {
            None => return self,
            Some(OwnLimit::Depth(depth)) => (Limits::depth(depth, quiescence), false),
            Some(OwnLimit::Nodes(nodes)) => (Limits::nodes(nodes, quiescence), false),
            Some(OwnLimit::Time(time)) => {
                self.thinking_time = Some(self.thinking_time.map_or(time, |asked| asked.min(time)));
                (Limits::depth(MAX_DEPTH, quiescence), true)
            }
        };
        self
    }

    pub fn is_timed(&self) -> bool {
        self.is_timed
    }

    pub fn is_up(&self, elapsed: Duration) -> bool {
        self.thinking_time.is_some_and(|time| elapsed >= time)
    }
}

fn parse_clock(text: &str) -> Option<Duration> {
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':')?;
    let [hours, minutes] = [hours, minutes].map(|part| part.parse::<u32>().ok().map(u64::from));
    Duration::from_secs(hours? * 3600 + minutes? * 60).checked_add(parse_seconds(seconds)?)
}

fn parse_seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinking_ends_before_the_time_does_in_either_spelling() {
        for (text, millis) in [
            ("time 01:02:03", 3_722_950),
            ("time 00:00:00.25", 225),
            ("seconds 0.25", 225),
            ("seconds 0.001", 0),
        ] {
            let limit = MoveRequest::parse(text, 0).unwrap();
            assert_eq!(limit.thinking_time, Some(Duration::from_millis(millis)));
        }
    }

    #[test]
    fn an_own_limit_never_outlasts_the_time_that_was_asked_for() {
        let second = Duration::from_secs(1);
        for (text, own, millis) in [
            ("seconds 0.25", OwnLimit::Depth(9), 225),
            ("seconds 0.25", OwnLimit::Time(second), 225),
            ("seconds 5", OwnLimit::Time(second), 1000),
            ("depth 30", OwnLimit::Time(second), 1000),
        ] {
            let limit = MoveRequest::parse(text, 0).unwrap().under(Some(own));
            assert_eq!(limit.thinking_time, Some(Duration::from_millis(millis)));
        }
    }
}
