//! `hivetune runs log` and `hivetune runs wait`

use std::{
    io::{self, Write},
    thread,
    time::Duration,
};

use anyhow::ensure;
use indicatif::ProgressBar;
use serde_json::Value;

use super::{client::Client, print};
use crate::cli::{logs::BARS, run_choice::RunChoice};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Oldest first.
pub fn log(client: &Client, id: RunChoice, kind: Option<String>) -> anyhow::Result<Value> {
    let (path, kind) = (client.run_path(id)?, kind.unwrap_or_default());
    let newest_first = client.list(&format!("{path}/log?kind={kind}"))?;
    let mut entries = Vec::from_iter(print::items(&newest_first).cloned());
    // A new entry moves the others on, so a page may repeat the end of the one before.
    entries.sort_by_key(|entry| entry["id"].as_i64());
    entries.dedup();
    Ok(entries.into())
}

/// A paused run may be resumed, so it is waited for too.
pub fn wait(client: &Client, id: RunChoice, as_json: bool) -> anyhow::Result<()> {
    let path = client.run_path(id)?;
    let mut run = client.json(&path)?;
    let spinner = BARS.add(ProgressBar::new_spinner());
    for warning in print::items(&run["warnings"]) {
        tracing::warn!("{}", print::plain(warning));
    }
    while run["state"] == "running" || run["state"] == "paused" {
        spinner.set_message(print::progress(&run));
        thread::sleep(LOOK_EVERY);
        run = client.json(&path)?;
    }
    spinner.finish_and_clear();
    io::stdout().write_all(print::reply(&run, as_json, print::run).as_bytes())?;
    let state = print::plain(&run["state"]);
    ensure!(
        state == "finished",
        "run {} did not finish: its state is {state}",
        run["id"]
    );
    Ok(())
}
