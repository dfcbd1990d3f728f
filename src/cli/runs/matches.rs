//! `hivetune runs match` and `hivetune runs matches`

use std::{
    io::{self, Write},
    slice,
};

use anyhow::ensure;
use serde_json::json;

use super::{
    client::{Client, Reply},
    print, upload, watch,
};
use crate::{
    cli::{
        matches::{self, Conditions, Gate, Progress},
        usage,
    },
    http::replies::Match,
    run::MatchConfig,
    store::{RunState, query::MatchSummary},
};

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
    #[command(flatten)]
    gate: Gate,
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
    Wait {
        id: u64,
        #[command(flatten)]
        gate: Gate,
    },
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
    new.gate.check_use(new.conditions.has_test())?;
    if new.gate.must_pass && !new.wait {
        return Err(usage("--must-pass needs --wait"));
    }
    let config = upload::match_config(MatchConfig {
        name: new.name,
        share: new.share,
        ..new.conditions.config()
    })?;
    let started: Reply<MatchSummary> = client.send("POST", "/api/matches", &config)?;
    if new.wait {
        return wait(
            client,
            &path_of(started.body.contest.id),
            &new.gate,
            as_json,
        );
    }
    print_row(&started, as_json)
}

pub fn act(client: &Client, action: Action, as_json: bool) -> anyhow::Result<()> {
    let (method, id, verb, body) = match action {
        Action::List => {
            let listed = client.list("/api/matches")?;
            return write(&listed.shown(as_json, |rows| print::matches(rows)));
        }
        Action::Show { id } => return show(&client.get(&path_of(id))?, as_json),
        Action::Wait { id, gate } => return wait(client, &path_of(id), &gate, as_json),
        Action::Pause { id } => ("POST", id, "/pause", json!({})),
        Action::Resume { id } => ("POST", id, "/resume", json!({})),
        Action::Stop { id } => ("POST", id, "/stop", json!({})),
        Action::Extend { id, pairs } => ("POST", id, "/extend", json!({"pairs": pairs})),
        Action::Share { id, share } => ("PATCH", id, "", json!({"share": share})),
        Action::Rename { id, name } => ("PATCH", id, "", json!({"name": name})),
        Action::Delete { id } => {
            client.delete(&path_of(id))?;
            tracing::info!("deleted match {id}");
            return Ok(());
        }
    };
    print_row(&client.send(method, &(path_of(id) + verb), &body)?, as_json)
}

fn path_of(id: impl std::fmt::Display) -> String {
    format!("/api/matches/{id}")
}

fn write(text: &str) -> anyhow::Result<()> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

fn print_row(reply: &Reply<MatchSummary>, as_json: bool) -> anyhow::Result<()> {
    write(&reply.shown(as_json, |row| print::matches(slice::from_ref(row))))
}

fn show(reply: &Reply<Match>, as_json: bool) -> anyhow::Result<()> {
    write(&reply.shown(as_json, |shown| {
        print::match_heading(&shown.summary) + "\n\n"
    }))?;
    if !as_json {
        matches::print(&reply.body.report, false)?;
    }
    Ok(())
}

/// It is an error if the match ends before it is complete.
fn wait(client: &Client, path: &str, gate: &Gate, as_json: bool) -> anyhow::Result<()> {
    let at_first: MatchSummary = client.get(path)?.body;
    gate.check_use(at_first.sprt.is_some())?;
    let mut progress = Progress::of(&at_first);
    let ended = watch::until_ended(client, path, move |now: &Match| {
        progress.show_match(&now.summary);
        now.summary.contest.state
    })?;
    let printed = show(&ended, as_json);
    let Match {
        summary, report, ..
    } = &ended.body;
    ensure!(
        summary.contest.state == RunState::Finished,
        print::match_heading(summary)
    );
    gate.judge(report)?;
    printed
}
