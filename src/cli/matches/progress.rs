//! Shows how far a match has come: as a bar, or in the log where there is no terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::logs::BARS;
use crate::contest::Results;
use crate::stats::Pentanomial;
use crate::store::query::MatchSummary;

const LOG_EVERY: Duration = Duration::from_secs(10);

/// Dropping it clears the bar.
pub struct Progress {
    bar: ProgressBar,
    next_log: Duration,
}

impl Progress {
    pub fn new(total_pairs: u64) -> Self {
        let style =
            ProgressStyle::with_template("{bar:24} {pos}/{len} pairs, {eta} left  {wide_msg}");
        let style = style.expect("the template is valid");
        let bar = BARS.add(ProgressBar::new(total_pairs).with_style(style));
        bar.tick();
        Self {
            bar,
            next_log: LOG_EVERY,
        }
    }

    /// The pairs that the match has already do not count towards its speed.
    pub fn of(summary: &MatchSummary) -> Self {
        let progress = Self::new(summary.contest.planned_games / 2);
        progress.bar.set_position(summary.contest.games / 2);
        progress.bar.reset_eta();
        progress
    }

    pub fn show_match(&mut self, summary: &MatchSummary) {
        let contest = &summary.contest;
        let results = Results {
            wins: contest.wins,
            draws: contest.draws,
            losses: contest.losses,
        };
        let duel =
            (summary.entrants.len() == 2).then_some((results, Pentanomial(contest.pentanomial)));
        self.show(
            contest.games / 2,
            duel,
            summary.sprt.as_ref().map(|test| test.llr),
        );
    }

    /// `duel` has the first player's results, if there are only two.
    pub fn show(&mut self, played: u64, duel: Option<(Results, Pentanomial)>, llr: Option<f64>) {
        let mut score = String::new();
        if let Some((results, pairs)) = duel.filter(|_| played > 0) {
            score = format!("{results}  Elo {}", pairs.elo());
            score.extend(llr.map(|llr| format!("  LLR {llr:.2}")));
        }
        if self.bar.is_hidden() && self.bar.elapsed() >= self.next_log {
            self.next_log = self.bar.elapsed() + LOG_EVERY;
            let total = self.bar.length().unwrap_or_default();
            tracing::info!("{played}/{total} pairs  {score}");
        }
        self.bar.set_position(played);
        self.bar.set_message(score);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
