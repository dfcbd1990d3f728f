//! The API's replies as text for a terminal.

use serde_json::Value;

use crate::{cli::tune::clock, stats::Estimate};

pub fn reply(reply: &Value, as_json: bool, as_text: fn(&Value) -> String) -> String {
    if as_json {
        format!("{reply:#}\n")
    } else {
        as_text(reply)
    }
}

pub fn runs(runs: &Value) -> String {
    let header = [
        "ID",
        "STATE",
        "GENERATION",
        "GAMES",
        "GAMES/S",
        "SHARE",
        "CHAMPION'S ELO",
        "NAME",
    ];
    table(
        header,
        items(runs).map(|run| {
            [
                plain(&run["id"]),
                plain(&run["state"]),
                generation(run),
                plain(&run["games"]),
                rounded(&run["games_per_second"]),
                plain(&run["share"]),
                first_proof(run),
                plain(&run["name"]),
            ]
        }),
    )
}

/// Whether its start is still its champion.
fn is_unbeaten(run: &Value) -> bool {
    run["champion"]["generation"] == 0
}

fn first_proof(run: &Value) -> String {
    match items(&run["champion"]["yardsticks"]).next() {
        Some(proof) => {
            let remark = if is_unbeaten(run) { " (its start)" } else { "" };
            format!(
                "{} against {}{remark}",
                elo(proof),
                plain(&proof["b"]["name"])
            )
        }
        None => "-".into(),
    }
}

pub fn run(run: &Value) -> String {
    let mut lines = Vec::new();
    let mut add = |label: &str, text: String| lines.push([label.to_owned(), text]);
    add("name", plain(&run["name"]));
    add("state", plain(&run["state"]));
    if !run["message"].is_null() {
        add("because", plain(&run["message"]));
    }
    let game_type = plain(&run["game_type"]);
    let has_margins = items(&run["config"]["margins"]).next().is_some();
    match &run["config"]["engine"]["command"] {
        Value::Null if has_margins => add("tunes", format!("search margins for {game_type}")),
        Value::Null => add(
            "tunes",
            format!("{} weights for {game_type}", plain(&run["features"])),
        ),
        command => add(
            "engine run",
            format!("tunes {} for {game_type}", plain(command)),
        ),
    }
    add("generation", generation(run));
    add("games", plain(&run["games"]));
    if run["state"] == "running" {
        let speed = rounded(&run["games_per_second"]);
        add("speed", format!("{speed} games a second"));
    }
    if let Some(seconds) = run["seconds_left"].as_f64() {
        add("time left", clock(seconds));
    }
    let limits = Vec::from_iter(items(&run["limits"]).map(limit));
    if !limits.is_empty() {
        add("ends after", limits.join(", or "));
    }
    add("share", plain(&run["share"]));
    add("champion", champion(run));
    for figure in figures(run) {
        add("", figure);
    }
    for warning in items(&run["warnings"]) {
        add("warning", plain(warning));
    }
    if !run["trend"]["advice"].is_null() {
        add("advice", plain(&run["trend"]["advice"]));
    }
    table(["run", &plain(&run["id"])], lines.into_iter())
}

fn champion(run: &Value) -> String {
    let champion = &run["champion"];
    let remark = if is_unbeaten(run) {
        ", which the run started from"
    } else {
        ""
    };
    let (name, id) = (plain(&champion["name"]), plain(&champion["id"]));
    format!("{name} (individual {id}){remark}")
}

/// The champion's Elo on the ladder, and against each yardstick.
fn figures(run: &Value) -> Vec<String> {
    let (trend, mut lines) = (&run["trend"], Vec::new());
    let games = |of: &Value| format!("{} games at {}", of["games"], plain(&of["search"]));
    if !is_unbeaten(run) && !trend["search"].is_null() && !trend["over_start"].is_null() {
        let (gain, games) = (elo(&trend["over_start"]), games(trend));
        lines.push(format!("{gain} Elo over the start, on a ladder of {games}"));
    }
    if !is_unbeaten(run) && !trend["elo"].is_null() {
        let (gain, state) = (elo(trend), plain(&trend["state"]));
        lines.push(format!(
            "{gain} Elo over the last doubling of CPU time ({state})"
        ));
    }
    for proof in items(&run["champion"]["yardsticks"]) {
        let (lead, opponent) = (elo(proof), plain(&proof["b"]["name"]));
        lines.push(format!("{lead} Elo against {opponent}, {}", games(proof)));
    }
    lines
}

/// Such as `30 minutes`.
pub fn limit(limit: &Value) -> String {
    let amount = (limit["limit"].as_f64().unwrap_or_default() * 1000.0).round() / 1000.0;
    match limit["key"].as_str() {
        Some("plateau") => format!("{amount} generations without a new champion"),
        _ => format!("{amount} {}", plain(&limit["key"])),
    }
}

/// One line on a run that is being waited for.
pub fn progress(run: &Value) -> String {
    let (state, generation) = (plain(&run["state"]), generation(run));
    let line = format!("{state}, generation {generation}, {} games", run["games"]);
    match run["seconds_left"].as_f64() {
        Some(seconds) => format!("{line}, {} left", clock(seconds)),
        None => line,
    }
}

pub fn log(entries: &Value) -> String {
    let row = |entry: &Value| ["at", "kind", "message"].map(|key| plain(&entry[key]));
    table(["TIME", "KIND", "MESSAGE"], items(entries).map(row))
}

pub fn matches(rows: &[Value]) -> String {
    let header = [
        "ID",
        "STATE",
        "GAMES",
        "SHARE",
        "ELO OF THE FIRST PLAYER",
        "SPRT",
        "NAME",
    ];
    let row = |row: &Value| {
        let test = &row["sprt"];
        let llr = test["llr"].as_f64().filter(|_| test["verdict"].is_null());
        [
            plain(&row["id"]),
            plain(&row["state"]),
            format!("{}/{}", row["games"], row["planned_games"]),
            plain(&row["share"]),
            if row["games"] == 0 {
                "-".into()
            } else {
                elo(row)
            },
            llr.map_or(plain(&test["verdict"]), |llr| format!("LLR {llr:.2}")),
            plain(&row["name"]),
        ]
    };
    table(header, rows.iter().map(row))
}

pub fn match_heading(row: &Value) -> String {
    let [id, name, state] = ["id", "name", "state"].map(|key| plain(&row[key]));
    let heading = format!(
        "Match {id} \"{name}\": {state}, {} of {} games",
        row["games"], row["planned_games"]
    );
    match row["verdict"] {
        Value::Null => heading,
        ref cause => format!("{heading}: {}", plain(cause)),
    }
}

pub fn workers(workers: &Value) -> String {
    let header = [
        "NAME",
        "HOST",
        "STATE",
        "THREADS",
        "GAMES/S",
        "FAULTS",
        "LAST CONTACT",
        "MESSAGE",
    ];
    table(
        header,
        items(workers).map(|worker| {
            [
                plain(&worker["name"]),
                plain(&worker["host"]),
                plain(&worker["state"]),
                plain(&worker["threads"]),
                rounded(&worker["games_per_second"]),
                plain(&worker["faults"]),
                plain(&worker["last_contact"]),
                plain(&worker["message"]),
            ]
        }),
    )
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Control characters in other people's text would drive the terminal.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(text) => text.replace(char::is_control, " "),
        other => other.to_string(),
    }
}

fn rounded(value: &Value) -> String {
    format!("{:.0}", value.as_f64().unwrap_or_default())
}

fn generation(run: &Value) -> String {
    match run["generations"].as_u64() {
        Some(limit) => format!("{}/{limit}", run["generation"]),
        None => plain(&run["generation"]),
    }
}

fn elo(rated: &Value) -> String {
    match ["elo", "elo_low", "elo_high"].map(|key| rated[key].as_f64()) {
        [Some(elo), Some(low), Some(high)] => Estimate { elo, low, high }.to_string(),
        _ => "-".into(),
    }
}

fn table<const N: usize>(header: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<[String; N]> = [header.map(String::from)].into_iter().chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells: Vec<String> = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}"))
            .collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
