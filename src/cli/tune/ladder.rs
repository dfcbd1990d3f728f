//! A run's ladder in words, and as a curve for a terminal.

use crate::cli::status::{clock, verdict_in_words};
use crate::formats::terminal::{self, Align};
use crate::store::{
    Reader, StoreError,
    query::{Lead, LeadBasis, RunLadder, RunRow},
};

const CURVE_ROWS: i32 = 7;
const LONGEST_BAR: f64 = 30.0;

/// One line for the progress bar. There is none before a new champion has been measured.
pub async fn in_brief(reader: &Reader, run: &RunRow) -> Result<Option<String>, StoreError> {
    let ladder = reader.ladder(run.id).await?;
    let Some((champion, lead)) = ladder.over_start() else {
        return Ok(None);
    };
    let (name, elo, games) = (&champion.name, lead.estimate, lead.games);
    let mut line = match lead.basis {
        LeadBasis::Games => format!("champion {name} {elo} Elo over the start in {games} games"),
        LeadBasis::Steps => format!("champion {name} {elo} Elo over the start as a sum of steps"),
    };
    let gains = reader.gains(run).await?;
    if let Some(gain) = gains.and_then(|gains| gains.over_last_doubling) {
        line += &format!(", {gain} in the last doubling of CPU time");
    }
    Ok(Some(line))
}

/// The champion's figures. Those that a match would confirm come first.
pub async fn in_full(reader: &Reader, run: &RunRow) -> Result<Vec<String>, StoreError> {
    let ladder = reader.ladder(run.id).await?;
    let search = ladder.search().unwrap_or_default();
    let mut lead = ladder.lead_over_start(run.champion_id);
    let mut lines = Vec::new();
    for (yardstick, proof) in reader.published_proofs(run.champion_id).await? {
        let (elo, games, search) = (proof.pairs().elo(), proof.games, &proof.search);
        let forfeits = match proof.forfeits {
            0 => String::new(),
            count => format!(", {count} of them forfeited"),
        };
        let basis = format!("over {games} fresh games at {search}{forfeits}");
        let is_this_proof = |lead: &mut Lead| {
            (lead.basis, lead.estimate, lead.games) == (LeadBasis::Games, elo, games)
        };
        if lead.take_if(is_this_proof).is_some() {
            let line = format!("  over the start: {elo} Elo (95%) against {yardstick}, {basis}");
            lines.insert(0, line);
        } else {
            lines.push(format!("  against {yardstick}: {elo} Elo (95%) {basis}"));
        }
    }
    if let Some(lead) = lead {
        let (elo, games) = (lead.estimate, lead.games);
        let line = format!("  over the start: {elo} Elo (95%)");
        match lead.basis {
            LeadBasis::Games => lines.insert(
                0,
                format!("{line} in the {games} fresh games between the two at {search}"),
            ),
            LeadBasis::Steps => lines.push(format!(
                "{line} as a sum of steps, on a ladder of {games} fresh games at {search}"
            )),
        }
    }
    if let Some(gains) = reader.gains(run).await? {
        let gain = match gains.over_last_doubling {
            Some(gain) => format!("{gain} Elo on the ladder"),
            None => "no new champion".to_owned(),
        };
        lines.push(format!("  over the last doubling of CPU time: {gain}"));
    }
    let curve = curve(&ladder, run);
    if ladder.over_start().is_some() && !curve.is_empty() {
        let heading =
            "  progress, as a sum of steps between champions that a match need not confirm:";
        lines.push(heading.to_owned());
        lines.extend(curve);
    }
    Ok(lines)
}

pub async fn verdict(reader: &Reader, run: &RunRow) -> Result<String, StoreError> {
    let gains = reader.gains(run).await?;
    let prospect = reader.prospect(run, gains.as_ref()).await?;
    let prospect = prospect.map(|prospect| (prospect.verdict, prospect.next_doubling));
    Ok(verdict_in_words(prospect))
}

/// A bar for the champion at each of the last few doublings of the run's CPU time.
fn curve(ladder: &RunLadder, run: &RunRow) -> Vec<String> {
    let highest = ladder.curve().map(|(_, sum)| sum.elo).fold(1.0, f64::max);
    let times = (0..CURVE_ROWS)
        .rev()
        .map(|back| run.cpu_seconds / 2_f64.powi(back));
    let row = |seconds: f64| {
        let elo = ladder.sum_at(seconds)?.elo;
        let bar = "#".repeat((LONGEST_BAR * elo / highest).round() as usize);
        let time = format!("{} of CPU time", clock(seconds));
        Some(["    after".to_owned(), time, format!("{elo:+.0}"), bar])
    };
    let rows = times.filter(|&seconds| seconds >= 1.0).filter_map(row);
    let table = terminal::table(&[Align::Left, Align::Right, Align::Right], rows);
    let lines = table.lines().filter(|line| !line.is_empty());
    lines.map(str::to_owned).collect()
}
