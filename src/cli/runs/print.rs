//! The API's replies as text for a terminal.

use crate::{
    cli::status::{RunStatus, disk_in_words, verdict_in_words},
    formats::terminal::{self, plain},
    http::replies::{Champion, Run, Worker},
    run::SubjectKind,
    stats::Estimate,
    store::{
        RunState,
        query::{ContestSummary, Elo, LeadBasis, LogEntry, MatchSummary},
    },
};

/// Stands for what there is none of.
const NONE: &str = "-";

pub fn status(run: &Run) -> RunStatus {
    RunStatus {
        state: run.state,
        activity: run.activity.clone(),
        generation: run.generation,
        generations: run.generations,
        games: run.games,
        games_per_second: run.games_per_second,
        seconds_left: run.seconds_left,
    }
}

pub fn runs(runs: &[Run]) -> String {
    let heading = [
        "ID",
        "STATE",
        "GENERATION",
        "GAMES",
        "GAMES/S",
        "SHARE",
        "CHAMPION'S ELO",
        "NAME",
    ];
    let row = |run: &Run| {
        [
            run.id.to_string(),
            run.state.to_string(),
            status(run).generation(),
            run.games.to_string(),
            format!("{:.0}", run.games_per_second),
            run.share.to_string(),
            or_none(run.champion.as_ref().and_then(first_proof)),
            run.name.clone(),
        ]
    };
    table(heading, runs.iter().map(row))
}

fn is_the_start(champion: &Champion) -> bool {
    champion.generation == 0
}

fn first_proof(champion: &Champion) -> Option<String> {
    let proof = champion.yardsticks.first()?;
    let remark = if is_the_start(champion) {
        " (its start)"
    } else {
        ""
    };
    Some(format!(
        "{} against {}{remark}",
        elo(proof.elo),
        proof.b.name
    ))
}

pub fn run(run: &Run) -> String {
    let (status, mut lines) = (status(run), Vec::new());
    let mut add = |label: &str, text: String| lines.push([label.to_owned(), text]);
    add("name", run.name.clone());
    add("state", status.state());
    if let Some(message) = &run.message {
        add("because", message.clone());
    }
    let command = run.config.engine.command.as_deref().unwrap_or_default();
    let (label, subject) = match run.kind {
        SubjectKind::Linear | SubjectKind::Network => {
            ("tunes", format!("{} weights", run.features))
        }
        SubjectKind::Margins => ("tunes", "search margins".to_owned()),
        SubjectKind::Engine => ("engine run", format!("tunes {command}")),
    };
    add(label, format!("{subject} for {}", run.game_type));
    add("generation", status.generation());
    add("games", run.games.to_string());
    if run.state == RunState::Running {
        add(
            "speed",
            format!("{:.0} games a second", run.games_per_second),
        );
    }
    if let Some(left) = status.time_left() {
        add("time left", left);
    }
    let limits: Vec<String> = run.limits.0.iter().map(ToString::to_string).collect();
    if !limits.is_empty() {
        add("ends after", limits.join(", or "));
    }
    add("disk", disk_in_words(&run.disk));
    add("share", run.share.to_string());
    if let Some(champion) = &run.champion {
        let mut who = format!("{} (individual {})", champion.name, champion.id);
        if is_the_start(champion) {
            who += ", which the run started from";
        }
        add("champion", who);
        for figure in figures(run, champion) {
            add("", figure);
        }
    }
    let prospect = run
        .trend
        .verdict
        .zip(run.trend.next_doubling.map(Estimate::from));
    if prospect.is_some() || matches!(run.state, RunState::Finished | RunState::Stopped) {
        add("verdict", verdict_in_words(prospect));
    }
    for warning in run.disk.warning.iter().chain(&run.warnings) {
        add("warning", warning.clone());
    }
    if let Some(advice) = &run.trend.advice {
        add("advice", advice.clone());
    }
    table(["run", &run.id.to_string()], lines.into_iter())
}

/// The champion's Elo on the ladder, and against each yardstick.
fn figures(run: &Run, champion: &Champion) -> Vec<String> {
    let (trend, mut lines) = (&run.trend, Vec::new());
    // A proof against the start is given once.
    let is_the_lead = |proof: &ContestSummary| {
        trend.over_start.as_ref().is_some_and(|lead| {
            (lead.champion.id, lead.basis, lead.games)
                == (champion.id, LeadBasis::Games, proof.games)
                && Estimate::from(lead.elo) == proof.elo.into()
        })
    };
    let proof_of_lead = champion.yardsticks.iter().position(is_the_lead);
    if !is_the_start(champion) {
        if let Some(lead) = trend
            .over_start
            .as_ref()
            .filter(|_| proof_of_lead.is_none())
        {
            let (figure, games, search) = (elo(lead.elo), lead.games, &lead.search);
            let basis = match lead.basis {
                LeadBasis::Games => "in",
                LeadBasis::Steps => "as a sum of steps, on a ladder of",
            };
            let mut line = format!("{figure} Elo over the start {basis} {games} games at {search}");
            if lead.champion.id != champion.id {
                line += &format!(", for the earlier champion {}", lead.champion.name);
            }
            lines.push(line);
        }
        if let Some(gain) = trend.elo.measured() {
            let gain = elo(gain);
            lines.push(format!("{gain} Elo over the last doubling of CPU time"));
        }
    }
    for (place, proof) in champion.yardsticks.iter().enumerate() {
        let ContestSummary {
            b, games, search, ..
        } = proof;
        let (figure, name) = (elo(proof.elo), &b.name);
        if Some(place) == proof_of_lead {
            let line =
                format!("{figure} Elo over the start in {games} games against {name} at {search}");
            lines.insert(0, line);
        } else {
            lines.push(format!(
                "{figure} Elo against {name}, {games} games at {search}"
            ));
        }
    }
    lines
}

pub fn log(entries: &[LogEntry]) -> String {
    let row = |entry: &LogEntry| {
        [
            entry.at.to_string(),
            entry.kind.to_string(),
            entry.message.clone(),
        ]
    };
    table(["TIME", "KIND", "MESSAGE"], entries.iter().map(row))
}

pub fn matches(summaries: &[MatchSummary]) -> String {
    let heading = [
        "ID",
        "STATE",
        "GAMES",
        "SHARE",
        "ELO OF THE FIRST PLAYER",
        "SPRT",
        "NAME",
    ];
    let row = |summary: &MatchSummary| {
        let contest = &summary.contest;
        let test = summary.sprt.as_ref().map(|test| match test.verdict {
            Some(verdict) => word(verdict),
            None => format!("LLR {:.2}", test.llr),
        });
        [
            contest.id.to_string(),
            contest.state.to_string(),
            format!("{}/{}", contest.games, contest.planned_games),
            summary.share.to_string(),
            or_none((contest.games > 0).then(|| elo(contest.elo))),
            or_none(test),
            summary.name.clone(),
        ]
    };
    table(heading, summaries.iter().map(row))
}

pub fn match_heading(summary: &MatchSummary) -> String {
    let ContestSummary {
        id,
        state,
        games,
        planned_games,
        verdict,
        ..
    } = &summary.contest;
    let name = &summary.name;
    let mut heading = format!("Match {id} \"{name}\": {state}, {games} of {planned_games} games");
    heading.extend(verdict.iter().map(|cause| format!(": {cause}")));
    plain(&heading)
}

pub fn workers(workers: &[Worker]) -> String {
    let heading = [
        "NAME",
        "HOST",
        "STATE",
        "THREADS",
        "GAMES/S",
        "FAULTS",
        "LAST CONTACT",
        "MESSAGE",
    ];
    let row = |worker: &Worker| {
        [
            worker.name.clone(),
            worker.host.clone(),
            word(worker.state),
            worker.threads.to_string(),
            format!("{:.0}", worker.games_per_second),
            worker.faults.to_string(),
            worker.last_contact.to_string(),
            or_none(worker.message.clone()),
        ]
    };
    table(heading, workers.iter().map(row))
}

/// What the API calls a variant.
fn word(variant: impl serde::Serialize) -> String {
    serde_json::json!(variant)
        .as_str()
        .unwrap_or(NONE)
        .to_owned()
}

fn or_none(text: Option<String>) -> String {
    text.unwrap_or_else(|| NONE.to_owned())
}

fn elo(figure: Elo) -> String {
    Estimate::from(figure).to_string()
}

fn table<const N: usize>(heading: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    terminal::table(&[], [heading.map(String::from)].into_iter().chain(rows))
}
