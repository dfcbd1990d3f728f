//! `hivetune runs log`, and waiting for a run or a match.

use std::{
    io::{self, Write},
    thread,
    time::Duration,
};

use anyhow::ensure;
use indicatif::ProgressBar;
use serde::de::DeserializeOwned;

use super::{
    client::{Client, Reply},
    print,
};
use crate::{
    cli::{logs::BARS, run_choice::RunChoice},
    formats::terminal::plain,
    http::replies::Run,
    store::{RunState, query::LogEntry},
};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Oldest first.
pub fn log(
    client: &Client,
    id: RunChoice,
    kind: Option<String>,
) -> anyhow::Result<Reply<Vec<LogEntry>>> {
    let (path, kind) = (client.run_path(id)?, kind.unwrap_or_default());
    let mut entries: Vec<LogEntry> = client.list(&format!("{path}/log?kind={kind}"))?.body;
    // A new entry moves the others on, so a page may repeat the end of the one before.
    entries.sort_by_key(|entry| entry.id);
    entries.dedup_by_key(|entry| entry.id);
    Ok(Reply::of(entries))
}

/// Asks for the job at `path` until it has ended. `look` shows each reply and gives its state.
/// A paused job may be resumed, so it is waited for too.
pub fn until_ended<T: DeserializeOwned>(
    client: &Client,
    path: &str,
    mut look: impl FnMut(&T) -> RunState,
) -> anyhow::Result<Reply<T>> {
    loop {
        let reply = client.get(path)?;
        if !matches!(look(&reply.body), RunState::Running | RunState::Paused) {
            return Ok(reply);
        }
        thread::sleep(LOOK_EVERY);
    }
}

pub fn wait(client: &Client, id: RunChoice, as_json: bool) -> anyhow::Result<()> {
    let path = client.run_path(id)?;
    for warning in client.get::<Run>(&path)?.body.warnings {
        tracing::warn!("{}", plain(&warning));
    }
    let spinner = BARS.add(ProgressBar::new_spinner());
    let ended = until_ended(client, &path, |run: &Run| {
        spinner.set_message(print::status(run).to_string());
        run.state
    });
    spinner.finish_and_clear();
    let ended = ended?;
    io::stdout().write_all(ended.shown(as_json, print::run).as_bytes())?;
    let Run { id, state, .. } = ended.body;
    ensure!(
        state == RunState::Finished,
        "run {id} did not finish: its state is {state}"
    );
    Ok(())
}
