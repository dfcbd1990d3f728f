//! A match's result as text for a terminal.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use super::{Duel, MoveTime, Report, SprtState, Standing};
use crate::{
    arena::Adjudication,
    contest::{Format, label, tell_apart},
    formats::terminal::{self, Align},
    stats::{Estimate, Verdict},
};

/// A longer name is shortened, and given whole once.
const WIDEST_NAME: usize = 32;

/// What each player is called in the text, by its name.
type Labels<'a> = HashMap<&'a str, String>;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.entrants.iter().map(|entrant| entrant.name.as_str());
        let mut short: Vec<_> = names.clone().map(|name| label(name, WIDEST_NAME)).collect();
        tell_apart(&mut short);
        let labels: Labels = names.zip(short).collect();

        let (heading, body) = match (self.format, &self.matches[..]) {
            (Format::Duel, [duel]) => {
                let sides = format!("{} against {}", labels[&*duel.a], labels[&*duel.b]);
                (format!("{sides}\n{}", self.conditions()), figures(duel))
            }
            (format, _) => {
                let title = match format {
                    Format::Gauntlet => "Gauntlet",
                    _ => "Round robin",
                };
                let (conditions, anchor) = (self.conditions(), &labels[&*self.anchor]);
                let heading = format!("{title}: {conditions}; Elo against {anchor}");
                (heading, self.table(&labels))
            }
        };
        let mut lines = vec![heading];
        lines.extend(self.introductions(&labels));
        lines.push(String::new());
        lines.extend(body);
        for Standing { name, time, .. } in &self.players {
            if let Some(time) = time {
                lines.push(format!("Time      {}: {time}", labels[&**name]));
            }
        }
        for Standing { name, forfeits, .. } in &self.players {
            if !forfeits.is_empty() {
                lines.push(format!(
                    "Forfeits  {}: {}",
                    labels[&**name],
                    counts(forfeits)
                ));
            }
        }
        // Control characters in other people's text would drive the terminal.
        let is_unsafe = |c: char| c.is_control() && c != '\n';
        f.write_str(&lines.join("\n").replace(is_unsafe, " "))
    }
}

impl fmt::Display for MoveTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mean, longest) = (self.mean_seconds, self.longest_seconds);
        write!(f, "{mean:.4} s a move, and {longest:.4} s at most")
    }
}

impl Report {
    fn conditions(&self) -> String {
        let mut parts = vec![self.game_type.clone(), self.search.clone()];
        parts.extend(self.book.iter().map(|book| format!("book {book}")));
        let adjudication = self
            .adjudication
            .as_ref()
            .and_then(|rule| rule.parse().ok());
        parts.extend(adjudication.map(Adjudication::in_words));
        parts.push(format!("seed {}", self.seed));
        parts.join(", ")
    }

    /// A line for each player of whom there is more to say than its label and the conditions.
    fn introductions(&self, labels: &Labels) -> Vec<String> {
        let mut lines = Vec::new();
        for entrant in &self.entrants {
            let label = &labels[&*entrant.name];
            let mut facts = Vec::new();
            if entrant.description != *label {
                facts.push(entrant.description.as_str());
            }
            facts.extend(
                entrant
                    .search
                    .as_deref()
                    .filter(|search| *search != self.search),
            );
            if !facts.is_empty() {
                lines.push(format!("  {label}: {}", facts.join("; ")));
            }
        }
        lines
    }

    fn table(&self, labels: &Labels) -> Vec<String> {
        let heading = [
            "Rank",
            "Player",
            "Elo",
            "95% interval",
            "Games",
            "Wins",
            "Draws",
            "Losses",
            "Score",
        ];
        let mut alignment = heading.map(|_| Align::Right);
        alignment[1] = Align::Left;
        let standings = (1..).zip(&self.players).map(|(rank, player): (u32, _)| {
            [
                rank.to_string(),
                labels[&*player.name].clone(),
                format!("{:+.1}", player.elo),
                format!("[{:+.1}, {:+.1}]", player.elo_low, player.elo_high),
                player.games.to_string(),
                player.results.wins.to_string(),
                player.results.draws.to_string(),
                player.results.losses.to_string(),
                format!("{:.1}%", player.results.percent()),
            ]
        });
        let standings = [heading.map(str::to_owned)].into_iter().chain(standings);
        let meetings = self.matches.iter().map(|duel| {
            [
                duel.results.to_string(),
                format!("Elo {}", estimate(duel)),
                format!("{} against {}", labels[&*duel.a], labels[&*duel.b]),
            ]
        });
        vec![
            terminal::table(&alignment, standings).trim_end().to_owned(),
            String::new(),
            terminal::table(&[Align::Left, Align::Left, Align::Left], meetings)
                .trim_end()
                .to_owned(),
        ]
    }
}

fn figures(duel: &Duel) -> Vec<String> {
    let (overall, white, black) = (duel.results, duel.as_white, duel.as_black);
    let (endings, plies) = (counts(&duel.endings), duel.mean_plies);
    let mut lines = vec![
        format!(
            "Games     {}: {overall} ({:.1}%)",
            duel.games,
            overall.percent()
        ),
        format!("As White  {white} ({:.1}%)", white.percent()),
        format!("As Black  {black} ({:.1}%)", black.percent()),
        format!(
            "Pairs     {:?} scored 0, 0.5, 1, 1.5 and 2",
            duel.pentanomial
        ),
        format!("Endings   {endings}; {plies:.0} plies a game"),
        format!("Elo       {} (95% interval)", estimate(duel)),
        format!(
            "LOS       {:.1}% (likelihood of superiority)",
            100.0 * duel.los
        ),
    ];
    if duel.games == 0 {
        lines = vec!["No pair has been played yet.".to_owned()];
    }
    lines.extend(duel.sprt.as_ref().map(sprt));
    lines
}

fn sprt(state: &SprtState) -> String {
    let SprtState {
        lo,
        hi,
        llr,
        lower,
        upper,
        ..
    } = state;
    let verdict = match state.verdict {
        Some(Verdict::H1) => format!("H1 accepted: the lead is nearer {hi} than {lo}"),
        Some(Verdict::H0) => format!("H0 accepted: the lead is nearer {lo} than {hi}"),
        None => "undecided".to_owned(),
    };
    format!("SPRT      LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}")
}

fn estimate(duel: &Duel) -> Estimate {
    Estimate {
        elo: duel.elo,
        low: duel.elo_low,
        high: duel.elo_high,
    }
}

fn counts(counts: &BTreeMap<String, u64>) -> String {
    let part = |(name, count): (&String, _)| format!("{count} {}", name.replace('_', " "));
    let parts: Vec<_> = counts.iter().map(part).collect();
    parts.join(", ")
}
