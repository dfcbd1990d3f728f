//! A run's ladder in words, and as a curve for a terminal.

use super::progress::clock;
use crate::store::query::{RunLadder, RunRow, Trend};

const CURVE_ROWS: i32 = 7;
const LONGEST_BAR: f64 = 30.0;

/// The start's lead over itself is exactly 0, which is no measurement.
fn has_a_gain_to_show(ladder: &RunLadder) -> bool {
    ladder.curve().any(|(reign, _)| reign.generation > 0)
}

/// One line for the progress bar. There is none before a new champion has been rated.
pub fn in_brief(ladder: &RunLadder, run: &RunRow) -> Option<String> {
    let lead = ladder.over_start().filter(|_| has_a_gain_to_show(ladder))?;
    let mut line = format!("champion {lead} Elo over the start");
    if let Some(gains) = ladder.gains(run) {
        line += &format!(
            ", {} in the last doubling of CPU time",
            gains.over_last_doubling
        );
    }
    Some(line)
}

pub fn in_full(ladder: &RunLadder, run: &RunRow) -> Vec<String> {
    let lead = ladder.over_start().filter(|_| has_a_gain_to_show(ladder));
    let (Some(lead), Some(search)) = (lead, ladder.search()) else {
        return Vec::new();
    };
    let games = ladder.games();
    let mut lines = vec![format!(
        "  over the start: {lead} Elo (95%) on a ladder of {games} fresh games at {search}"
    )];
    lines.extend(curve(ladder, run));
    if let Some(gains) = ladder.gains(run) {
        let verdict = match gains.trend() {
            Trend::Improving => "still improving",
            Trend::Flat => "no longer improving",
            Trend::Early => "too few games to tell whether it still improves",
        };
        let gain = gains.over_last_doubling;
        lines.push(format!(
            "  over the last doubling of CPU time: {gain} Elo, {verdict}"
        ));
    }
    lines
}

/// A bar for the champion at each of the last few doublings of the run's CPU time.
fn curve(ladder: &RunLadder, run: &RunRow) -> Vec<String> {
    let highest = ladder.curve().map(|(_, lead)| lead.elo).fold(1.0, f64::max);
    let times = (0..CURVE_ROWS)
        .rev()
        .map(|back| run.cpu_seconds / 2_f64.powi(back));
    let row = |seconds: f64| {
        let (_, lead) = ladder.champion_at(seconds)?;
        let bar = "#".repeat((LONGEST_BAR * lead.elo / highest).round() as usize);
        let row = format!(
            "    after {:>7} of CPU time {:>+6.0} {bar}",
            clock(seconds),
            lead.elo
        );
        Some(row.trim_end().to_owned())
    };
    times
        .filter(|&seconds| seconds >= 1.0)
        .filter_map(row)
        .collect()
}
