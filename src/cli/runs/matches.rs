//! `hivetune runs match` and `hivetune runs matches`

use std::{
    io::{self, Write},
    thread,
    time::Duration,
};

use anyhow::{Context, bail};
use serde_json::{Value, json};

use super::{client::Client, print, upload};
use crate::{
    cli::matches::{self, Conditions, Progress},
    contest::Report,
    run::MatchConfig,
};

const LOOK_EVERY: Duration = Duration::from_millis(500);

#[derive(clap::Args)]
pub struct NewMatch {
    #[command(flatten)]
    conditions: Conditions,
    /// What to call the match
    #[arg(long)]
    name: Option<String>,
    /// The match's share of the workers [default: 1]
    #[arg(long, value_name = "N")]
    share: Option<u32>,
    /// Wait for the result, and print it. The match goes on if the wait is interrupted
    #[arg(long)]
    wait: bool,
}

#[derive(clap::Subcommand)]
pub enum Action {
    /// List the matches, newest first (the default)
    #[command(after_help = "Example:\n  hivetune runs matches list --json")]
    List,
    /// Show a match's result so far
    #[command(after_help = "Example:\n  hivetune runs matches show 7")]
    Show { id: u64 },
    /// Wait until a match has ended, and show its result
    #[command(after_help = "Example:\n  hivetune runs matches wait 7")]
    Wait { id: u64 },
    /// Pause a match
    #[command(after_help = "Example:\n  hivetune runs matches pause 7")]
    Pause { id: u64 },
    /// Resume a paused, stopped or failed match
    #[command(after_help = "Example:\n  hivetune runs matches resume 7")]
    Resume { id: u64 },
    /// Stop a match and keep its games
    #[command(after_help = "Example:\n  hivetune runs matches stop 7")]
    Stop { id: u64 },
    /// Give a match more pairs; a finished match goes on
    #[command(after_help = "Example:\n  hivetune runs matches extend 7 500")]
    Extend { id: u64, pairs: u32 },
    /// Change a match's share of the workers
    #[command(after_help = "Example:\n  hivetune runs matches share 7 3")]
    Share { id: u64, share: u32 },
    /// Change a match's name
    #[command(after_help = "Example:\n  hivetune runs matches rename 7 'new build'")]
    Rename { id: u64, name: String },
    /// Delete a match with its games, for good
    #[command(after_help = "Example:\n  hivetune runs matches delete 7")]
    Delete { id: u64 },
}

pub fn start(client: &Client, new: NewMatch, as_json: bool) -> anyhow::Result<()> {
    let config = upload::match_config(MatchConfig {
        name: new.name,
        share: new.share,
        ..new.conditions.config()
    })?;
    let started = client.send("POST", "/api/matches", &config)?;
    match started["id"].as_u64().filter(|_| new.wait) {
        Some(id) => wait(client, id, as_json),
        None => print_rows(&started, as_json),
    }
}

pub fn act(client: &Client, action: Action, as_json: bool) -> anyhow::Result<()> {
    let (method, id, verb, body) = match action {
        Action::List => return print_rows(&client.list("/api/matches")?, as_json),
        Action::Show { id } => return show(&client.json(&format!("/api/matches/{id}"))?, as_json),
        Action::Wait { id } => return wait(client, id, as_json),
        Action::Pause { id } => ("POST", id, "/pause", json!({})),
        Action::Resume { id } => ("POST", id, "/resume", json!({})),
        Action::Stop { id } => ("POST", id, "/stop", json!({})),
        Action::Extend { id, pairs } => ("POST", id, "/extend", json!({"pairs": pairs})),
        Action::Share { id, share } => ("PATCH", id, "", json!({"share": share})),
        Action::Rename { id, name } => ("PATCH", id, "", json!({"name": name})),
        Action::Delete { id } => {
            client.send("DELETE", &format!("/api/matches/{id}"), &json!({}))?;
            tracing::info!("deleted match {id}");
            return Ok(());
        }
    };
    let changed = client.send(method, &format!("/api/matches/{id}{verb}"), &body)?;
    print_rows(&changed, as_json)
}

/// `reply` is one match or a list of them.
fn print_rows(reply: &Value, as_json: bool) -> anyhow::Result<()> {
    let text = print::reply(reply, as_json, |reply| match reply {
        Value::Array(rows) => print::matches(rows),
        row => print::matches(std::slice::from_ref(row)),
    });
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn show(reply: &Value, as_json: bool) -> anyhow::Result<()> {
    if as_json {
        return print_rows(reply, true);
    }
    writeln!(io::stdout(), "{}\n", print::match_heading(reply))?;
    let report: Report = serde_json::from_value(reply["report"].clone())
        .context("the server's report cannot be read; it may be another version of hivetune")?;
    Ok(matches::print(&report, false)?)
}

/// It is an error if the match ends before it is complete.
fn wait(client: &Client, id: u64, as_json: bool) -> anyhow::Result<()> {
    let path = format!("/api/matches/{id}");
    let mut reply = client.json(&path)?;
    let mut progress = Progress::of(&client.typed(reply.clone())?.body);
    while reply["state"] == "running" || reply["state"] == "paused" {
        progress.show_match(&client.typed(reply.clone())?.body);
        thread::sleep(LOOK_EVERY);
        reply = client.json(&path)?;
    }
    drop(progress);
    show(&reply, as_json)?;
    if reply["state"] != "finished" {
        bail!("{}", print::match_heading(&reply));
    }
    Ok(())
}
