//! When a run ends, and how long it may wait for anything before that.

use std::fmt;

use super::{Evolution, time_limit::Forecast};
use crate::run::session::Deadline;

/// The limit that has ended a run.
#[derive(Clone, Copy)]
pub enum Reached {
    Generations(u32),
    Games(u64),
    Minutes(f64),
    Plateau(u32),
    Gain(f64),
}

/// A run's games and seconds at one moment.
#[derive(Clone, Copy)]
pub struct Totals {
    pub games: u64,
    pub seconds: f64,
}

impl fmt::Display for Reached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Generations(generation) => write!(f, "reached generation {generation}"),
            Self::Games(games) => write!(f, "reached {games} games"),
            Self::Minutes(minutes) => write!(f, "reached {minutes} minutes"),
            Self::Plateau(reign) => write!(f, "no new champion in {reign} generations"),
            Self::Gain(elo) => write!(f, "its last doubling surely gained less than {elo} Elo"),
        }
    }
}

impl Evolution<'_, '_> {
    /// Open trials are left out, since how far they have come is a matter of timing.
    pub(super) fn totals(&self) -> Totals {
        let (games, seconds) = self.session.totals();
        Totals {
            games: self.totals_before.games + games - self.session.games_in_background(),
            seconds: self.totals_before.seconds + seconds,
        }
    }

    /// The limit that makes this generation the last, if its tournament left these totals.
    pub(super) fn limit_reached(&self, totals: Totals) -> Option<Reached> {
        if self
            .plan
            .generations
            .is_some_and(|most| self.generation >= most)
        {
            return Some(Reached::Generations(self.generation));
        }
        if let Some(most) = self.plan.stop.games.filter(|&most| totals.games >= most) {
            return Some(Reached::Games(most));
        }
        if let (Some(most), Some(least)) = (self.checkpoint.most_gain, self.plan.stop.gain)
            && most < least
        {
            return Some(Reached::Gain(least));
        }
        let minutes = self.plan.stop.minutes?;
        let is_reached = self.time_limit?.is_reached(self.forecast(totals.seconds));
        is_reached.then_some(Reached::Minutes(minutes))
    }

    /// A plateau is reached by a challenge that leaves an old champion in place.
    pub(super) fn plateau_reached(&self) -> Option<Reached> {
        let reign = self.generation - self.champion.generation;
        (reign >= self.plan.stop.plateau?).then_some(Reached::Plateau(reign))
    }

    /// Whether waiting for challenges and fits has taken the time of another tournament.
    pub(super) fn time_is_up(&self) -> Option<Reached> {
        let has_passed = self.session.has_passed(self.end_of_tuning());
        self.plan
            .stop
            .minutes
            .filter(|_| has_passed)
            .map(Reached::Minutes)
    }

    /// From now on the run waits until the end of its limit, and not just of its tuning.
    pub(super) fn begin_ending(&mut self) {
        if let Some(limit) = self.time_limit {
            let now = self.totals().seconds;
            self.end_of_run.get_or_insert(limit.end_of_run(now));
        }
    }

    /// How long the run may wait for something. In its ending, that is a `share` of what is left.
    pub(super) fn deadline(&self, share: f64) -> Deadline {
        let Some(end) = self.end_of_run else {
            return self.end_of_tuning();
        };
        let now = self.totals().seconds;
        self.deadline_at(now + share * (end - now))
    }

    /// The end of the limit itself.
    pub(super) fn last_deadline(&self) -> Deadline {
        let end = self
            .time_limit
            .map(|limit| limit.end_of_run(self.totals_before.seconds));
        end.map_or(Deadline::NEVER, |end| self.deadline_at(end))
    }

    fn end_of_tuning(&self) -> Deadline {
        let Some(limit) = self.time_limit else {
            return Deadline::NEVER;
        };
        self.deadline_at(limit.end_of_tuning(self.forecast(self.totals().seconds)))
    }

    fn deadline_at(&self, seconds_of_the_run: f64) -> Deadline {
        Deadline::after(seconds_of_the_run - self.totals_before.seconds)
    }

    fn forecast(&self, seconds: f64) -> Forecast {
        let schedule = self.schedule();
        Forecast {
            seconds,
            work: self.checkpoint.progress.work,
            work_of_a_tournament: schedule.work_of_a_tournament(),
            work_of_the_ending: schedule.work_of_the_ending(),
            has_a_last_fit: self.plan.subject.learner().is_some(),
        }
    }
}
